#include "support/near.hpp"
#include "support/random.hpp"
#include "support/rules_reference.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

TEST(Rules, AgreeWithBlenderAndUfbxOnRandomTrees) {
  SKIP_WITHOUT_SHARED();
  const std::vector<ReferenceTree> trees = reference_trees();
  ASSERT_FALSE(trees.empty());
  for (const ReferenceTree& tree : trees) {
    const double tolerance = tree.source == "ufbx" ? 1e-8 : 2e-6;
    std::vector<WorldStated> states;
    for (const ReferenceNode& node : tree.nodes) {
      const WorldStated parent = node.parent < 0 ? WorldStated{} : states.at(node.parent);
      states.push_back(world_from_local(node.local, parent, node.rule));
      EXPECT_THAT(to_affine(states.back()), IsNear(node.world, tolerance)) << tree.name;
    }
  }
}

TEST(Rules, ClassicIsTheMatrixProduct) {
  Random random;
  const VQVd child = random.vqv(Scales::awkward);
  const VQVd parent = random.vqv(Scales::awkward);
  EXPECT_THAT(mul<ScaleRule::classic>(child, parent),
              IsSameMap(mul(to_affine(child), to_affine(parent)), 1e-14));
  EXPECT_THAT(cast<float>(child), IsNear(child, 1e-6));
}

}  // namespace
}  // namespace rigor::test
