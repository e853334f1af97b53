#include <algorithm>

#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Scenes);

/// A scene beside a plain list of joints that takes the same edits.
struct Twin {
  Scene scene;
  std::vector<SceneNode> nodes;
  std::vector<Joint> joints;
  std::vector<bool> removed;

  [[nodiscard]] bool descends(std::int32_t joint, std::int32_t ancestor) const {
    while (joint != no_parent && joint != ancestor) joint = joints[joint].parent;
    return joint == ancestor;
  }

  [[nodiscard]] SceneNode node(std::int32_t joint) const {
    return joint == no_parent ? SceneNode{} : nodes[joint];
  }

  std::int32_t pick(Random& random) const {
    const auto joint = static_cast<std::int32_t>(random.index(joints.size() + 1)) - 1;
    return joint == no_parent || removed[joint] ? no_parent : joint;
  }

  void edit(Random& random, RuleChoice rule) {
    const std::int32_t joint = pick(random);
    const VQVf local =
        cast<float>(random.vqv(random.index(20) == 0 ? Scales::awkward : Scales::mirrored));
    const std::size_t kind = joint == no_parent ? 0 : random.index(10);
    if (kind < 4) {
      joints.push_back(
          {.parent = pick(random), .rule = rule.value_or(random.rule()), .rest = local});
      nodes.push_back(*scene.add(local, node(joints.back().parent), joints.back().rule));
      removed.push_back(false);
    } else if (kind < 7) {
      joints[joint].rest = local;
      joints[joint].shear.y.x = kind == 4 ? 0.25F : 0;
      EXPECT_EQ(scene.set_local(nodes[joint], local, joints[joint].shear), EditResult::done);
    } else if (kind < 9) {
      const std::int32_t parent = pick(random);
      const bool loops = descends(parent, joint);
      EXPECT_EQ(scene.reparent(nodes[joint], node(parent), Keep::local),
                loops ? EditResult::cycle : EditResult::done);
      if (!loops) joints[joint].parent = parent;
    } else {
      EXPECT_EQ(scene.remove(nodes[joint]), EditResult::done);
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (descends(static_cast<std::int32_t>(i), joint)) removed[i] = true;
      }
    }
  }

  void expect_agreement() {
    scene.update();
    std::vector<VQVd> locals;
    locals.reserve(joints.size());
    for (const Joint& joint : joints) locals.push_back(cast<double>(joint.rest));
    const std::vector<Affined> wanted = expected_world(joints, locals);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      ASSERT_EQ(scene.contains(nodes[i]), !removed[i]);
      if (removed[i]) continue;
      ASSERT_EQ(scene.parent(nodes[i]), node(joints[i].parent));
      ASSERT_THAT(*scene.world(nodes[i]), IsNear(wanted[i], whole_rig));
    }
    EXPECT_EQ(scene.size(), std::count(removed.begin(), removed.end(), false));
  }
};

TEST_P(Scenes, FollowRandomEditsUnderClassicAndThenMixedRules) {
  Random random(18);
  Twin twin;
  for (int round = 0; round < 60; ++round) {
    for (int i = 0; i < (round % 2 == 0 ? 20 : 1); ++i) {
      twin.edit(random, round < 30 ? RuleChoice(ScaleRule::classic) : std::nullopt);
    }
    ASSERT_NO_FATAL_FAILURE(twin.expect_agreement()) << "round " << round;
  }
}

TEST(Scene, AnUpdateComputesOnlyWhatMoved) {
  Scene scene;
  std::vector<SceneNode> nodes{
      *scene.add()};  // A full tree of ten children a node, 111,111 in all.
  for (std::size_t i = 1; i < 111'111; ++i) nodes.push_back(*scene.add({}, nodes[(i - 1) / 10]));
  EXPECT_EQ(scene.update(), 111'111);
  EXPECT_EQ(scene.update(), 0);
  const auto move = [&](const std::vector<std::size_t>& indices) {
    for (const std::size_t i : indices)
      EXPECT_EQ(scene.set_local(nodes[i], {.translation = {1, 0, 0}}), EditResult::done);
    return scene.update();
  };
  EXPECT_EQ(move({111'110}), 1);
  EXPECT_EQ(move({111'110, 1110, 11'110}), 111);
  EXPECT_EQ(move({10, 110}), 11'111);
  EXPECT_EQ(scene.world(nodes.back())->origin.x, 5);
}

TEST(Scene, AStaleHandleIsRefusedEvenAfterItsSlotIsReused) {
  Scene scene;
  const SceneNode parent = *scene.add();
  const SceneNode stale = *scene.add({}, parent);
  ASSERT_EQ(scene.remove(parent), EditResult::done);
  const std::array fresh{*scene.add(), *scene.add()};
  ASSERT_TRUE(fresh[0].index == stale.index || fresh[1].index == stale.index);
  EXPECT_EQ(scene.world(stale), std::nullopt);
  EXPECT_EQ(scene.add({}, stale), std::nullopt);
  EXPECT_EQ(scene.set_local(stale, {}), EditResult::stale_node);
  EXPECT_EQ(scene.set_world(stale, {}), EditResult::stale_node);
  EXPECT_EQ(scene.reparent(fresh[0], stale, Keep::local), EditResult::stale_node);
  EXPECT_EQ(scene.remove(stale), EditResult::stale_node);
  EXPECT_EQ(scene.remove({}), EditResult::stale_node);
  EXPECT_EQ(scene.remove({99, 0}), EditResult::stale_node);
}

TEST(Scene, ARefusedEditChangesNothing) {
  Scene scene;
  const SceneNode flat = *scene.add({.scale = {0, 1, 1}});
  const SceneNode top = *scene.add({.translation = {1, 2, 3}});
  const SceneNode child = *scene.add({}, top);
  const SceneNode crushed = *scene.add({}, flat);
  scene.update();
  EXPECT_EQ(scene.reparent(top, child, Keep::world), EditResult::cycle);
  EXPECT_EQ(scene.reparent(top, top, Keep::local), EditResult::cycle);
  EXPECT_EQ(scene.reparent(top, flat, Keep::world), EditResult::singular);
  EXPECT_EQ(scene.set_rule(crushed, ScaleRule::compensate, Keep::world), EditResult::singular);
  EXPECT_EQ(scene.set_local(top, {.scale = {NAN, 1, 1}}), EditResult::not_finite);
  EXPECT_EQ(scene.update(), 0);
  EXPECT_EQ(scene.parent(top), SceneNode{});
  EXPECT_EQ(scene.rule(crushed), ScaleRule::classic);
  EXPECT_EQ(scene.local(top), (VQVf{.translation = {1, 2, 3}}));
}

TEST(Scene, ReparentingUnderAStretchKeepsThePlaceWithAShearOnlyWhereItMust) {
  const VQVf turned{.rotation = from_axis_angle<float>({0, 0, 1}, radians(45.0F))};
  Scene scene;
  const SceneNode classic = *scene.add(turned);
  const SceneNode softimage = *scene.add(turned, {}, ScaleRule::softimage);
  const SceneNode stretch = *scene.add({.scale = {2, 1, 1}});
  ASSERT_EQ(scene.reparent(classic, stretch, Keep::world), EditResult::done);
  ASSERT_EQ(scene.reparent(softimage, stretch, Keep::world), EditResult::done);

  const VQVf parts = *scene.local(classic);
  const Mat3f local = scale_rows(parts.scale, mul(*scene.shear(classic), to_mat3(parts.rotation)));
  EXPECT_THAT(local, IsNear(Mat3d{{0.35355, 0.70711, 0}, {-0.35355, 0.70711, 0}}, 1e-5));
  EXPECT_THAT(*scene.local(softimage), IsNear(VQVf{turned.rotation, {}, {0.5F, 1, 1}}, 1e-6));
  EXPECT_EQ(scene.shear(softimage), Mat3f{});
}

TEST(Scene, KeepsAnyPlaceUnderAnyRule) {
  Random random(19);
  for (int trial = 0; trial < 50; ++trial) {
    Scene scene;
    const auto add = [&](SceneNode parent) {
      return *scene.add(cast<float>(random.vqv(Scales::mirrored)), parent, random.rule());
    };
    const SceneNode node = add(add(add({})));
    const Affinef place = cast<float>(random.affine());
    const auto expect_in_place = [&](EditResult edit) {
      ASSERT_EQ(edit, EditResult::done);
      scene.update();
      EXPECT_THAT(*scene.world(node), IsNear(place, whole_rig));
    };
    expect_in_place(scene.set_world(node, place));
    expect_in_place(scene.reparent(node, add(add({})), Keep::world));
    expect_in_place(scene.set_rule(node, random.rule(), Keep::world));
  }
}

TEST(Scene, ListsChildrenNewestFirst) {
  Scene scene;
  const SceneNode root = *scene.add();
  const std::array children{*scene.add({}, root), *scene.add({}, root), *scene.add({}, root)};
  ASSERT_EQ(scene.remove(children[1]), EditResult::done);
  EXPECT_EQ(scene.first_child({}), root);
  EXPECT_EQ(scene.first_child(root), children[2]);
  EXPECT_EQ(scene.next_sibling(children[2]), children[0]);
  EXPECT_EQ(scene.next_sibling(children[0]), std::nullopt);
}

}  // namespace
}  // namespace rigor::test
