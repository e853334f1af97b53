/// Each likely cause is a guess that can be tried: play the worst moment again with that cause
/// taken away, and see whether most of the error goes with it.
#include "compare/diagnosis.hpp"

#include <algorithm>

#include "measure/asset_facts.hpp"

namespace rigor::detail {
namespace {

/// A guess is right if it leaves less than this share of the error.
constexpr float explained_share = 0.25F;

bool animates(const doc::Clip& clip, std::uint32_t node) {
  return std::ranges::any_of(
      clip.tracks, [&](const Track& track) { return track.joint == node && edit::varies(track); });
}

/// Whether a rotation could have been stored as four integers, in which `unit` stands for 1. The
/// reader has normalised it since, so the greatest integer is only known to within one.
bool could_be_integers(std::span<const float> rotation, float unit) {
  const float greatest = abs(std::ranges::max(rotation, {}, [](float x) { return abs(x); }));
  return std::ranges::any_of(std::array{-1.0F, 0.0F, 1.0F}, [&](float shift) {
    const float scale = (std::round(greatest * unit) + shift) / greatest;
    return std::ranges::all_of(
        rotation, [&](float x) { return abs(x * scale - std::round(x * scale)) < 0.02F; });
  });
}

/// Whether all the clip's rotations were stored in 8 or in 16 bits.
bool has_quantised_rotations(const doc::Clip& clip) {
  std::size_t keys = 0;
  for (const Track& track : clip.tracks) {
    if (track.part != Part::rotation || !edit::varies(track)) continue;
    keys += track.times.size();
    for (std::size_t first = 0; first < track.values.size(); first += 4) {
      const auto key = std::span(track.values).subspan(first, 4);
      if (!could_be_integers(key, 32767) && !could_be_integers(key, 127)) return false;
    }
  }
  return keys > 3;  // A few quarter turns would pass by chance.
}

class Diagnoser {
 public:
  /// `peak` is one of the three in `worst`.
  Diagnoser(const Comparison& comparison, const Deviation& worst, const WorstCase& peak,
            const ClipPair* clips)
      : with_(comparison),
        peak_(peak),
        is_vertex_(&peak == &worst.vertex),
        is_axes_(&peak == &worst.axes),
        clips_(clips),
        meter_(comparison) {
    play(meter_, peak.moment.time);
  }

  Diagnosis run() {
    const std::optional<std::uint32_t> first = first_wrong_node();
    if (!first) return {peak_.node, peak_.moment, cause_in_mesh()};
    node_ = *first;
    error_ = error_of(meter_, node_);
    return {node_, peak_.moment, cause_in_node()};
  }

 private:
  void play(PoseMeter& meter, float time) const {
    meter.select(clips_);
    meter.seek(time);
    (void)meter.measure(Search::worst_only);
  }

  /// The part of a node's error that can lead to the peak. No translation changes any axes.
  [[nodiscard]] float error_of(const PoseMeter& meter, std::uint32_t node) const {
    const Deviation* peaks = meter.find_peaks(node);
    if (!peaks) return 0;
    const auto axes = static_cast<float>(peaks->axis_error);
    return is_axes_ ? axes : std::max(peaks->joint.share, axes);
  }

  /// The highest ancestor of the worst node that is wrong by a telling amount. For a vertex, of any
  /// of its joints.
  [[nodiscard]] std::optional<std::uint32_t> first_wrong_node() const {
    std::uint32_t start = peak_.node;
    if (is_vertex_) {
      const Mesh& mesh = with_.source.meshes[peak_.mesh];
      for_each_weight(weights_of(mesh), peak_.vertex, [&](std::size_t entry, float) {
        const std::uint32_t joint = palette_nodes(with_.source, mesh)[entry];
        if (error_of(meter_, joint) > error_of(meter_, start)) start = joint;
      });
    }
    // A long limb makes much of a small turn at its top, but the axes below turn by no more.
    const float telling = std::max(static_cast<float>(with_.options.tolerance) / 2,
                                   peak_.share / (is_axes_ ? 2 * attachment_reach : 20));
    std::optional<std::uint32_t> first;
    for (std::optional node = start; node; node = parent_of(with_.source.skeleton, *node)) {
      if (error_of(meter_, *node) > telling) first = node;
    }
    return first;
  }

  /// Whether the node comes right when the two files are played in these ways.
  [[nodiscard]] bool is_explained_by(const Simulation& source, const Simulation& other) const {
    Correspondence joints_only = with_.correspondence;
    joints_only.meshes.clear();
    const Comparison guess(with_.source, with_.other, joints_only, with_.objects,
                           {with_.options.tolerance, other, source});
    PoseMeter meter(guess);
    play(meter, peak_.moment.time);
    return error_of(meter, node_) < explained_share * error_;
  }

  /// Whether the node is under a scale, and the two files pass that scale on by different rules.
  [[nodiscard]] bool has_other_rule() const {
    const Skeleton& skeleton = with_.source.skeleton;
    const std::optional<std::uint32_t> parent = parent_of(skeleton, node_);
    const ScaleRule rule = skeleton.joints()[node_].rule;
    if (!parent || rule == with_.other.skeleton.joints()[partner()].rule) return false;
    const PosePlayer& player = meter_.source_player();
    const float effect = rule == ScaleRule::compensate
                             ? max_abs(player.local(*parent).scale - splat(1.0F))
                             : unevenness(row_lengths(axes(player.world()[*parent])));
    return effect > explained_share * std::min(error_, 1.0F);
  }

  [[nodiscard]] std::uint32_t partner() const { return *with_.correspondence.nodes[node_]; }

  /// Whether the node is right at the other file's keys on each side of the worst moment.
  [[nodiscard]] bool is_right_at_keys() const {
    const double time = peak_.moment.time + clips_->offset;
    std::array<std::optional<float>, 2> keys;
    const std::int32_t parent = with_.other.skeleton.joints()[partner()].parent;
    for (const Track& track : with_.other.clip_info[clips_->other].tracks) {
      const bool is_near =
          track.joint == partner() || static_cast<std::int32_t>(track.joint) == parent;
      const auto next = std::ranges::upper_bound(track.times, time);
      if (!is_near || next == track.times.begin() || next == track.times.end()) continue;
      if (keys[0] && *next - next[-1] <= *keys[1] - *keys[0]) continue;
      if (edit::varies(track)) keys = {next[-1], *next};
    }
    PoseMeter meter(with_);
    const float small =
        std::max(explained_share * error_, static_cast<float>(with_.options.tolerance) / 2);
    return std::ranges::all_of(keys, [&](const std::optional<float>& key) {
      if (key) play(meter, static_cast<float>(*key - clips_->offset));
      return key && error_of(meter, node_) < small;
    });
  }

  [[nodiscard]] std::optional<LikelyCause> cause_in_clip() const {
    const doc::Clip& from = with_.source.clip_info[clips_->source];
    const doc::Clip& to = with_.other.clip_info[clips_->other];
    bool other_moves = animates(to, partner());
    // A bake moves a node's motion to a parent that it adds.
    for (auto node = parent_of(with_.other.skeleton, partner()); node && !with_.partners[*node];
         node = parent_of(with_.other.skeleton, *node)) {
      other_moves |= animates(to, *node);
    }
    if (animates(from, node_) && !other_moves) return LikelyCause::lost_motion;
    if (is_right_at_keys()) return LikelyCause::sparse_keys;
    const float length = from.end - from.start;
    if (abs(to.end - to.start - length) > 1e-3F * length) return LikelyCause::clip_length;
    return std::nullopt;
  }

  [[nodiscard]] LikelyCause cause_in_node() const {
    const Simulation& played = with_.options.other;
    if (played.nlerp && is_explained_by({}, {played.product})) return LikelyCause::sparse_keys;
    if (played.product && is_explained_by({}, {})) return LikelyCause::engine_product;
    for (const EngineProduct product :
         {EngineProduct::matrices, EngineProduct::vqv, EngineProduct::aligned_vqv}) {
      if (is_explained_by({product}, played)) return LikelyCause::scale_rule;
    }
    if (is_explained_by({.without_shear = true}, played)) return LikelyCause::lost_shear;
    // Rounding a key moves nothing by as much as a fiftieth of the model.
    if (clips_ && peak_.share < 0.02F &&
        has_quantised_rotations(with_.other.clip_info[clips_->other]) &&
        !has_quantised_rotations(with_.source.clip_info[clips_->source]))
      return LikelyCause::quantised_keys;
    const std::optional<LikelyCause> in_clip = clips_ ? cause_in_clip() : std::nullopt;
    if (in_clip == LikelyCause::lost_motion || in_clip == LikelyCause::sparse_keys) return *in_clip;

    const Affinef wanted = meter_.source_player().world()[node_];
    const Affinef got = meter_.other_world(node_);
    const Deviation& peaks = *meter_.find_peaks(node_);
    const float stretch = max_abs(row_lengths(axes(got)) - row_lengths(axes(wanted)));
    const bool is_scaled = stretch > explained_share * peaks.axis_error * longest_axis(wanted);
    const bool is_moved = !is_axes_ && peaks.joint.share > peaks.axis_error;
    if (!is_moved && is_scaled && has_other_rule()) return LikelyCause::scale_rule;
    if (in_clip) return *in_clip;
    if (is_moved) return LikelyCause::translation;
    return is_scaled ? LikelyCause::scale : LikelyCause::rotation;
  }

  /// How far morph targets take a vertex from where it is stored, as a share of its mesh's size.
  static float morph_share(const Asset& asset, std::size_t index, std::uint32_t vertex,
                           const Moment& moment) {
    const Mesh& mesh = asset.meshes[index];
    Bounds bounds;
    for (const Vec3f& position : *mesh.positions) bounds.add(position);
    const Vec3f offset =
        (*morphed_positions(asset, mesh, moment))[vertex] - (*mesh.positions)[vertex];
    return length(offset) / static_cast<float>(bounds.diagonal() > 0 ? bounds.diagonal() : 1);
  }

  /// The weight of the worst vertex that is on the same joints in both files.
  [[nodiscard]] float shared_weight(const InfluenceSets* other_weights) const {
    const Mesh& from = with_.source.meshes[peak_.mesh];
    const Mesh& to = with_.other.meshes[peak_.other_mesh];
    if (!from.skin && !to.skin) return 1;
    float shared = 0;
    for_each_weight(weights_of(from), peak_.vertex, [&](std::size_t a, float a_weight) {
      for_each_weight(other_weights, peak_.other_vertex, [&](std::size_t b, float b_weight) {
        const std::uint32_t node = palette_nodes(with_.other, to)[b];
        if (with_.partners[node] == palette_nodes(with_.source, from)[a])
          shared += std::min(a_weight, b_weight);
      });
    });
    return shared;
  }

  [[nodiscard]] LikelyCause cause_in_mesh() const {
    if (!is_vertex_) return LikelyCause::translation;
    const float morph = abs(morph_share(with_.source, peak_.mesh, peak_.vertex, peak_.moment) -
                            morph_share(with_.other, peak_.other_mesh, peak_.other_vertex,
                                        meter_.other_player().moment()));
    if (morph > explained_share * peak_.share) return LikelyCause::morph;

    const Mesh& mesh = with_.other.meshes[peak_.other_mesh];
    const float in_file = shared_weight(weights_of(mesh));
    if (mesh.skin && abs(shared_weight(limited_weights(mesh, with_.options.other.weights).get()) -
                         1) > 2 * abs(in_file - 1) + 1e-4F) {
      return LikelyCause::engine_weights;
    }
    return in_file < 1 - 1e-4F ? LikelyCause::weights : LikelyCause::geometry;
  }

  const Comparison& with_;
  WorstCase peak_;
  bool is_vertex_;
  bool is_axes_;  ///< Every joint and vertex is within the tolerance, and only axes are not.
  const ClipPair* clips_;
  PoseMeter meter_;
  std::uint32_t node_ = 0;  ///< The first that goes wrong.
  float error_ = 0;         ///< Its share.
};

/// The one of the three to explain: a joint if any is far enough off, as joints carry the rest.
const WorstCase& leading_peak(const Deviation& worst, double tolerance) {
  if (worst.joint.share > std::max(static_cast<float>(tolerance), worst.vertex.share / 10))
    return worst.joint;
  return worst.vertex.share > tolerance ? worst.vertex : worst.axes;
}

}  // namespace

Diagnosis diagnose(const Comparison& comparison, const Deviation& worst) {
  const WorstCase& peak = leading_peak(worst, comparison.options.tolerance);
  const std::vector<ClipPair>& pairs = comparison.correspondence.clips;
  const ClipPair* clips =
      peak.moment.clip ? &*std::ranges::find(pairs, *peak.moment.clip, &ClipPair::source) : nullptr;
  return Diagnoser(comparison, worst, peak, clips).run();
}

}  // namespace rigor::detail
