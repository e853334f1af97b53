#include "convert/trial_poses.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "measure/pose_meter.hpp"

namespace rigor::detail {
namespace {

/// Steps of an irrational size spread evenly over 0 to 1, however many are taken.
float spread(std::size_t index, double step) {
  return static_cast<float>(std::fmod(0.5 + step * static_cast<double>(index), 1));
}
constexpr std::array spread_steps{0.7548776662, 0.5698402910};

Pose halfway_between(const Asset& asset, const std::array<Moment, 2>& moments) {
  Pose pose(asset.skeleton.size());
  Pose other(asset.skeleton.size());
  sample(asset.clips[*moments[0].clip], moments[0].time, pose);
  sample(asset.clips[*moments[1].clip], moments[1].time, other);
  for (std::size_t i = 0; i < pose.size(); ++i) pose.set(i, lerp(pose.get(i), other.get(i), 0.5F));
  return pose;
}

}  // namespace

std::vector<std::array<Pose, 2>> bent_poses(const Asset& source, const Asset& other,
                                            const Partners& partners) {
  std::set<std::uint32_t> joints;
  for (const Skin& skin : source.skins) joints.insert(skin.joints().begin(), skin.joints().end());
  std::vector<std::array<Pose, 2>> poses(17,
                                         {source.skeleton.rest_pose(), other.skeleton.rest_pose()});
  std::size_t count = 0;
  for (const std::uint32_t joint : joints) {
    for (std::size_t i = 1; i < poses.size() && partners[joint]; ++i, ++count) {
      const float height = 2 * spread(count, spread_steps[0]) - 1;
      const float around = 2 * std::numbers::pi_v<float> * spread(count, spread_steps[1]);
      const float radius = std::sqrt(1 - height * height);
      const Quatf bend = from_axis_angle(
          Vec3f{radius * std::cos(around), radius * std::sin(around), height}, radians(30.0F));
      for (std::size_t side = 0; side < 2; ++side) {
        const std::uint32_t node = side == 0 ? joint : *partners[joint];
        VQVf local = poses[i][side].get(node);
        local.rotation = mul(bend, local.rotation);
        poses[i][side].set(node, local);
      }
    }
  }
  return poses;
}

std::optional<CrossFade> worst_cross_fade(const Asset& source, const Asset& other,
                                          const Correspondence& matches,
                                          std::span<const Engine> engines, double tolerance) {
  const std::size_t clips = source.clips.size();
  if (clips < 2) return std::nullopt;
  const std::size_t most = std::clamp<std::size_t>((1U << 16) / source.skeleton.size(), 2, 256);
  std::vector<std::array<std::size_t, 2>> pairs;
  std::vector<std::array<Pose, 2>> poses;
  for (std::size_t i = 0; i < most; ++i) {
    // Every clip meets its neighbours first.
    pairs.push_back({i % clips, (i + 1 + i / clips % (clips - 1)) % clips});
    std::array<Moment, 2> moments;
    for (std::size_t side = 0; side < 2; ++side) {
      const doc::Clip& info = source.clip_info[pairs[i][side]];
      moments[side] = {pairs[i][side],
                       std::lerp(info.start, info.end, spread(i, spread_steps[side]))};
    }
    poses.push_back({halfway_between(source, moments), halfway_between(other, moments)});
  }
  std::set<std::optional<EngineProduct>> products;
  for (const Engine engine : engines)
    products.insert(simplest_product(other, profile_of(engine).product));
  const Objects objects = find_objects(source);
  WorstCase worst;
  for (const std::optional<EngineProduct>& product : products) {
    const Deviation found =
        measure_poses(Comparison(source, other, matches, objects, {tolerance, {product}}), poses);
    worst.raise_to(found.joint);
    worst.raise_to(found.vertex);
  }
  return CrossFade{pairs[static_cast<std::size_t>(worst.moment.time)], worst.node, worst.distance};
}

}  // namespace rigor::detail
