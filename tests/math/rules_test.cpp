#include "math/oracle.hpp"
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

TEST(Rules, ClassicIsTheMatrixProductWhateverLiesAbove) {
  Random random;
  WorldStated parent;
  for (int depth = 0; depth < 60; ++depth) {
    const VQVd local = random.vqv(Scales::awkward);
    const Affined wanted = (Oracle(local) * Oracle(to_affine(parent))).affine();
    EXPECT_THAT(to_affine(world_from_local(local, parent, ScaleRule::classic)),
                IsNear(wanted, 1e-13));
    const ScaleRule rule = random.rule();
    parent =
        world_from_local(random.vqv(Scales::mirrored), depth % 4 ? parent : WorldStated{}, rule);
  }
}

template <ScaleRule Rule>
void expect_vqvs_to_follow_the_recurrence() {
  Random random;
  for (int chain = 0; chain < 50; ++chain) {
    WorldStated state;
    VQVd world;
    for (int depth = 0; depth < 5; ++depth) {
      const VQVd local = random.vqv(depth < 2 ? Scales::mirrored : Scales::awkward);
      state = world_from_local(local, state, Rule);
      EXPECT_EQ(mul(local, world, Rule), to_vqm(mul<Rule>(local, world)));
      world = mul<Rule>(local, world);
      EXPECT_THAT(world, IsSameMap(to_affine(state), 1e-13)) << Rule;
    }
  }
}

TEST(Rules, AVqvHoldsEveryWorldTransformUnderOneRuleThatAddsNoShear) {
  expect_vqvs_to_follow_the_recurrence<ScaleRule::softimage>();
  expect_vqvs_to_follow_the_recurrence<ScaleRule::aligned>();
  expect_vqvs_to_follow_the_recurrence<ScaleRule::compensate>();
}

TEST(Rules, OnlyAlignedTurnsAChildTheOtherWayInAMirror) {
  const VQVd child{about_z(30)};
  const VQVd mirror{.scale = {-2, 1, 1}};
  EXPECT_THAT(mul<ScaleRule::aligned>(child, mirror),
              IsNear(VQVd{about_z(-30), {}, mirror.scale}, 1e-15));
  EXPECT_THAT(mul<ScaleRule::softimage>(child, mirror),
              IsNear(VQVd{about_z(30), {}, mirror.scale}, 1e-15));
}

TEST(Rules, CompensateDropsTheParentsScaleButNotWhatTheParentCarries) {
  const WorldStated root = world_from_local(VQVd{.scale = {2, 3, 4}}, {}, ScaleRule::classic);
  const WorldStated parent = world_from_local(VQVd{.scale = {5, 0, 7}}, root, ScaleRule::softimage);
  const WorldStated child =
      world_from_local(VQVd{.translation = {1, 1, 1}}, parent, ScaleRule::compensate);
  EXPECT_EQ(to_affine(child), (Affined{{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {10, 0, 28}}));
}

TEST(Rules, ShearAppliesBetweenScaleAndRotation) {
  const VQVd local{about_z(90), {1, 2, 3}, {1, 2, 1}};
  const Mat3d shear{.y = {1, 1, 0}};
  EXPECT_THAT(to_affine(world_from_local(local, {}, ScaleRule::softimage, shear)),
              IsNear(Affined{{0, 1, 0}, {-2, 2, 0}, {0, 0, 1}, {1, 2, 3}}, 1e-15));
}

}  // namespace
}  // namespace rigor::test
