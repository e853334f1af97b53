#include "support/rules_reference.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/shared.hpp"

namespace rigor::test {
namespace {

Vec3d vec3_at(const nlohmann::json& numbers, std::size_t first) {
  return {numbers.at(first), numbers.at(first + 1), numbers.at(first + 2)};
}

ReferenceNode read_node(const nlohmann::json& node, const nlohmann::json& world) {
  const nlohmann::json& q = node.at("rotation");
  return {.parent = node.at("parent"),
          .rule = parse_scale_rule(node.at("rule").get<std::string>()).value(),
          .local = {.rotation = {q.at(0), q.at(1), q.at(2), q.at(3)},
                    .translation = vec3_at(node.at("translation"), 0),
                    .scale = vec3_at(node.at("scale"), 0)},
          .world = {vec3_at(world, 0), vec3_at(world, 3), vec3_at(world, 6), vec3_at(world, 9)}};
}

}  // namespace

std::vector<ReferenceTree> reference_trees() {
  std::ifstream file(shared_folder() / "reference" / "rules.json");
  std::vector<ReferenceTree> trees;
  for (const nlohmann::json& entry : nlohmann::json::parse(file)) {
    ReferenceTree tree{.name = entry.at("name"), .source = entry.at("source")};
    for (std::size_t i = 0; i < entry.at("nodes").size(); ++i) {
      tree.nodes.push_back(read_node(entry.at("nodes").at(i), entry.at("world").at(i)));
    }
    trees.push_back(std::move(tree));
  }
  return trees;
}

}  // namespace rigor::test
