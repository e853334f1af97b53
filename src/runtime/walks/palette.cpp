#include <algorithm>
#include <tuple>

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
HWY_INLINE void build_side_by_side(const PaletteJob& job, const SparsePose* poses,
                                   const RestingBranches& resting) {
  const std::span<const Block<Mat3f>> shears = job.skeleton.shears;
  auto* const locals = reinterpret_cast<float*>(job.scratch.locals.data());
  const float* rows[3][quads_per_vector]{};
  for (std::size_t joint = 0, end = job.scratch.joints; joint < end; joint += 4) {
    const std::size_t block = joint / block_size;
    if (resting.has_block(block)) continue;
    float* const to = locals + joint * floats_per_joint<MixedRules>;
    const auto rows_of = [&](Part part) {
      const auto& of_each = rows[static_cast<std::size_t>(part)];
      return [&](std::size_t i) { return of_each[i] + joint % block_size; };
    };
    if (joint % block_size == 0) {
      for (std::size_t part = 0; part < 3; ++part) {
        for (std::size_t i = 0; i < quads_per_vector; ++i)
          rows[part][i] = poses[i].rows(block, static_cast<Part>(part));
      }
    }
    const Parts<V3> local{load_side_by_side<V4>(rows_of(Part::rotation)),
                          load_side_by_side<V3>(rows_of(Part::translation)),
                          load_side_by_side<V3>(rows_of(Part::scale))};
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
  }
}

#endif

/// Writes the entries of `Walks` times `Count` palettes that lie one after another.
template <std::size_t Walks, std::size_t Count, class Entry>
class EntryWriter {
 public:
  using Matrices = Vectors<12 * Count>;

  HWY_INLINE EntryWriter(const SkinData& skin, Entry* palettes, Sink<Entry>& sink)
      : entries_(skin.joints.size()),
        repeats_(skin.repeats.data()),
        palettes_(palettes),
        ahead_(palettes + Walks * Count * entries_),
        sink_(sink) {}

  /// Takes each `SkinStep` that has an entry, or a `RestingEntry` in its place, in their order.
  template <class AnyStep>
  HWY_INLINE void put(const AnyStep& step, const Matrices (&matrices)[Walks]) {
    const std::size_t repeats = step.repeats;
    put_at(step.entry, matrices);
    if (HWY_LIKELY(repeats == 0)) return;
    for (const std::uint32_t* const end = repeats_ + repeats; repeats_ != end; ++repeats_)
      put_at(*repeats_, matrices);
  }

 private:
  HWY_INLINE void put_at(std::uint32_t entry, const Matrices (&matrices)[Walks]) {
    constexpr std::size_t bytes = Walks * Count * sizeof(Entry);
    for (std::size_t i = 0; i < bytes; i += sizeof(Line)) prefetch_far(ahead_, prefetched_ + i);
    prefetched_ += bytes;
    Entry* const to = palettes_ + entry;
    unrolled<Walks>([&](auto i) HWY_ATTR {
      put_each(matrices[i], sink_, to + i * Count * entries_, entries_);
    });
  }

  std::size_t entries_;
  const std::uint32_t* repeats_;
  Entry* palettes_;
  const Entry* ahead_;  ///< The next characters' palettes.
  std::size_t prefetched_ = 0;
  Sink<Entry>& sink_;
};

/// Walks `Walks` times `Count` characters from their local matrices to their palettes: each walk
/// has its own registers, with `Count` characters side by side. No world matrix is stored.
template <bool MixedRules, std::size_t Walks, std::size_t Count, class Entry, class Slot>
HWY_INLINE void walk_to_palettes(const PaletteJob& job, const RestingBranches& resting, Slot* slots,
                                 Entry* palettes, Sink<Entry>& sink) {
  const Step* const steps = job.skeleton.deep.steps.data();
  const auto* const locals = reinterpret_cast<const float*>(job.scratch.locals.data());
  const std::size_t floats_per_walk = blocks_for(job.scratch.joints) * LocalMatrices::floats;
  const auto local_of = [&](const SkinStep& step, std::size_t walk) {
    return locals + (Count == 1 ? step.local + walk * floats_per_walk
                                : steps[step.step].joint * floats_per_joint<MixedRules>);
  };

  EntryWriter<Walks, Count, Entry> writer(job.skin, palettes, sink);
  RowState<MixedRules, Count> states[Walks]{};
  const auto slot_of = [](auto& slot, std::size_t walk) -> auto& {
    if constexpr (Count == 1) {
      return slot[walk];
    } else {
      return slot;
    }
  };
  const auto restore_parent = [&](const SkinStep& step) HWY_ATTR {
    if (step.restore == SkinStep::no_slot) return;
    const Slot& slot = slots[step.restore];
    unrolled<Walks>([&](auto i) HWY_ATTR { states[i].restore(slot_of(slot, i)); });
  };
  // Writes the entries of the branch that `step` leads to, and of its next siblings while they rest
  // too. Returns the step that has the last of those entries.
  const auto put_resting =
      [&, first_step = job.skin.steps.data(), shortcuts = job.skin.shortcuts.data(),
       entries = job.skin.resting_entries.data()](const SkinStep* step) HWY_ATTR {
        const Shortcut* shortcut = shortcuts + (step - first_step);
        for (;;) {
          const Shortcut taken = *shortcut;
          const RestingEntry* entry = entries + taken.first_entry;
          const RestingEntry* const end = entry + taken.entries;
          do {
            const ChildRows child = load_child<12 * Count>(entry->matrix);
            Vectors<12 * Count> matrices[Walks];
            unrolled<Walks>([&](auto i)
                                HWY_ATTR { matrices[i] = concatenate(child, states[i].frame); });
            writer.put(*entry, matrices);
          } while (++entry != end);
          step += taken.steps;
          shortcut += taken.steps;
          if (!taken.has_next_sibling || !resting.has_step(step->step)) return step;
        }
      };
  for (const SkinStep *step = job.skin.steps.data(), *end = step + job.skin.steps.size();
       step != end; ++step) {
    const ChildRows inverse_bind = load_child<12 * Count>(step->inverse_bind);
    Vectors<12 * Count> matrices[Walks];
    if (!MixedRules && HWY_LIKELY(step->is_entry_then_child && !resting.has_step(step->step))) {
      unrolled<Walks>([&](auto i) HWY_ATTR {
        concatenate_both(states[i].load_local(local_of(*step, i)), inverse_bind, states[i].frame,
                         states[i].frame, matrices[i]);
      });
      writer.put(*step, matrices);
    } else {
      if (step->entry != Step::none) {
        unrolled<Walks>(
            [&](auto i) HWY_ATTR { matrices[i] = concatenate(inverse_bind, states[i].world()); });
        writer.put(*step, matrices);
      }
      restore_parent(*step);
      if constexpr (!MixedRules) {
        while (resting.has_step(step->step)) {
          step = put_resting(step);
          restore_parent(*step);
        }
      }
      if (step->step == Step::none) continue;
      const ScaleRule rule = MixedRules ? steps[step->step].rule : ScaleRule::classic;
      unrolled<Walks>([&](auto i) HWY_ATTR { states[i].descend(local_of(*step, i), rule); });
    }
    if (HWY_UNLIKELY(step->save != SkinStep::no_slot)) {
      Slot& slot = slots[step->save];
      unrolled<Walks>([&](auto i) HWY_ATTR { states[i].save(slot_of(slot, i)); });
    }
  }
}

/// The palettes of `Walks` characters from `first` on, each with its matrix across the lanes.
template <bool MixedRules, std::size_t Walks, class Entry>
HWY_INLINE void write_apart(const PaletteJob& job, std::size_t first, Entry* palettes,
                            Sink<Entry>& sink) {
  WorkspaceData& scratch = job.scratch;
  SparsePose poses[Walks];
  job.get_poses(first, poses);
  RestingBranches room;
  const RestingBranches& resting = job.resting(first, Walks, room);
  for (std::size_t i = 0; i < Walks; ++i) {
    build_locals<MixedRules>(job.skeleton, poses[i],
                             scratch.locals.data() + i * blocks_for(scratch.joints), 0,
                             scratch.joints, resting);
  }
  walk_to_palettes<MixedRules, Walks, 1>(job, resting, scratch.deep_slots.data(),
                                         palettes + first * job.skin.joints.size(), sink);
}

/// The palette of one character, which finds products that need not wait for each other in its own
/// limbs.
template <class Entry>
HWY_INLINE void write_by_strands(const PaletteJob& job, std::size_t character, Entry* palettes,
                                 Sink<Entry>& sink) {
  SparsePose pose;
  job.get_poses(character, {&pose, 1});
  const JointEntry* const entries = job.skin.by_joint.data();
  const std::size_t size = job.skin.joints.size();
  Entry* const palette = palettes + character * size;
  walk_strands<false>(job.skeleton, pose, job.scratch,
                      [&](std::uint32_t joint, const Rows& world) HWY_ATTR {
                        const JointEntry* own = entries + joint;
                        if (HWY_UNLIKELY(own->entry == Step::none)) return;
                        for (;; own = entries + own->next) {
                          Entry& to = palette[own->entry];
                          prefetch_far(&to, size * sizeof(Entry));
                          sink.put(concatenate(load_child(own->inverse_bind), world), to);
                          if (HWY_LIKELY(own->next == 0)) return;
                        }
                      });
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
    const std::size_t end = job.scratch.joints <= most_joints_together ? job.count() : 0;
    for (; first + quads_per_vector <= end; first += quads_per_vector) {
      if constexpr (vectors_for(12) == 1) {
        write_apart<MixedRules, quads_per_vector>(job, first, palettes, sink);
      } else {
        SparsePose poses[quads_per_vector];
        job.get_poses(first, poses);
        RestingBranches room;
        const RestingBranches& resting = job.resting(first, quads_per_vector, room);
        build_side_by_side<MixedRules>(job, poses, resting);
        walk_to_palettes<MixedRules, 1, quads_per_vector>(
            job, resting, job.scratch.side_by_side_slots.data(),
            palettes + first * job.skin.joints.size(), sink);
      }
    }
  }
#endif
  // With narrower vectors, the states of five chains do not fit the registers.
  if constexpr (!MixedRules && vectors_for(12) == 1) {
    for (; first < job.count() && !job.skin.by_joint.empty(); ++first)
      write_by_strands(job, first, palettes, sink);
  }
  for (; first < job.count(); ++first) write_apart<MixedRules, 1>(job, first, palettes, sink);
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

/// One of `locals` and `characters` is empty.
template <class Entry>
float fill(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
           std::span<const Character> characters, std::span<Entry> palettes, Workspace& workspace) {
  RIGOR_REQUIRE(fits(skin, skeleton) &&
                "a skin fits the skeleton that it was built for, or one with its parents");
  const PaletteJob job{Access::data(skeleton), Access::data(skin), scratch_for(skeleton, workspace),
                       locals, characters};
  for (const Pose& pose : locals) RIGOR_REQUIRE(pose.size() == job.scratch.joints);
  RIGOR_REQUIRE(palettes.size() == job.count() * job.skin.joints.size());
  const FlushSubnormals flush;
  using Kernel = float(const PaletteJob&, Entry*);
  return std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(palette_kernels)(!job.skeleton.all_classic))(
      job, palettes.data());
}

template <class Entry>
float palette_of(const Skin& skin, std::span<const Affinef> world, std::span<Entry> palette) {
  RIGOR_REQUIRE(world.size() == Access::data(skin).skeleton_size && palette.size() == skin.size());
  const FlushSubnormals flush;
  using Kernel = float(const SkinData&, const Affinef*, Entry*);
  return std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(palette_kernels)(false))(
      Access::data(skin), world.data(), palette.data());
}

}  // namespace
}  // namespace detail

void animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
             std::span<Float3x4> palettes, Workspace& workspace) {
  detail::fill(skeleton, skin, {}, characters, palettes, workspace);
}

void animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
             std::span<Float4x4> palettes, Workspace& workspace) {
  detail::fill(skeleton, skin, {}, characters, palettes, workspace);
}

float animate(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
              std::span<DualQuatf> palettes, Workspace& workspace) {
  return detail::fill(skeleton, skin, {}, characters, palettes, workspace);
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
  detail::fill(skeleton, skin, locals, {}, palettes, workspace);
}

void make_palettes(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                   std::span<Float4x4> palettes, Workspace& workspace) {
  detail::fill(skeleton, skin, locals, {}, palettes, workspace);
}

float make_palettes(const Skeleton& skeleton, const Skin& skin, std::span<const Pose> locals,
                    std::span<DualQuatf> palettes, Workspace& workspace) {
  return detail::fill(skeleton, skin, locals, {}, palettes, workspace);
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
