/// Bakes of random rigs, against the scalar recurrence and a sampler written from the glTF
/// specification, both in doubles.
#include "rigor/analysis.hpp"
#include "support/gltf_file.hpp"
#include "support/near.hpp"
#include "support/random.hpp"

namespace rigor::test {
namespace {

/// These rigs move wildly, and a tighter tolerance only takes more keys and more time.
constexpr double tolerance = 0.005;

Quatd track_value(const Track& track, double time) {
  const std::size_t width = track.part == Part::rotation ? 4 : 3;
  const bool cubic = track.interpolation == Interpolation::cubic;
  const auto element = [&](std::size_t key, std::size_t of_three = 1) {
    const float* v = &track.values[width * (cubic ? 3 * key + of_three : key)];
    return Quatd{v[0], v[1], v[2], width == 4 ? v[3] : 0};
  };
  const auto next = static_cast<std::size_t>(
      std::upper_bound(track.times.begin(), track.times.end(), time) - track.times.begin());
  if (next == 0) return element(0);
  if (next == track.times.size() || track.interpolation == Interpolation::step)
    return element(next - 1);

  const double gap = double{track.times[next]} - track.times[next - 1];
  const double t = (time - track.times[next - 1]) / gap;
  const Quatd a = element(next - 1);
  const Quatd b = element(next);
  if (!cubic) return width == 4 ? slerp(normalize(a), normalize(b), t) : a * (1 - t) + b * t;
  return a * ((1 + 2 * t) * (1 - t) * (1 - t)) +
         element(next - 1, 2) * (gap * t * (1 - t) * (1 - t)) + b * (t * t * (3 - 2 * t)) +
         element(next, 0) * (gap * t * t * (t - 1));
}

/// The rest pose, or clip 0; under `rule`, or each node's own.
std::vector<Affined> reference_pose(const Asset& asset, std::optional<float> time,
                                    std::optional<ScaleRule> rule = {}) {
  const std::span<const Joint> joints = asset.skeleton.joints();
  std::vector<VQVd> locals;
  for (const Joint& joint : joints) locals.push_back(cast<double>(joint.rest));
  for (const Track& track :
       time ? std::span(asset.clip_info[0].tracks) : std::span<const Track>()) {
    const Quatd v = track_value(track, *time);
    if (track.part == Part::rotation) locals[track.joint].rotation = normalize(v);
    if (track.part == Part::translation) locals[track.joint].translation = {v.x, v.y, v.z};
    if (track.part == Part::scale) locals[track.joint].scale = {v.x, v.y, v.z};
  }
  std::vector<WorldStated> states(joints.size());
  std::vector<Affined> world(joints.size());
  for (const std::uint32_t node : asset.skeleton.depth_first()) {
    const Joint& joint = joints[node];
    const WorldStated parent =
        joint.parent == no_parent ? WorldStated{} : states[static_cast<std::size_t>(joint.parent)];
    states[node] = world_from_local(locals[node], parent, rule.value_or(joint.rule),
                                    cast<double>(joint.shear));
    world[node] = to_affine(states[node]);
  }
  return world;
}

std::vector<float> random_part(Random& random, const std::string& path, Scales scales) {
  const VQVf vqv = cast<float>(random.vqv(random.index(3) == 0 ? Scales::uniform : scales));
  if (path == "rotation") return {vqv.rotation.x, vqv.rotation.y, vqv.rotation.z, vqv.rotation.w};
  // The sum turns -0 into 0. glTF does not say which of the two its interpolation gives.
  const Vec3f v = (path == "scale" ? vqv.scale : vqv.translation) + Vec3f{};
  return {v.x, v.y, v.z};
}

void add_random_channel(Random& random, GltfFile& file, std::size_t node, const std::string& path,
                        Scales scales) {
  const std::size_t kind = random.index(3);
  std::vector<float> times;
  std::vector<float> values;
  for (const double from : {0.0, 0.35, 0.7}) {
    times.push_back(static_cast<float>(random.between(from, from + 0.3)));
    const std::vector<float> value = random_part(random, path, scales);
    const std::vector<float> tangent(kind == 2 ? value.size() : 0,
                                     static_cast<float>(random.between(-1, 1)));
    for (const std::vector<float>* part : {&tangent, &value, &tangent})
      values.insert(values.end(), part->begin(), part->end());
  }
  file.add_channel(node, path, times, values, std::array{"STEP", "LINEAR", "CUBICSPLINE"}[kind]);
}

/// With no `rule`, each node has one of its own.
Asset random_rig(Random& random, std::optional<ScaleRule> rule, Scales scales) {
  constexpr std::size_t size = 5;
  GltfFile file("");
  for (std::size_t node = 0; node < size; ++node) {
    if (node > 0)
      file.json["nodes"][node - 1 - random.index(std::min<std::size_t>(node, 2))]["children"]
          .push_back(node);
    for (const char* path : {"rotation", "translation", "scale"}) {
      file.json["nodes"][node][path] = random_part(random, path, scales);
      if (node == 0 || random.index(3) == 0) add_random_channel(random, file, node, path, scales);
    }
  }
  Asset asset = file.load(rule);
  if (rule) return asset;
  std::vector<Joint> joints(asset.skeleton.joints().begin(), asset.skeleton.joints().end());
  for (Joint& joint : joints) joint.rule = random.rule();
  asset.skeleton = must(Skeleton::build(joints));
  asset.clips[0] = must(Clip::build(asset.skeleton, asset.clip_info[0].tracks));
  return asset;
}

double longest(const Mat3d& m) { return std::max({length(m.x), length(m.y), length(m.z)}); }

/// Every joint lands in its place. Axes do too, or as near as any VQV could where shear is lost.
void expect_same_motion(const Asset& source, const Asset& result,
                        const std::vector<Engine>& engines, double model_size, Random& random) {
  std::vector<std::optional<float>> times{std::nullopt};
  for (int i = 0; i < 25; ++i) times.emplace_back(static_cast<float>(random.between(-0.05, 1.05)));
  for (const Track& track : source.clip_info[0].tracks) times.emplace_back(track.times[1]);

  for (const std::optional<float> time : times) {
    const std::vector<Affined> wanted = reference_pose(source, time);
    for (const ScaleRule engine : {ScaleRule::classic, ScaleRule::softimage, ScaleRule::aligned}) {
      if (!engines.empty() && engine != ScaleRule::classic) continue;
      const std::vector<Affined> got = reference_pose(result, time, engine);
      for (std::size_t node = 0; node < wanted.size(); ++node) {
        const Affined& a = got[node];
        const Affined& b = wanted[node];
        const double size = longest(axes(b));
        const double shear = engines.empty() ? nearest_vqv(b).residual * size : 0;
        const std::string where =
            "node " + std::to_string(node) + " at " + std::to_string(time.value_or(-1));
        ASSERT_LE(length(a.origin - b.origin), tolerance * model_size) << where;
        ASSERT_LE(longest({a.x - b.x, a.y - b.y, a.z - b.z}),
                  shear + tolerance * std::max(size, 0.1))
            << where;
      }
    }
  }
}

void expect_good_bakes(std::optional<ScaleRule> rule, const std::vector<Engine>& engines) {
  const bool can_shear = engines.empty() && (!rule || rule == ScaleRule::classic);
  for (const Scales scales : {Scales::positive, Scales::mirrored, Scales::awkward}) {
    const auto seed = static_cast<std::uint64_t>(scales);
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    const Asset source = random_rig(random, rule, scales);
    const Baked baked = must(bake(source, {tolerance, engines}));
    const Asset result = must(load_bytes(baked.glb));
    expect_same_motion(source, result, engines, baked.size, random);
    EXPECT_TRUE(baked.within_tolerance ||
                (can_shear && baked.limits == std::vector{ExportLimit::shear}))
        << "joints " << baked.joint_distance / baked.size << ", axes " << baked.axis_error;
    if (scales != Scales::awkward) continue;
    EXPECT_TRUE(must(bake(result, {tolerance, engines})).glb == baked.glb)
        << "a second bake changed it";
  }
}

class BakeOfRandomRigs : public testing::TestWithParam<const char*> {};

TEST_P(BakeOfRandomRigs, MovesAsItsSourceInAnyEngine) {
  expect_good_bakes(parse_scale_rule(GetParam()), {});
}

TEST_P(BakeOfRandomRigs, MovesAsItsSourceWithShearInAClassicEngine) {
  expect_good_bakes(parse_scale_rule(GetParam()), {Engine::classic});
}

INSTANTIATE_TEST_SUITE_P(Rules, BakeOfRandomRigs,
                         testing::Values("classic", "softimage", "aligned", "compensate", "mixed"),
                         [](const auto& rule) { return std::string(rule.param); });

}  // namespace
}  // namespace rigor::test
