#include "measure/asset_facts.hpp"

#include <algorithm>

#include "rigor/edit/detail/control_points.hpp"

namespace rigor::detail {
namespace {

/// Whether any of `values`, which come in keys of `width` numbers, differs from the first key.
bool keys_differ(std::span<const float> values, std::size_t width, Interpolation interpolation) {
  const bool is_cubic = interpolation == Interpolation::cubic;
  const std::span<const float> first = values.subspan(is_cubic ? width : 0, width);
  float magnitude = 0;
  for (const float number : first) magnitude = std::max(magnitude, abs(number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_tangent = is_cubic && i / width % 3 != 1;
    if (abs(values[i] - (is_tangent ? 0 : first[i % width])) > 1e-6F * magnitude) return true;
  }
  return false;
}

/// Calls `visit` with points whose convex hull holds every value of a track of scales.
template <class Visit>
void for_each_extreme_scale(const Track& track, Visit visit) {
  for_each_control_point(Keys<Vec3d>(track),
                         [&](const Vec3d& scale) { visit(cast<float>(scale)); });
}

}  // namespace

std::vector<std::uint32_t> depths_of(const Skeleton& skeleton) {
  std::vector<std::uint32_t> depths(skeleton.size());
  for (const std::uint32_t node : skeleton.depth_first()) {
    if (const auto parent = parent_of(skeleton, node)) depths[node] = depths[*parent] + 1;
  }
  return depths;
}

std::vector<std::string> unmeasured_parts(const Asset& asset) {
  std::vector<std::string> parts;
  for (const Warning& warning : asset.diagnostics) {
    if (rigor::hides_motion(warning)) parts.push_back(warning.message());
  }
  return parts;
}

bool varies(const Track& track) {
  return keys_differ(track.values, track.part == Part::rotation ? 4 : 3, track.interpolation);
}

bool has_motion(const Asset& asset, std::size_t clip) {
  const doc::Clip& info = asset.clip_info[clip];
  return std::ranges::any_of(info.tracks, varies) ||
         std::ranges::any_of(info.channels, [](const doc::Channel& channel) {
           return keys_differ(channel.values, channel.width, channel.interpolation);
         });
}

float unevenness(const Vec3f& s) {
  return max_abs(s) > 0 ? max_abs(s - Vec3f{s.y, s.z, s.x}) / max_abs(s) : 0;
}

ScalesUsed scales_used(const Asset& asset) {
  ScalesUsed used;
  const auto look_at = [&](const Vec3f& s) {
    used.uneven |= s.x != s.y || s.y != s.z;
    used.negative |= s.x < 0 || s.y < 0 || s.z < 0;
    used.any |= s != Vec3f{1, 1, 1};
  };
  for (const Joint& joint : asset.skeleton.joints()) {
    look_at(joint.rest.scale);
    if (joint.shear != Mat3f{}) used.uneven = used.any = true;
  }
  for (const doc::Clip& clip : asset.clip_info) {
    for (const Track& track : clip.tracks) {
      if (track.part == Part::scale) for_each_extreme_scale(track, look_at);
    }
  }
  return used;
}

bool collapses(const doc::Clip& clip) {
  return std::ranges::any_of(clip.tracks, [](const Track& track) {
    if (track.part != Part::scale) return false;
    float least = std::numeric_limits<float>::max();
    float most = 0;
    bool passes_zero = false;
    std::optional<Vec3f> last;
    for_each_extreme_scale(track, [&](const Vec3f& scale) {
      least = std::min(least, max_abs(scale));
      most = std::max(most, max_abs(scale));
      passes_zero |= last && sign(*last) != sign(scale);
      last = scale;
    });
    return passes_zero || least < most / 10;
  });
}

}  // namespace rigor::detail
