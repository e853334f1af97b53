#include "rigor/runtime/layers.hpp"

#include <algorithm>

#include "clips/characters.hpp"
#include "clips/prefetch.hpp"
#include "clips/sample_queue.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clips/layers.cpp"
#include <hwy/foreach_target.h>

#include "clips/hemispheres-inl.hpp"
#include "simd/groups-inl.hpp"
#include "simd/interpolate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// The layer's weight at a vector of joints.
HWY_INLINE V weight_of(const Layer& layer, std::size_t joint) {
  if (layer.mask.empty()) return all(layer.weight);
  const V mask = joint + lanes <= layer.mask.size()
                     ? hn::LoadU(d, &layer.mask[joint])
                     : hn::LoadU(d, padded<lanes>(layer.mask, joint).data());
  RIGOR_REQUIRE(hn::AllTrue(d, hn::And(mask >= all(0), hn::IsFinite(mask))) &&
                "a layer's mask is finite, and not negative");
  return all(layer.weight) * mask;
}

/// `sum + weight value`, with the rotation taken in the hemisphere of `side`.
HWY_INLINE Parts<V3> accumulate(const Parts<V3>& value, V weight, const V4& side,
                                const Parts<V3>& sum) {
  return {
      mul_add(value.rotation, hn::Xor(weight, sign_bit(dot(value.rotation, side))), sum.rotation),
      mul_add(value.translation, weight, sum.translation), mul_add(value.scale, weight, sum.scale)};
}

/// A reference of zero gives no ratio, and changes nothing.
HWY_INLINE V ratio(V value, V reference) {
  return hn::IfThenElse(reference == all(0), all(1), value / reference);
}

/// The factor that a `weight` from 0 to 2 makes of a ratio of scales. Past 1 the ratio applies a
/// second time, where going on in a straight line would pass through zero and mirror the joint.
HWY_INLINE V3 share_of_ratio(const V3& growth, V weight) {
  const V first = hn::Min(weight, all(1));
  return lerp(splat(all(1)), growth, first) * lerp(splat(all(1)), abs(growth), weight - first);
}

HWY_INLINE Parts<V3> add_difference(const Parts<V3>& value, const Parts<V3>& reference, V weight,
                                    const Parts<V3>& base) {
  const V4 none = identity_rotation();
  const V4 turn = same_hemisphere(mul(value.rotation, inverse(reference.rotation)), none);
  const V3 growth{ratio(value.scale.x, reference.scale.x), ratio(value.scale.y, reference.scale.y),
                  ratio(value.scale.z, reference.scale.z)};
  return {mul(slerp(none, turn, weight), base.rotation),
          mul_add(value.translation - reference.translation, weight, base.translation),
          base.scale * share_of_ratio(growth, weight)};
}

/// The layer's own pose, or its clip's, sampled into `scratch`.
const Pose& pose_of(const Layer& layer, const SkeletonData& skeleton, Pose& scratch) {
  if (layer.clip == nullptr) {
    RIGOR_REQUIRE(layer.pose != nullptr && layer.pose->size() == scratch.size());
    return *layer.pose;
  }
  sample_clip(data_for(skeleton, *layer.clip), layer.time, scratch);
  return scratch;
}

HWY_INLINE V3 cross_fade(const V3& from, const V3& to, V weight) {
  return mul_add(from, all(1) - weight, to * weight);
}

HWY_INLINE V4 cross_fade(const V4& from, const V4& to, V weight) {
  return normalize(mul_add(from, hn::Xor(all(1) - weight, sign_bit(dot(from, to))), to * weight));
}

/// Moves `faded` towards `source` by the layer's weight, and no further than that.
HWY_FLATTEN void apply_override(const Layer& layer, const SparsePose& source, SparsePose& faded,
                                std::size_t joints) {
  const SparsePose from = faded;
  const SparsePose to = source;
  SparsePose result = from;
  for (std::size_t block = 0; block < blocks_for(joints); ++block) {
    V weights[block_size / lanes];
    for (std::size_t lane = 0; lane < block_size; lane += lanes)
      weights[lane / lanes] = hn::Min(weight_of(layer, block * block_size + lane), all(1));
    const auto fade = [&]<class Value>(Part part, std::type_identity<Value> /*type*/) HWY_ATTR {
      if (from.shares_rows(to, block, part)) return;
      const float* const a = from.rows(block, part);
      const float* const b = to.rows(block, part);
      float* const rows = result.write(block, part);
      for (std::size_t lane = 0; lane < block_size; lane += lanes) {
        if (lanes < block_size && block * block_size + lane >= joints) break;
        store_components(cross_fade(load_components<Value>(a + lane),
                                    load_components<Value>(b + lane), weights[lane / lanes]),
                         rows + lane);
      }
    };
    fade(Part::rotation, std::type_identity<V4>());
    fade(Part::translation, std::type_identity<V3>());
    fade(Part::scale, std::type_identity<V3>());
  }
  faded = result;
}

HWY_INLINE void apply_additive(const Layer& layer, const Pose& source, Pose& pose) {
  RIGOR_REQUIRE(layer.difference_from->size() == pose.size() && layer.weight <= 2);
  for (std::size_t joint = 0, end = pose.size(); joint < end; joint += lanes) {
    store_joints(
        add_difference(load_joints(source, joint), load_joints(*layer.difference_from, joint),
                       hn::Min(weight_of(layer, joint), all(2)), load_joints(pose, joint)),
        pose, joint);
  }
}

/// Whether the layer is one of those that share a joint's weight, even if its own is 0 for now.
bool shares_weight(const Layer& layer) {
  return is_ordinary(layer) && (layer.weight > 0 || layer.clip != nullptr || layer.pose != nullptr);
}

/// Sums the ordinary layers by their weights into `scratch.sums`, and then `pose` by what is left.
/// Rotations take their signs from `scratch.hemispheres`. With `from_first`, the first layer is put
/// there, and the answer is whether any other would have given the same signs.
HWY_INLINE bool sum_ordinary(const SkeletonData& skeleton, std::span<const Layer> layers,
                             const Pose& pose, WorkspaceData& scratch, bool from_first) {
  const std::size_t joints = pose.size();
  auto* const totals = reinterpret_cast<float*>(scratch.weights.data());
  const Parts<V3> zero{quat(splat(all(0)), all(0)), splat(all(0)), splat(all(0))};
  bool is_first = true;
  for (const Layer& layer : layers) {
    if (!shares_weight(layer)) continue;
    const Pose& source = pose_of(layer, skeleton, scratch.layer);
    for (std::size_t joint = 0; joint < joints; joint += lanes) {
      const V weight = weight_of(layer, joint);
      const Parts<V3> value = load_joints(source, joint);
      const Hemisphere side =
          is_first && from_first ? Hemisphere{value.rotation, all(1), all(1)}
                                 : load_hemisphere(scratch.hemispheres, joint).with(value.rotation);
      store_hemisphere(side, scratch.hemispheres, joint);
      store_joints(accumulate(value, weight, side.centre,
                              is_first ? zero : load_joints(scratch.sums, joint)),
                   scratch.sums, joint);
      hn::Store(is_first ? weight : hn::Load(d, totals + joint) + weight, d, totals + joint);
    }
    is_first = false;
  }

  bool is_settled = true;
  for (std::size_t joint = 0; joint < joints; joint += lanes) {
    const V total = hn::Load(d, totals + joint);
    const Parts<V3> own = load_joints(pose, joint);
    const Hemisphere side = load_hemisphere(scratch.hemispheres, joint).with(own.rotation);
    is_settled = is_settled && side.holds_every_pair(joints - joint);
    const Parts<V3> sum = accumulate(own, hn::Max(all(1) - total, all(0)), side.centre,
                                     load_joints(scratch.sums, joint));
    const V share = reciprocal(hn::Max(total, all(1)));
    store_joints({normalize_or_identity(sum.rotation), sum.translation * share, sum.scale * share},
                 scratch.sums, joint);
  }
  return is_settled;
}

/// Puts in `scratch.hemispheres` the rotations that are nearest to `pose` and all ordinary layers.
HWY_INLINE void centre_hemispheres(const SkeletonData& skeleton, std::span<const Layer> layers,
                                   const Pose& pose, WorkspaceData& scratch) {
  start_spread(pose, scratch.hemispheres);
  for (const Layer& layer : layers) {
    if (shares_weight(layer))
      add_to_spread(pose_of(layer, skeleton, scratch.layer), scratch.hemispheres);
  }
  spread_to_hemispheres(scratch.hemispheres);
}

HWY_INLINE void apply_ordinary(const SkeletonData& skeleton, std::span<const Layer> layers,
                               Pose& pose, WorkspaceData& scratch) {
  // The first layer nearly always serves as the centre. If it does not, sum again round the true
  // one.
  for (const bool from_first : {true, false}) {
    if (!from_first) centre_hemispheres(skeleton, layers, pose, scratch);
    if (sum_ordinary(skeleton, layers, pose, scratch, from_first)) break;
  }
  std::copy_n(Access::blocks(scratch.sums), blocks_for(pose.size()), Access::blocks(pose));
}

HWY_FLATTEN void apply_layers(const SkeletonData& skeleton, std::span<const Layer> layers,
                              Pose& pose, WorkspaceData& scratch) {
  std::size_t ordinary = 0;
  bool has_weight = false;
  for (const Layer& layer : layers) {
    require_valid(layer, pose.size());
    ordinary += shares_weight(layer) ? 1 : 0;
    has_weight = has_weight || (is_ordinary(layer) && layer.weight > 0);
  }
  // An ordinary layer that has none to share with acts as an overriding one, in a third of the
  // work.
  const bool is_cross_fade = ordinary == 1 && shares_weight(layers[0]);
  if (has_weight && !is_cross_fade) apply_ordinary(skeleton, layers, pose, scratch);

  for (const Layer& layer : layers) {
    if (layer.weight == 0 || (is_ordinary(layer) && !is_cross_fade)) continue;
    const Pose& source = pose_of(layer, skeleton, scratch.layer);
    if (layer.difference_from != nullptr) {
      apply_additive(layer, source, pose);
    } else {
      SparsePose whole = SparsePose::whole(Access::blocks(pose));
      apply_override(layer, SparsePose(source), whole, pose.size());
    }
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
namespace {

HWY_EXPORT(apply_layers);
HWY_EXPORT(apply_override);

/// Each step of the way to a clip's keys may miss the cache, so each is taken one turn earlier.
/// This turn is that of the `count` characters from `first` on.
void prefetch_after(std::span<const Character> characters, std::size_t first, std::size_t count) {
  const auto is_new_clip = [&](std::size_t i) {
    return i < characters.size() && characters[i].clip != nullptr &&
           characters[i].clip != characters[i - count].clip;
  };
  for (std::size_t i = first + count; i < first + 2 * count; ++i) {
    if (is_new_clip(i + count))
      prefetch_bytes(&Access::data(*characters[i + count].clip), sizeof(ClipData));
    if (is_new_clip(i)) prefetch_clip(Access::data(*characters[i].clip), characters[i].time);
  }
}

bool hides_all_under_it(std::span<const Layer> layers) {
  const Layer& first = layers[0];
  return first.clip != nullptr && first.overrides && first.difference_from == nullptr &&
         first.weight == 1 && first.mask.empty() && std::ranges::none_of(layers, is_ordinary);
}

/// By the bits, which is quicker than three comparisons. Moving by a negative zero does no harm.
bool has_origin(const Character& character) {
  const auto bits = std::bit_cast<std::array<std::uint64_t, 3>>(character.origin);
  return (bits[0] | bits[1] | bits[2]) != 0;
}

bool is_played(const Layer& layer) { return layer.clip != nullptr && layer.weight > 0; }

bool is_cross_fade(std::span<const Layer> layers) {
  return layers.size() == 1 && is_played(layers[0]) && layers[0].difference_from == nullptr;
}

/// Blends layers whose clips are already sampled, each into one of `sampled`.
void blend_sampled(const SkeletonData& skeleton, std::span<const Layer> layers, const Pose* sampled,
                   Pose& pose, WorkspaceData& scratch) {
  std::array<Layer, most_together> posed;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    posed[i] = layers[i];
    if (!is_played(layers[i])) continue;
    posed[i].clip = nullptr;
    posed[i].pose = &sampled[i];
  }
  blend_over(skeleton, std::span(posed).first(layers.size()), pose, scratch);
}

void move_roots(const SkeletonData& skeleton, const Vec3d& origin, Pose& pose) {
  for (const std::uint32_t root : skeleton.roots) {
    VQVf local = pose.get(root);
    local.translation = cast<float>(cast<double>(local.translation) - origin);
    pose.set(root, local);
  }
}

}  // namespace

void blend_over(const SkeletonData& skeleton, std::span<const Layer> layers, Pose& pose,
                WorkspaceData& scratch) {
  HWY_DYNAMIC_DISPATCH(apply_layers)(skeleton, layers, pose, scratch);
}

const RestingBranches& resting_in(const SkeletonData& skeleton,
                                  std::span<const Character> characters, RestingBranches& room) {
  const RestingBranches* resting = nullptr;
  const auto keep_those_of = [&](const Clip* clip) {
    // A clip of another skeleton brings its own rest pose.
    if (clip == nullptr || &Access::data(Access::data(*clip).skeleton) != &skeleton) return false;
    const RestingBranches& own = Access::data(*clip).resting;
    if (resting == nullptr || resting == &own) {
      resting = &own;
    } else {
      room = *resting & own;
      resting = &room;
    }
    return true;
  };
  for (const Character& character : characters) {
    if (has_origin(character)) return none_resting;
    if (character.clip != nullptr && !keep_those_of(character.clip)) return none_resting;
    for (const Layer& layer : character.layers) {
      if (layer.difference_from != nullptr || !keep_those_of(layer.clip)) return none_resting;
    }
  }
  return resting != nullptr ? *resting : none_resting;
}

void sample_in_turn(const SkeletonData& skeleton, std::span<const Character> characters,
                    std::size_t first, std::span<Pose> poses, WorkspaceData& scratch,
                    SparsePose* sparse) {
  SampleQueue queue;
  std::array<SparsePose, most_together> wholes;
  std::array<SparsePose, most_together> faded;
  std::array<std::size_t, most_together> hidden;  // How many of its layers each is done with.
  SparsePose* const results = sparse != nullptr ? sparse : wholes.data();
  // A character with this few layers has their clips sampled together with the others.
  const std::size_t most_queued = poses.size() == 1 ? most_together : 1;
  bool has_more_to_do = false;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const Character& character = characters[first + i];
    std::span<const Layer> layers = character.layers;
    const Clip* clip = character.clip;
    float time = character.time;
    // A first layer that hides all under it takes the place of the character's own clip.
    hidden[i] = !layers.empty() && hides_all_under_it(layers) ? 1 : 0;
    if (hidden[i] != 0) {
      clip = layers[0].clip;
      time = layers[0].time;
      layers = layers.subspan(1);
    }
    const bool is_moved = has_origin(character);
    has_more_to_do |= is_moved || !layers.empty();
    Block<VQVf>* const room = Access::blocks(poses[i]);
    results[i] = SparsePose::whole(room);
    if (clip != nullptr) {
      const bool stays_sparse =
          sparse != nullptr && !is_moved && (layers.empty() || is_cross_fade(layers));
      queue.add(data_for(skeleton, *clip), time, room, stays_sparse ? &results[i] : nullptr);
    } else {
      std::copy_n(Access::blocks(skeleton.rest), blocks_for(poses[i].size()), room);
    }
    for (std::size_t k = 0; layers.size() <= most_queued && k < layers.size(); ++k) {
      if (!is_played(layers[k])) continue;
      Block<VQVf>* const blocks = Access::blocks(scratch.faded[i + k]);
      faded[i] = SparsePose::whole(blocks);
      queue.add(data_for(skeleton, *layers[k].clip), layers[k].time, blocks,
                is_cross_fade(layers) ? &faded[i] : nullptr);
    }
    Access::source(poses[i]) = {clip != nullptr && layers.empty() ? Access::identity(*clip) : 0,
                                time};
  }
  queue.finish();
  if (first + poses.size() < characters.size()) prefetch_after(characters, first, poses.size());

  for (std::size_t i = 0; has_more_to_do && i < poses.size(); ++i) {
    const Character& character = characters[first + i];
    const std::span<const Layer> layers = character.layers.subspan(hidden[i]);
    if (is_cross_fade(layers)) {
      require_valid(layers[0], poses[i].size());
      HWY_DYNAMIC_DISPATCH(apply_override)(layers[0], faded[i], results[i], poses[i].size());
    } else if (layers.size() > most_queued) {
      blend_over(skeleton, layers, poses[i], scratch);
    } else if (!layers.empty()) {
      blend_sampled(skeleton, layers, &scratch.faded[i], poses[i], scratch);
    }
    if (has_origin(character)) move_roots(skeleton, character.origin, poses[i]);
  }
}

}  // namespace rigor::detail

std::vector<float> rigor::subtree_mask(const Skeleton& skeleton, std::uint32_t joint,
                                       float weight) {
  std::vector<float> mask(skeleton.size());
  subtree_mask(skeleton, joint, mask, weight);
  return mask;
}

void rigor::subtree_mask(const Skeleton& skeleton, std::uint32_t joint, std::span<float> mask,
                         float weight) {
  RIGOR_REQUIRE(joint < skeleton.size() && mask.size() == skeleton.size());
  std::ranges::fill(mask, 0.0F);
  for (const detail::Step& step : detail::Access::data(skeleton).subtree_of(joint))
    mask[step.joint] = weight;
}

void rigor::sample(const Skeleton& skeleton, const Character& character, Pose& pose,
                   Workspace& workspace) {
  using namespace detail;
  RIGOR_REQUIRE(pose.size() == skeleton.size());
  // Only layers need the workspace, so only they need it to be this skeleton's.
  WorkspaceData& scratch =
      character.layers.empty() ? Access::data(workspace) : scratch_for(skeleton, workspace);
  const FlushSubnormals flush;
  sample_in_turn(Access::data(skeleton), {&character, 1}, 0, {&pose, 1}, scratch);
}
#endif
