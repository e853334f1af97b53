#include "rigor/runtime/layers.hpp"

#include <algorithm>

#include "clips/characters.hpp"
#include "clips/sample_queue.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clips/layers.cpp"
#include <hwy/foreach_target.h>

#include "clips/hemispheres-inl.hpp"
#include "simd/interpolate-inl.hpp"
#include "simd/memory-inl.hpp"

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

/// Moves `pose` towards `source` by the layer's weight, and no further than that.
HWY_INLINE void apply_override(const Layer& layer, const Pose& source, Pose& pose) {
  for (std::size_t joint = 0, end = pose.size(); joint < end; joint += lanes) {
    const V weight = hn::Min(weight_of(layer, joint), all(1));
    const Parts<V3> over = load_joints(source, joint);
    const Parts<V3> sum =
        accumulate(load_joints(pose, joint), all(1) - weight, over.rotation,
                   {over.rotation * weight, over.translation * weight, over.scale * weight});
    store_joints({normalize(sum.rotation), sum.translation, sum.scale}, pose, joint);
  }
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
    require_valid_weight(layer);
    RIGOR_REQUIRE(layer.mask.empty() || layer.mask.size() == pose.size());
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
      apply_override(layer, source, pose);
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

/// Each step of the way to a clip's keys may miss the cache, so each is taken one turn earlier.
/// This turn is that of the `count` characters from `first` on.
void prefetch_after(std::span<const Character> characters, std::size_t first, std::size_t count) {
  const auto is_new_clip = [&](std::size_t i) {
    return i < characters.size() && characters[i].clip != nullptr &&
           characters[i].clip != characters[i - count].clip;
  };
  for (std::size_t i = first + count; i < first + 2 * count; ++i) {
    if (is_new_clip(i + count)) {
      const auto* const data =
          reinterpret_cast<const char*>(&Access::data(*characters[i + count].clip));
      for (std::size_t byte = 0; byte < sizeof(ClipData); byte += sizeof(Line))
        hwy::Prefetch(data + byte);
    }
    if (is_new_clip(i)) prefetch_clip(Access::data(*characters[i].clip), characters[i].time);
  }
}

bool hides_all_under_it(std::span<const Layer> layers) {
  const Layer& first = layers[0];
  return first.clip != nullptr && first.overrides && first.difference_from == nullptr &&
         first.weight == 1 && first.mask.empty() && std::ranges::none_of(layers, is_ordinary);
}

/// As in a cross-fade. Such a layer is sampled together with the clip under it.
bool is_one_clip(std::span<const Layer> layers) {
  return layers.size() == 1 && layers[0].clip != nullptr && layers[0].weight > 0;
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

void sample_in_turn(const SkeletonData& skeleton, std::span<const Character> characters,
                    std::size_t first, std::span<Pose> poses, WorkspaceData& scratch) {
  SampleQueue queue;
  std::array<std::span<const Layer>, most_together> layers_of;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const Character& character = characters[first + i];
    std::span<const Layer>& layers = layers_of[i] = character.layers;
    const Clip* clip = character.clip;
    float time = character.time;
    // A first layer that hides all under it takes the place of the character's own clip.
    if (!layers.empty() && hides_all_under_it(layers)) {
      clip = layers[0].clip;
      time = layers[0].time;
      layers = layers.subspan(1);
    }
    if (clip != nullptr) {
      queue.add(data_for(skeleton, *clip), time, poses[i]);
    } else {
      std::copy_n(Access::blocks(skeleton.rest), blocks_for(poses[i].size()),
                  Access::blocks(poses[i]));
    }
    if (is_one_clip(layers))
      queue.add(data_for(skeleton, *layers[0].clip), layers[0].time, scratch.faded[i]);
    Access::source(poses[i]) = {clip != nullptr && layers.empty() ? Access::identity(*clip) : 0,
                                time};
  }
  queue.finish();
  if (first + poses.size() < characters.size()) prefetch_after(characters, first, poses.size());

  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (is_one_clip(layers_of[i])) {
      Layer sampled = layers_of[i][0];
      sampled.clip = nullptr;
      sampled.pose = &scratch.faded[i];
      blend_over(skeleton, {&sampled, 1}, poses[i], scratch);
    } else if (!layers_of[i].empty()) {
      blend_over(skeleton, layers_of[i], poses[i], scratch);
    }
    const Vec3d& origin = characters[first + i].origin;
    if (origin != Vec3d{}) move_roots(skeleton, origin, poses[i]);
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
