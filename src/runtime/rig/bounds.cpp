/// A skinned vertex is a weighted mean of the places that each of its joints would take it to. So a
/// box that holds every joint's own box of vertices, moved by that joint, holds the whole mesh.
#include "rig/bounds.hpp"

#include <algorithm>

#include "clips/clip_data.hpp"
#include "rigor/runtime/hierarchy.hpp"
#include "rigor/tracks/keys.hpp"
#include "skinning/skin_data.hpp"

namespace rigor {
namespace {

Vec3f least_of(const Vec3f& a, const Vec3f& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

Vec3f most_of(const Vec3f& a, const Vec3f& b) { return -least_of(-a, -b); }

/// The furthest that the box reaches from the origin along any axis.
float reach_of(const Bounds& bounds) {
  return std::max(detail::max_abs(bounds.min), detail::max_abs(bounds.max));
}

/// Grows the box by `margin`, and by what skinning in floats may add to a vertex.
Bounds widened(const Bounds& bounds, float margin = 0) {
  if (bounds.empty()) return bounds;
  const Vec3f growth = detail::splat(margin + 1e-5F * reach_of(bounds));
  return {bounds.min - growth, bounds.max + growth};
}

}  // namespace

Bounds merge(const Bounds& a, const Bounds& b) {
  return {least_of(a.min, b.min), most_of(a.max, b.max)};
}

Bounds transform_bounds(const Bounds& bounds, const Affinef& transform) {
  if (bounds.empty()) return bounds;
  Bounds moved{transform.origin, transform.origin};
  const auto add = [&](const Vec3f& axis, float low, float high) {
    moved = {moved.min + least_of(axis * low, axis * high),
             moved.max + most_of(axis * low, axis * high)};
  };
  add(transform.x, bounds.min.x, bounds.max.x);
  add(transform.y, bounds.min.y, bounds.max.y);
  add(transform.z, bounds.min.z, bounds.max.z);
  return moved;
}

Bounds bounds_of(const RigMesh& mesh, std::span<const Float3x4> palette) {
  Bounds whole;
  for (const EntryBounds& part : mesh.bounds) {
    RIGOR_REQUIRE(part.entry < palette.size() && "the palette is that of the mesh's skin");
    whole = merge(whole, transform_bounds(part.bounds, to_affine(palette[part.entry])));
  }
  return widened(whole);
}

namespace detail {
namespace {

struct WeightRange {
  float low = 0;
  float high = 1;

  void add(double weight) {
    low = std::min(low, static_cast<float>(weight));
    high = std::max(high, static_cast<float>(weight));
  }

  /// A cubic piece lies among its four Bézier points.
  void add(const CurveKeys& curve) {
    const Keys<double> keys(curve.interpolation, curve.times, curve.values);
    for (std::size_t key = 0; key < keys.size(); ++key) {
      add(keys.value(key));
      if (key == 0 || curve.interpolation != Interpolation::cubic) continue;
      const double third = (double{curve.times[key]} - curve.times[key - 1]) / 3;
      add(keys.value(key - 1) + third * keys.out_tangent(key - 1));
      add(keys.value(key) - third * keys.in_tangent(key));
    }
  }
};

/// For each channel: 0 to 1, its rest value, and all that a clip gives it.
std::pmr::vector<WeightRange> weight_ranges(const RigData& rig) {
  std::pmr::vector<WeightRange> ranges(rig.channels->all.size(), rig.memory());
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i].add(rig.channels->all[i].rest);
  for (const Clip& clip : rig.clips) {
    const ClipData& data = Access::data(clip);
    for (const Curve& curve : data[data.extras().curves]) {
      if (curve.target < ranges.size()) ranges[curve.target].add(keys_of(data, curve));
    }
  }
  return ranges;
}

/// Where the morph targets can take each vertex.
std::pmr::vector<Bounds> vertex_bounds(const BindVertices& vertices,
                                       std::span<const WeightRange> ranges, Memory memory) {
  std::pmr::vector<Bounds> boxes(memory);
  boxes.reserve(vertices.positions.size());
  for (const Vec3f& position : vertices.positions) boxes.push_back({position, position});
  for (const MorphTarget& target : vertices.morph_targets) {
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      const Vec3f low = target.positions[i] * ranges[target.channel].low;
      const Vec3f high = target.positions[i] * ranges[target.channel].high;
      Bounds& box = boxes[target.vertices[i]];
      box = {box.min + least_of(low, high), box.max + most_of(low, high)};
    }
  }
  return boxes;
}

/// Plays a clip in steps so short that every vertex moves nearly straight over each. The boxes at
/// both ends of a step hold a straight move, and a margin holds what is left of the curve.
class ClipSweep {
 public:
  ClipSweep(const RigData& rig, const Clip& clip)
      : rig_(rig), clip_(clip), workspace_(rig.skeleton), pose_(rig.skeleton.size()) {}

  /// Covers the times from `from` to `to`, between which nothing jumps or has a key.
  void cover(float from, float to, int least_halvings) {
    halve(frame_at(from), frame_at(to), 0, least_halvings);
  }

  [[nodiscard]] Bounds bounds() const { return widened(bounds_, margin_); }

 private:
  static constexpr int most_halvings = 6;
  static constexpr float straight_enough = 0.002F;  ///< As a share of the size of the box.

  struct Frame {
    float time;
    std::vector<Affinef> world;
  };

  Frame frame_at(float time) {
    Frame frame{time, std::vector<Affinef>(pose_.size())};
    sample(rig_.skeleton, {&clip_, time}, pose_, workspace_);
    local_to_world(rig_.skeleton, pose_, frame.world, workspace_);
    bounds_ = merge(bounds_, pose_bounds(rig_, frame.world));
    return frame;
  }

  /// The furthest that a vertex at `middle` can be from halfway between its places at the others.
  [[nodiscard]] float bulge(const Frame& first, const Frame& middle, const Frame& last) const {
    std::vector<Affinef> differences(middle.world.size());
    for (std::size_t i = 0; i < differences.size(); ++i) {
      const Affinef halfway = lerp(first.world[i], last.world[i], 0.5F);
      const Affinef& real = middle.world[i];
      differences[i] = {real.x - halfway.x, real.y - halfway.y, real.z - halfway.z,
                        real.origin - halfway.origin};
    }
    const Bounds moves = pose_bounds(rig_, differences);
    return moves.empty() ? 0 : reach_of(moves);
  }

  void halve(const Frame& first, const Frame& last, int halvings, int least_halvings) {
    const Frame middle = frame_at(first.time / 2 + last.time / 2);
    const float off = bulge(first, middle, last);
    const bool is_curved = off > straight_enough * max_abs(bounds_.max / 2.0F - bounds_.min / 2.0F);
    if (halvings < least_halvings || (is_curved && halvings < most_halvings)) {
      halve(first, middle, halvings + 1, least_halvings);
      halve(middle, last, halvings + 1, least_halvings);
    } else {
      margin_ = std::max(margin_, off);
    }
  }

  const RigData& rig_;
  const Clip& clip_;
  Workspace workspace_;
  Pose pose_;
  Bounds bounds_;
  float margin_ = 0;
};

}  // namespace

void measure_mesh_bounds(RigData& rig) {
  const std::pmr::vector<WeightRange> ranges = weight_ranges(rig);
  std::size_t most_entries = 1;
  for (const Skin& skin : rig.skins) most_entries = std::max(most_entries, skin.size());
  // Where each entry of the skin is among the mesh's bounds, if it is there yet.
  std::pmr::vector<std::size_t> slots(most_entries, rig.memory());

  rig.measured_bounds.reserve(rig.meshes.size());
  for (RigMesh& mesh : rig.meshes) {
    std::pmr::vector<EntryBounds>& parts = rig.measured_bounds.emplace_back();
    const auto add = [&](std::uint32_t entry, const Bounds& box) {
      std::size_t& slot = slots[entry];
      if (slot >= parts.size() || parts[slot].entry != entry) {
        slot = parts.size();
        parts.push_back({entry});
      }
      parts[slot].bounds = merge(parts[slot].bounds, box);
    };
    const BindVertices& vertices = mesh.vertices;
    const std::pmr::vector<Bounds> boxes = vertex_bounds(vertices, ranges, rig.memory());
    for (std::size_t i = 0; !mesh.skin && i < boxes.size(); ++i) add(0, boxes[i]);
    for (std::size_t i = 0; i < vertices.influences.size(); ++i) {
      const Influences& set = vertices.influences[i];
      for (std::size_t k = 0; k < set.entries.size(); ++k) {
        if (set.weights[k] != 0) add(set.entries[k], boxes[i / vertices.influence_sets]);
      }
    }
    mesh.bounds = parts;
  }
}

Bounds pose_bounds(const RigData& rig, std::span<const Affinef> world) {
  Bounds whole;
  for (const RigMesh& mesh : rig.meshes) {
    const SkinData* const skin = mesh.skin ? &Access::data(rig.skins[*mesh.skin]) : nullptr;
    for (const auto& [entry, bounds] : mesh.bounds) {
      const Affinef matrix = skin == nullptr
                                 ? world[mesh.joint]
                                 : mul(skin->inverse_binds[entry], world[skin->joints[entry]]);
      whole = merge(whole, transform_bounds(bounds, matrix));
    }
  }
  return widened(whole);
}

Bounds measure_clip_bounds(const RigData& rig, const Clip& clip) {
  if (rig.meshes.empty()) return {};
  std::vector<float> times{clip.start(), clip.end()};
  bool is_cubic = false;
  const Track* before = nullptr;
  for (const Track& track : tracks_of(clip)) {
    is_cubic = is_cubic || track.interpolation == Interpolation::cubic;
    if (before == nullptr || track.times != before->times)
      times.insert(times.end(), track.times.begin(), track.times.end());
    before = &track;
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());

  // Each stretch stops just short of the next key, where a track may step. A cubic track can swing
  // out both ways between two keys, and be on the straight line halfway.
  ClipSweep sweep(rig, clip);
  for (std::size_t i = 1; i < times.size(); ++i)
    sweep.cover(times[i - 1], std::nextafter(times[i], times[i - 1]), is_cubic ? 2 : 0);
  sweep.cover(times.back(), times.back(), 0);
  return sweep.bounds();
}

}  // namespace detail
}  // namespace rigor
