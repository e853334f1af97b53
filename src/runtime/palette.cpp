#include <algorithm>
#include <tuple>

#include "runtime/skin_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/palette.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// Palette entries from `first` up to `end`, from the world matrices that `walk` left behind.
template <bool Mixed, class Entry>
HWY_INLINE void write_entries(const SkinData& skin, const WorkspaceData& scratch, std::size_t first,
                              std::size_t end, Entry* to) {
  const std::uint32_t* const joints = skin.joints.data();
  const Float3x4* const inverse_binds = skin.inverse_binds.data();
  const Line* const frames = scratch.frames.data();
  const Scales* const scales = scratch.scales.data();
  for (std::size_t entry = first; entry < end; ++entry) {
    const Rows frame = load(frames[joints[entry]]);
    const Rows world = Mixed ? apply_scale(frame, scales[joints[entry]]) : frame;
    store(concatenate(load_child(inverse_binds[entry].rows[0].data(), 4), world), *to++);
  }
}

/// `from_rotation_matrix` in math/quat.hpp, for axes of any length.
HWY_INLINE V4 rotation_of(const M3& axes) {
  const M3 m{normalize(axes.x), normalize(axes.y), normalize(axes.z)};
  const V3 sum{m.y.z + m.z.y, m.z.x + m.x.z, m.x.y + m.y.x};
  const V3 difference{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
  const V one = all(1);
  const V4 by_x{one + m.x.x - m.y.y - m.z.z, sum.z, sum.y, difference.x};
  const V4 by_y{sum.z, one - m.x.x + m.y.y - m.z.z, sum.x, difference.y};
  const V4 by_z{sum.y, sum.x, one - m.x.x - m.y.y + m.z.z, difference.z};
  const V4 by_w = quat(difference, one + m.x.x + m.y.y + m.z.z);
  return normalize(select(m.z.z < all(0), select(m.x.x > m.y.y, by_x, by_y),
                          select(m.x.x + m.y.y < all(0), by_z, by_w)));
}

/// Returns the furthest that an axis moved in becoming rigid.
template <bool Mixed>
HWY_INLINE float write_dual_quats(const SkinData& skin, const WorkspaceData& scratch,
                                  DualQuatf* to) {
  V worst = all(0);
  for (std::size_t first = 0; first < skin.joints.size(); first += lanes) {
    const std::size_t last = std::min(lanes, skin.joints.size() - first) - 1;
    Line matrices[lanes];
    write_entries<Mixed>(skin, scratch, first, first + last + 1, matrices);
    // Lanes past the end repeat the last entry.
    const Matrix m =
        gather_rows([&](std::size_t lane) { return matrices[std::min(lane, last)].values.data(); });
    const V4 real = rotation_of(m.axes);
    const V4 dual = mul(real, quat(m.origin * all(0.5F), all(0)));
    store_quads(real, [&](std::size_t lane) { return &to[first + std::min(lane, last)].real.x; });
    store_quads(dual, [&](std::size_t lane) { return &to[first + std::min(lane, last)].dual.x; });

    const M3 rigid = rotation_rows(real);
    for (const V3& miss : {rigid.x - m.axes.x, rigid.y - m.axes.y, rigid.z - m.axes.z}) {
      worst = hn::Max(worst, dot(miss, miss));
    }
  }
  return std::sqrt(hn::GetLane(hn::MaxOfLanes(d, worst)));
}

template <bool Mixed>
HWY_NOINLINE HWY_FLATTEN void fill_frames(const SkeletonData& skeleton, const Pose& local,
                                          WorkspaceData& scratch) {
  walk<Mixed>(skeleton, local, scratch, [](std::size_t /*joint*/, const Rows& /*world*/) {});
}

template <bool Mixed, class Entry>
HWY_FLATTEN float write_palette(const SkeletonData& skeleton, const SkinData& skin,
                                const Pose& local, Entry* palette, WorkspaceData& scratch) {
  fill_frames<Mixed>(skeleton, local, scratch);
  if constexpr (std::same_as<Entry, DualQuatf>) {
    return write_dual_quats<Mixed>(skin, scratch, palette);
  } else {
    write_entries<Mixed>(skin, scratch, 0, skin.joints.size(), palette);
    return 0;
  }
}

/// Highway dispatches on functions, not on templates, so this one hands out a template's instances.
auto palette_kernels(bool mixed) {
  return std::make_tuple(mixed ? write_palette<true, Float3x4> : write_palette<false, Float3x4>,
                         mixed ? write_palette<true, Float4x4> : write_palette<false, Float4x4>,
                         mixed ? write_palette<true, DualQuatf> : write_palette<false, DualQuatf>);
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor {
namespace detail {
namespace {

HWY_EXPORT(palette_kernels);

template <class Entry>
float palette_of(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                 std::span<Entry> palette, Workspace& workspace) {
  assert(Access::data(skin).skeleton_size == skeleton.size() && local.size() == skeleton.size());
  assert(palette.size() == skin.size());
  using Kernel = float(const SkeletonData&, const SkinData&, const Pose&, Entry*, WorkspaceData&);
  const SkeletonData& data = Access::data(skeleton);
  Kernel* const kernel =
      std::get<Kernel*>(HWY_DYNAMIC_DISPATCH(palette_kernels)(!data.all_classic));
  return kernel(data, Access::data(skin), local, palette.data(), scratch_for(skeleton, workspace));
}

template <class Entry>
float palettes_of(const Skeleton& skeleton, const Skin& skin, std::span<const Character> characters,
                  std::span<Entry> palettes, Workspace& workspace) {
  const std::size_t entries = skin.size();
  assert(palettes.size() == characters.size() * entries);
  Pose& pose = scratch_for(skeleton, workspace).pose;
  float worst = 0;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    sample(skeleton, characters[i], pose, workspace);
    const std::span<Entry> palette = palettes.subspan(i * entries, entries);
    worst = std::max(worst, palette_of(skeleton, skin, pose, palette, workspace));
  }
  return worst;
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
  detail::palette_of(skeleton, skin, local, palette, workspace);
}

void make_palette(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                  std::span<Float4x4> palette, Workspace& workspace) {
  detail::palette_of(skeleton, skin, local, palette, workspace);
}

float make_palette(const Skeleton& skeleton, const Skin& skin, const Pose& local,
                   std::span<DualQuatf> palette, Workspace& workspace) {
  return detail::palette_of(skeleton, skin, local, palette, workspace);
}

}  // namespace rigor
#endif
