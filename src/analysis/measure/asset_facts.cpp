#include "measure/asset_facts.hpp"

#include <algorithm>

#include "rigor/edit/detail/control_points.hpp"

namespace rigor::detail {
namespace {

bool changes(const doc::Channel& channel) {
  const std::size_t stride = channel.values.size() / channel.times.size();
  const std::span<const float> values = channel.values;
  return !std::ranges::equal(values.subspan(stride), values.first(values.size() - stride));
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

std::size_t count_vertices(const Asset& asset) {
  std::size_t count = 0;
  for (const Mesh& mesh : asset.meshes) count += mesh.positions->size();
  return count;
}

std::vector<std::string> unmeasured_parts(const std::vector<Warning>& warnings) {
  std::vector<std::string> parts;
  for (const Warning& warning : warnings) {
    if (rigor::hides_motion(warning)) parts.push_back(warning.message());
  }
  return parts;
}

bool has_motion(const Asset& asset, std::size_t clip) {
  const doc::Clip& info = asset.clip_info[clip];
  return std::ranges::any_of(info.tracks, [](const Track& track) { return edit::varies(track); }) ||
         std::ranges::any_of(info.channels, changes);
}

bool has_any_motion(const Asset& asset) {
  for (std::size_t clip = 0; clip < asset.clips.size(); ++clip) {
    if (has_motion(asset, clip)) return true;
  }
  return false;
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
