/// Random rigs are exported with random options, and the oracle plays each output beside its
/// inputs.
#include "figure.hpp"
#include "oracle.hpp"
#include "support/random.hpp"

namespace rigor::test {
namespace {

constexpr std::uint32_t random_joints = 6;

class RigMaker {
 public:
  explicit RigMaker(unsigned seed) : random_(seed) {}

  bool one_in(unsigned count) { return random_.index(count) == 0; }

  /// Node 0 is an armature, the joints follow it, and the last node has the mesh.
  Document model() {
    Document document{.nodes = {{.name = "armature"}}, .skins = {{}}};
    if (one_in(2))
      document.nodes[0].rest = {from_axis_angle(Vec3d{1, 0, 0}, radians(-90.0)), {}, {2, 2, 2}};
    for (std::uint32_t i = 1; i <= random_joints; ++i) {
      const auto parent = static_cast<std::int32_t>(i == 1 ? 0 : one_in(3) ? 1 : i - 1);
      document.nodes.push_back({.name = "joint" + std::to_string(i),
                                .parent = parent,
                                .rest = {turn(1), random_.vec3(0.2) + Vec3d{0, 0.3, 0}}});
      document.skins[0].joints.push_back(i);
    }
    doc::Primitive mesh{.weights_per_vertex = one_in(4) ? 6U : 2U};
    for (std::uint32_t i = 1; i <= random_joints; ++i) {
      const oracle::Matrix world = oracle::world_of(document, {}, 0, i);
      const Eigen::Matrix4f m = world.inverse().matrix().cast<float>();
      const auto column = [&](int k) { return Vec3f{m(0, k), m(1, k), m(2, k)}; };
      document.skins[0].inverse_binds.push_back({column(0), column(1), column(2), column(3)});
      for (int corner = 0; corner < 3; ++corner) {
        mesh.positions.push_back(
            cast<float>(Vec3d{world(0, 3), world(1, 3), world(2, 3)} + random_.vec3(0.15)));
        for (std::uint32_t k = 0; k < mesh.weights_per_vertex; ++k) {
          mesh.joints.push_back(static_cast<std::uint16_t>((i - 1 + k) % random_joints));
          mesh.weights.push_back(static_cast<float>(random_.between(0.1, 1) / (1 + k * k * k)));
        }
      }
    }
    document.meshes = {{.primitives = {mesh}}};
    document.nodes.push_back({.name = "body", .mesh = 0, .skin = 0});
    return document;
  }

  doc::Clip clip(const Document& model) {
    doc::Clip made{.name = "move", .end = 0.5F, .fps = 30};
    for (std::uint32_t joint = 1; joint <= random_joints; ++joint) {
      const VQVd& rest = model.nodes[joint].rest;
      made.tracks.push_back(
          track(joint, Part::rotation, [&] { return mul(turn(0.4), rest.rotation); }));
      if (joint == 1)
        made.tracks.push_back(
            track(joint, Part::translation, [&] { return rest.translation + random_.vec3(0.3); }));
      if (one_in(12))
        made.tracks.push_back(track(joint, Part::scale, [&] {
          return Vec3d{1, 1, 1} + random_.vec3(0.2);
        }));
    }
    return made;
  }

 private:
  Quatd turn(double reach) {
    const Vec3d axis = random_.vec3(reach);
    return from_axis_angle(normalize(axis), length(axis));
  }

  /// Keys on a few frames, often neighbours, and always on the last.
  template <class Value>
  Track track(std::uint32_t joint, Part part, Value value) {
    Track made{joint, part,
               one_in(8)   ? Interpolation::step
               : one_in(3) ? Interpolation::cubic
                           : Interpolation::linear};
    for (int frame = 0; frame <= 15; ++frame) {
      if (frame % 15 != 0 && !one_in(4)) continue;
      made.times.push_back(static_cast<float>(frame) / 30);
      const auto key = value();
      if (made.interpolation == Interpolation::cubic) append_value(made.values, key * 0.0);
      append_value(made.values, key);
      if (made.interpolation == Interpolation::cubic) append_value(made.values, value() - key);
    }
    return made;
  }

  Random random_;
};

/// A `.rig` as a game plays it: the packed clip, moved by its root motion from where it starts.
oracle::Points points_in_runtime(const ExportedRig& exported, const Document& read, float time) {
  const Rig rig = must(Rig::open(exported.bytes));
  Pose pose = rig.skeleton().rest_pose();
  sample(rig.clips()[0], time, pose);
  Document posed = read;
  doc::Clip travel = read.clips[0];
  std::erase_if(travel.tracks, [&](const Track& track) { return track.joint < pose.size(); });
  for (std::size_t i = 0; i < pose.size(); ++i) posed.nodes[i].rest = cast<double>(pose.get(i));
  return oracle::points_of(posed, random_joints, [&](std::uint32_t node) {
    return oracle::world_of(posed, travel, time, node);
  });
}

class RandomExport : public testing::TestWithParam<unsigned> {};

TEST_P(RandomExport, APassIsTrueAndThePrintedErrorIsNeverBelowTheTrueOne) {
  RigMaker maker(GetParam());
  const Document model = maker.model();
  Document source = model;
  source.clips = {maker.clip(model)};
  const double allowed = maker.one_in(3) ? 0.004 : 0.001;
  const std::uint32_t weights = maker.one_in(2) ? 0 : 4;
  const bool to_rig = GetParam() % 3 == 0;
  const bool nlerp = maker.one_in(2);
  const double start = maker.one_in(3) ? 0.1 : 0;
  AssembleOptions how{.clips = {{.pattern = "move", .start = start}}};
  if (!to_rig && maker.one_in(3)) how.root_motion = {false, maker.one_in(2)};
  const Assembly assembly =
      must(maker.one_in(2) ? assemble({source}, {}, how) : assemble({model}, {{source}}, how));

  std::optional<ExportedRig> rig;
  if (to_rig) rig = must(export_rig(assembly, {.weights = weights, .tolerance = allowed}));
  const std::optional<double> fps = maker.one_in(5) ? std::optional(20.0) : std::nullopt;
  const Converted output =
      rig ? Converted(*rig)
          : must(export_glb(assembly,
                            {{nlerp ? Engine::blender : Engine::babylon}, allowed, fps, weights}));
  const Document read = must(to_document(*output.result));

  double error = 0;
  for (int step = 0; step <= 200; ++step) {
    // Each is a little past a frame or between two, so that both files have taken the same steps.
    const double time = (0.5 - start) * step / 200 + 1e-5;
    oracle::Points got = rig ? points_in_runtime(*rig, read, static_cast<float>(time))
                             : oracle::points_at(read, 0, time, random_joints, nlerp);
    if (how.root_motion && !output.assembly.root_motion.clips[0].carried.empty()) {
      const oracle::Matrix travel =
          oracle::matrix_of(to_affine(output.assembly.root_motion.clips[0].at(time)));
      for (Eigen::Vector3d& point : got) point = travel * point;
    }
    error = std::max(
        error, oracle::furthest(oracle::points_at(source, 0, start + time, random_joints), got));
  }
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3d& point :
       oracle::points_of(model, random_joints,
                         [&](std::uint32_t node) { return oracle::world_of(model, {}, 0, node); }))
    box.extend(point);

  EXPECT_GE(std::max(output.joint_distance, output.vertex_distance), 0.98 * error - 1e-5);
  EXPECT_TRUE(!output.passed() || error <= allowed * box.diagonal().norm()) << error;
  // Nothing but fewer weights or even keys is a reason to fail.
  EXPECT_TRUE(output.passed() || (fps && !to_rig) || output.weights.refitted > 0)
      << to_string(output.limits.at(0));
  if (output.passed() && !how.root_motion && start == 0) {
    EXPECT_TRUE(must(compare(must(to_asset(source)), *output.result, {allowed})).passed);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomExport, testing::Range(1U, 37U));

}  // namespace
}  // namespace rigor::test
