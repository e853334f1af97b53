#include <algorithm>
#include <tuple>

#include "clips/characters.hpp"
#include "walks/palette_job.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walks/palette.cpp"
#include <hwy/foreach_target.h>

#include "simd/walk-inl.hpp"
#include "walks/sinks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// Side by side, a joint's local matrices are a vector for each row, and one for the scales.
template <bool MixedRules>
constexpr std::size_t floats_per_joint = (MixedRules ? 4 : 3) * lanes;

template <class Entry>
HWY_INLINE void put_each(const Rows& matrix, Sink<Entry>& sink, Entry* to, std::size_t /*stride*/) {
  sink.put(matrix, *to);
}

#if HWY_TARGET != HWY_SCALAR

/// Puts each of the matrices that are side by side `stride` entries after the one before.
template <std::size_t Floats, class Entry>
requires(Floats > 12) HWY_INLINE void put_each(const Vectors<Floats>& matrices, Sink<Entry>& sink,
                                               Entry* to, std::size_t stride) {
  if constexpr (std::same_as<Entry, Float3x4>) {
    unrolled<3>([&](auto row) HWY_ATTR {
      const auto address = [&](std::size_t lane) { return to[lane / 4 * stride].rows[row].data(); };
      split_quads(d, matrices.part[row], address, 0);
    });
  } else {
    unrolled<quads_per_vector>(
        [&](auto i) HWY_ATTR { sink.put(rows_in_quad<i>(matrices), to[i * stride]); });
  }
}

/// The local matrices of the characters from `first` on, four joints of each at a time.
template <bool MixedRules>
HWY_INLINE void build_side_by_side(const PaletteJob& job, std::size_t first) {
  const Block<VQVf>* poses[quads_per_vector];
  const Pose* const sampled = job.poses_from(first, quads_per_vector);
  for (std::size_t i = 0; i < quads_per_vector; ++i) poses[i] = Access::blocks(sampled[i]);
  const std::span<const Block<Mat3f>> shears = job.skeleton.shears;
  auto* to = reinterpret_cast<float*>(job.scratch.locals.data());
  for (std::size_t joint = 0, end = job.scratch.joints; joint < end; joint += 4) {
    const std::size_t block = joint / block_size;
    const auto local = load_side_by_side<Parts<V3>>(
        [&](std::size_t i) { return &poses[i][block].values[joint % block_size]; });
    M3 turn = rotation_rows(local.rotation);
    if (HWY_UNLIKELY(!shears.empty())) {
      const auto shear = [&](std::size_t /*i*/) {
        return &shears[block].values[joint % block_size];
      };
      turn = mul(load_side_by_side<M3>(shear), turn);
    }
    for_each_local_row<MixedRules>(local, turn, [&](std::size_t row, const V4& quads) HWY_ATTR {
      store_components(transpose_quads(quads), to + row * lanes, floats_per_joint<MixedRules>);
    });
    to += 4 * floats_per_joint<MixedRules>;
  }
}

#endif

/// Walks `Walks` times `Count` characters from their local matrices to their palettes: each walk
/// has its own registers, with `Count` characters side by side. No world matrix is stored.
template <bool MixedRules, std::size_t Walks, std::size_t Count, class Entry, class Slot>
HWY_INLINE void walk_to_palettes(const PaletteJob& job, Slot* slots, Entry* palettes,
                                 Sink<Entry>& sink) {
  using Matrices = Vectors<12 * Count>;
  const std::size_t entries = job.skin.joints.size();
  const Step* const steps = job.skeleton.deep.steps.data();
  const std::uint32_t* repeats = job.skin.repeats.data();
  const auto* const locals = reinterpret_cast<const float*>(job.scratch.locals.data());
  const std::size_t floats_per_walk = blocks_for(job.scratch.joints) * LocalMatrices::floats;
  const auto local_of = [&](const SkinStep& step, std::size_t walk) {
    return locals + (Count == 1 ? step.local + walk * floats_per_walk
                                : steps[step.step].joint * floats_per_joint<MixedRules>);
  };

  RowState<MixedRules, Count> states[Walks]{};
  Matrices matrices[Walks];
  const auto put_at = [&](std::uint32_t entry) HWY_ATTR {
    unrolled<Walks>([&](auto i) HWY_ATTR {
      put_each(matrices[i], sink, palettes + entry + i * Count * entries, entries);
    });
  };
  const auto put = [&](const SkinStep& step) HWY_ATTR {
    put_at(step.entry);
    if (HWY_LIKELY(step.repeats == 0)) return;
    for (const std::uint32_t* const end = repeats + step.repeats; repeats != end; ++repeats)
      put_at(*repeats);
  };
  std::size_t prefetched = Walks * Count * entries * sizeof(Entry);  // For the next characters.
  for (const SkinStep& step : std::span(job.skin.steps)) {
    for (std::size_t i = 0; i < Walks * Count * sizeof(Entry); i += sizeof(Line))
      prefetch(palettes, prefetched + i);
    prefetched += Walks * Count * sizeof(Entry);
    const ChildRows inverse_bind = load_child<12 * Count>(step.inverse_bind);
    if (!MixedRules && HWY_LIKELY(step.is_entry_then_child)) {
      unrolled<Walks>([&](auto i) HWY_ATTR {
        concatenate_both(states[i].load_local(local_of(step, i)), inverse_bind, states[i].frame,
                         states[i].frame, matrices[i]);
      });
      put(step);
    } else {
      if (step.entry != Step::none) {
        unrolled<Walks>(
            [&](auto i) HWY_ATTR { matrices[i] = concatenate(inverse_bind, states[i].world()); });
        put(step);
      }
      if (step.step == Step::none) continue;
      if (step.restore != SkinStep::no_slot) {
        unrolled<Walks>([&](auto i) HWY_ATTR {
          states[i].restore(slots[step.restore * Walks + (step.restore == 0 ? 0 : i)]);
        });
      }
      const ScaleRule rule = MixedRules ? steps[step.step].rule : ScaleRule::classic;
      unrolled<Walks>([&](auto i) HWY_ATTR { states[i].descend(local_of(step, i), rule); });
    }
    if (HWY_UNLIKELY(step.save != SkinStep::no_slot))
      unrolled<Walks>([&](auto i) HWY_ATTR { states[i].save(slots[step.save * Walks + i]); });
  }
}

/// The palettes of `Walks` characters from `first` on, each with its matrix across the lanes.
template <bool MixedRules, std::size_t Walks, class Entry>
HWY_INLINE void write_apart(const PaletteJob& job, std::size_t first, Entry* palettes,
                            Sink<Entry>& sink) {
  WorkspaceData& scratch = job.scratch;
  const Pose* const poses = job.poses_from(first, Walks);
  for (std::size_t i = 0; i < Walks; ++i) {
    build_locals<MixedRules>(job.skeleton, poses[i],
                             scratch.locals.data() + i * blocks_for(scratch.joints), 0,
                             scratch.joints);
  }
  walk_to_palettes<MixedRules, Walks, 1>(job, scratch.deep_slots.data(),
                                         palettes + first * job.skin.joints.size(), sink);
}

/// A product waits for its parent's, so several characters go down the hierarchy together. Where a
/// matrix fits one vector, each has its own. Where it takes a vector and a half, two go side by
/// side.
template <bool MixedRules, class Entry>
HWY_FLATTEN float write_all(const PaletteJob& job, Entry* palettes) {
  Sink<Entry> sink;
  std::size_t first = 0;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (quads_per_vector > 1) {
    const std::size_t end = job.scratch.joints <= most_joints_together ? job.count : 0;
    for (; first + quads_per_vector <= end; first += quads_per_vector) {
      if constexpr (vectors_for(12) == 1) {
        write_apart<MixedRules, quads_per_vector>(job, first, palettes, sink);
      } else {
        build_side_by_side<MixedRules>(job, first);
        walk_to_palettes<MixedRules, 1, quads_per_vector>(
            job, job.scratch.side_by_side_slots.data(), palettes + first * job.skin.joints.size(),
            sink);
      }
    }
  }
#endif
  for (; first < job.count; ++first) write_apart<MixedRules, 1>(job, first, palettes, sink);
  return sink.finish();
}

/// A vector of entries at a time, with one in each lane.
template <class Entry>
HWY_FLATTEN float write_from_world(const SkinData& skin, const Affinef* world, Entry* palette) {
  const std::size_t count = skin.joints.size();
  const std::uint32_t* const joints = skin.joints.data();
  const Affinef* const inverse_binds = skin.inverse_binds.data();
  Sink<Entry> sink;
  Line lines[lanes];
  for (std::size_t first = 0; first < count; first += lanes) {
    const auto entry = [&](std::size_t lane) { return std::min(first + lane, count - 1); };
    const Matrix product =
        mul(gather<Affinef>([&](std::size_t lane) { return inverse_binds + entry(lane); }),
            gather<Affinef>([&](std::size_t lane) { return world + joints[entry(lane)]; }));
    if constexpr (std::same_as<Entry, Float3x4>) {
      scatter_rows(product, [&](std::size_t lane) { return palette[entry(lane)].rows[0].data(); });
    } else {
      scatter_rows(product, [&](std::size_t lane) { return lines[lane].values.data(); });
      for (std::size_t i = first; i <= entry(lanes - 1); ++i)
        sink.put(load(lines[i - first]), palette[i]);
    }
  }
  return sink.finish();
}

/// Highway dispatches on functions, not on templates, so this one hands out a template's instances.
auto palette_kernels(bool mixed) {
  return std::make_tuple(mixed ? write_all<true, Float3x4> : write_all<false, Float3x4>,
                         mixed ? write_all<true, Float4x4> : write_all<false, Float4x4>,
                         mixed ? write_all<true, DualQuatf> : write_all<false, DualQuatf>,
                         write_from_world<Float3x4>, write_from_world<Float4x4>,
                         write_from_world<DualQuatf>);
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor {
namespace detail {
namespace {

HWY_EXPORT(palette_kernels);

template <class Entry, class PosesFrom>
float fill(const Skeleton& skeleton, const Skin& skin, std::size_t count,
           const PosesFrom& poses_from, std::span<Entry> palettes, Workspace& workspace) {
  RIGOR_REQUIRE(fits(skin, skeleton) &&
                "a skin fits the skeleton that it was built for, or one with its parents");
  RIGOR_REQUIRE(palettes.size() == count * skin.size());
  const FlushSubnormals flush;
  // A std::function never allocates for a reference.
  const PaletteJob job{Access::data(skeleton), Access::data(skin), scratch_for(skeleton, workspace),
                       count, std::cref(poses_from)};
  using Kernel = float(const PaletteJob&, Entry*);
  return std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(palette_kernels)(!job.skeleton.all_classic))(
      job, palettes.data());
}

template <class Entry>
float palettes_of(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                  std::span<Entry> palettes, Workspace& workspace) {
  for (const Pose& pose : locals) RIGOR_REQUIRE(pose.size() == skeleton.size());
  const auto poses_from = [&](std::size_t first, std::size_t /*count*/) { return &locals[first]; };
  return fill(skeleton, skin, locals.size(), poses_from, palettes, workspace);
}

template <class Entry>
float palette_of(const Skin& skin, std::span<const Affinef> world, std::span<Entry> palette) {
  RIGOR_REQUIRE(world.size() == Access::data(skin).skeleton_size && palette.size() == skin.size());
  const FlushSubnormals flush;
  using Kernel = float(const SkinData&, const Affinef*, Entry*);
  return std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(palette_kernels)(false))(
      Access::data(skin), world.data(), palette.data());
}

template <class Entry>
float palettes_of(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
                  std::span<Entry> palettes, Workspace& workspace) {
  WorkspaceData& scratch = scratch_for(skeleton, workspace);
  const auto poses_from = [&](std::size_t first, std::size_t count) {
    sample_in_turn(Access::data(skeleton), characters, first, std::span(scratch.poses).first(count),
                   scratch);
    return scratch.poses.data();
  };
  return fill(skeleton, skin, characters.size(), poses_from, palettes, workspace);
}

}  // namespace
}  // namespace detail

void animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
             std::span<Float3x4> palettes, Workspace& workspace) {
  detail::palettes_of(skeleton, skin, characters, palettes, workspace);
}

void animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
             std::span<Float4x4> palettes, Workspace& workspace) {
  detail::palettes_of(skeleton, skin, characters, palettes, workspace);
}

float animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
              std::span<DualQuatf> palettes, Workspace& workspace) {
  return detail::palettes_of(skeleton, skin, characters, palettes, workspace);
}

void make_palette(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                  std::span<Float3x4> palette, Workspace& workspace) {
  make_palettes(skeleton, skin, {&local, 1}, palette, workspace);
}

void make_palette(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                  std::span<Float4x4> palette, Workspace& workspace) {
  make_palettes(skeleton, skin, {&local, 1}, palette, workspace);
}

float make_palette(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                   std::span<DualQuatf> palette, Workspace& workspace) {
  return make_palettes(skeleton, skin, {&local, 1}, palette, workspace);
}

void make_palettes(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                   std::span<Float3x4> palettes, Workspace& workspace) {
  detail::palettes_of(skeleton, skin, locals, palettes, workspace);
}

void make_palettes(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                   std::span<Float4x4> palettes, Workspace& workspace) {
  detail::palettes_of(skeleton, skin, locals, palettes, workspace);
}

float make_palettes(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                    std::span<DualQuatf> palettes, Workspace& workspace) {
  return detail::palettes_of(skeleton, skin, locals, palettes, workspace);
}

void make_palette(const Skin& skin, std::span<const Affinef> world, std::span<Float3x4> palette) {
  detail::palette_of(skin, world, palette);
}

void make_palette(const Skin& skin, std::span<const Affinef> world, std::span<Float4x4> palette) {
  detail::palette_of(skin, world, palette);
}

float make_palette(const Skin& skin, std::span<const Affinef> world, std::span<DualQuatf> palette) {
  return detail::palette_of(skin, world, palette);
}

}  // namespace rigor
#endif
