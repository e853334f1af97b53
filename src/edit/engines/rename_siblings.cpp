#include <map>
#include <set>

#include "rigor/edit/engines.hpp"

namespace rigor::edit {

Result<Edited<NodesCost>> rename_siblings(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::set<std::string> taken;
  for (const doc::Node& node : document.nodes) taken.insert(node.name);

  // three.js calls the second `leg` in a file `leg_1`, even if another node has that name.
  std::set<std::string> numbered;
  for (const std::string& name : taken) {
    const std::size_t bar = name.find_last_not_of("0123456789");
    if (bar != std::string::npos && bar + 1 < name.size() && name[bar] == '_')
      numbered.insert(name.substr(0, bar));
  }

  NodesCost cost;
  std::set<std::pair<std::int32_t, std::string>> paths;
  std::map<std::string, std::size_t> last_numbers;
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    doc::Node& node = document.nodes[i];
    // An importer names a nameless node after its index.
    const std::int32_t scope = numbered.contains(node.name) ? no_parent : node.parent;
    if (node.name.empty() || paths.emplace(scope, node.name).second) continue;
    const std::string stem = node.name + '-';
    std::size_t& number = last_numbers.try_emplace(stem, 1).first->second;
    while (!taken.insert(node.name).second) node.name = stem + std::to_string(++number);
    cost.nodes.push_back(i);
  }
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
