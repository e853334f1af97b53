#include "mannequin.hpp"

namespace rigor::test {
namespace {

/// Every vertex of the rig, skinned and morphed in doubles.
std::vector<Vec3d> vertices_at(const Rig& rig, std::span<const Affined> world,
                               std::span<const float> weights) {
  std::vector<Vec3d> placed;
  for (const RigMesh& mesh : rig.meshes()) {
    std::vector<Vec3f> points(mesh.vertices.positions.begin(), mesh.vertices.positions.end());
    for (const MorphTarget& target : mesh.vertices.morph_targets) {
      for (std::size_t i = 0; i < target.vertices.size(); ++i)
        points[target.vertices[i]] =
            points[target.vertices[i]] + target.positions[i] * weights[target.channel];
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3d point = cast<double>(points[i]);
      Vec3d sum = mesh.skin ? Vec3d{} : transform_point(point, world[mesh.joint]);
      for (std::size_t k = 0; mesh.skin && k < 4; ++k) {
        const Skin& skin = rig.skins()[*mesh.skin];
        const Influences& set = mesh.vertices.influences[i];
        const Affined matrix = mul(cast<double>(skin.inverse_bind(set.entries[k])),
                                   world[skin.joints()[set.entries[k]]]);
        sum = sum + transform_point(point, matrix) * double{set.weights[k]};
      }
      placed.push_back(sum);
    }
  }
  return placed;
}

Bounds box_around(std::span<const Vec3d> points) {
  Bounds box;
  for (const Vec3d& point : points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(box.min[axis], static_cast<float>(point[axis]));
      box.max[axis] = std::max(box.max[axis], static_cast<float>(point[axis]));
    }
  }
  return box;
}

/// `got` holds `wanted`, and is at most `slack` larger on each side.
void expect_holds(const Bounds& got, const Bounds& wanted, float slack) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const float room : {wanted.min[axis] - got.min[axis], got.max[axis] - wanted.max[axis]}) {
      EXPECT_GE(room, 0) << "axis " << axis;
      EXPECT_LE(room, slack) << "axis " << axis;
    }
  }
}

/// Vertices within 5 cm of each joint, partly on its parent; a morph target that the clip drives
/// past both 0 and 1; and a sword in the hand.
Rig dressed(const Skeleton& skeleton, std::span<const Track> tracks, Random& random) {
  const std::vector<Affinef> rest = world_of(skeleton, skeleton.rest_pose());
  std::vector<std::uint32_t> joints;
  std::vector<Affinef> inverse_binds;
  std::vector<Vec3f> positions;
  std::vector<Influences> influences;
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    joints.push_back(joint);
    inverse_binds.push_back(inverse(rest[joint]));
    const Joint& own = skeleton.joints()[joint];
    if (own.parent == no_parent || own.name == "Hips") continue;
    for (const float share : {0.0F, 0.2F, 0.5F}) {
      positions.push_back(rest[joint].origin + cast<float>(random.vec3(0.05)));
      influences.push_back(
          {{static_cast<std::uint16_t>(joint), static_cast<std::uint16_t>(own.parent)},
           {1 - share, share}});
    }
  }
  const std::array moved{0U};
  const std::array offsets{Vec3f{0, 0, 1}};
  const std::array targets{MorphTarget{0, moved, offsets}};
  const std::array blade{Vec3f{}, Vec3f{0, 1, 0}};
  const std::array meshes{RigMesh{.skin = 0, .vertices = {positions, {}, influences, targets}},
                          RigMesh{.joint = *skeleton.find("RightHand"), .vertices = {blade}}};
  const std::array curves{ChannelTrack{0, Interpolation::cubic, {0, 1}, {0, 0, 12, 12, 0, 0}}};
  const std::array clips{built(built(Clip::build(skeleton, tracks)).with({.channels = curves}))};
  const std::array skins{built(Skin::build(skeleton, joints, inverse_binds))};
  const std::array channels{Channel{"spike", *skeleton.find("Hips")}};
  return built(Rig::open(built(write_rig({skeleton, clips, skins, channels, meshes}))));
}

/// Checks the bounds of each of many poses of the clip, and then the clip's.
void expect_bounds_hold(const Rig& rig, const Clip& clip) {
  Pose pose(rig.skeleton().size());
  std::vector<Vec3d> all;
  for (int step = 0; step <= 150; ++step) {
    const float time = std::lerp(clip.start(), clip.end(), static_cast<float>(step) / 150);
    sample(clip, time, pose);
    std::array<float, 1> weights{};
    sample(rig.channels(), {&clip, time}, weights);
    const std::vector<Vec3d> points =
        vertices_at(rig, expected_world(rig.skeleton().joints(), locals_of(pose)), weights);
    all.insert(all.end(), points.begin(), points.end());
    if (step % 10 != 0) continue;

    const std::vector<Affinef> world = world_of(rig.skeleton(), pose);
    expect_holds(rig.bounds(world), box_around(points), 10);
    std::vector<Float3x4> palette(world.size());
    make_palette(rig.skins()[0], world, palette);
    expect_holds(bounds_of(rig.meshes()[0], palette),
                 box_around(std::span(points).first(points.size() - 2)), 10);
  }
  expect_holds(rig.bounds(clip), box_around(all), 10);
}

TEST(RigBounds, HoldEveryVertexInEveryPoseAndAtAllTimes) {
  Random random(1);
  const Skeleton skeleton = mannequin({.axes = 1, .units_per_metre = 1.5});
  for (const auto kind : {Interpolation::step, Interpolation::linear, Interpolation::cubic}) {
    std::vector<Track> tracks = flailing(skeleton, random, kind);
    tracks.push_back(
        random_track(random, *skeleton.find("LeftArm"), Part::scale, kind, 2, Scales::mirrored));
    const Rig rig = dressed(skeleton, tracks, random);
    expect_bounds_hold(rig, rig.clips()[0]);

    const Rig giant = built(dressed(mannequin({.legs = 3}), {}, random).with_clips_of(rig));
    expect_bounds_hold(giant, giant.clips()[1]);
  }
}

TEST(RigBounds, ASwingBetweenTwoKeysIsHeldClosely) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  // From 70° below x to 100° above: neither a key nor the middle is at the widest or the highest.
  Track swing{0, Part::rotation, Interpolation::linear, {0, 1}};
  for (const float angle : {-70.0F, 100.0F}) {
    const Quatf turn = from_axis_angle(Vec3f{0, 0, 1}, radians(angle));
    swing.values.insert(swing.values.end(), {turn.x, turn.y, turn.z, turn.w});
  }
  const std::array clips{built(Clip::build(skeleton, {&swing, 1}))};
  const std::array tip{Vec3f{1, 0, 0}};
  const std::array meshes{RigMesh{.vertices = {tip}}};
  const Rig rig = built(Rig::open(built(write_rig({skeleton, clips, {}, {}, meshes}))));
  expect_holds(rig.bounds(rig.clips()[0]), {{-0.17365F, -0.93969F, 0}, {1, 1, 0}}, 0.005F);
  expect_holds(rig.bounds(std::array{Affinef{.origin = {0, 2, 0}}}), {{1, 2, 0}, {1, 2, 0}}, 1e-4F);
}

TEST(RigBounds, ABoxMovesWithItsCharacterAndNothingHasAnEmptyOne) {
  const Affinef quarter_turn{{0, 1, 0}, {-1, 0, 0}, {0, 0, 2}, {10, 0, 0}};
  EXPECT_EQ(transform_bounds({{0, 0, 0}, {1, 2, 3}}, quarter_turn),
            (Bounds{{8, 0, 0}, {10, 1, 6}}));
  EXPECT_TRUE(transform_bounds({}, quarter_turn).empty());
  const std::array clips{built(Clip::build(Skeleton(), {}))};
  const Rig rig = built(Rig::open(built(write_rig({.clips = clips}))));
  EXPECT_TRUE(rig.bounds(rig.clips()[0]).empty());
}

}  // namespace
}  // namespace rigor::test
