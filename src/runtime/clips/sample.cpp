#include <algorithm>

#include "clips/clip_data.hpp"
#include "retarget/retargeter_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clips/sample.cpp"
#include <hwy/foreach_target.h>

#include "clips/exact-inl.hpp"
#include "clips/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void sample_groups(const ClipData& clip, float time, Block<VQVf>* pose,
                               SampleTree added) {
  if (clip.header.drives_everything == 0) {
    const Pose& rest = Access::data(clip.skeleton).rest;
    for (std::size_t joint = 0, end = rest.size(); joint < end; joint += lanes)
      store(load_joints(rest, joint), pose[joint / block_size], joint % block_size);
  }
  sample_exact_groups(clip, time, pose);
  if (clip.header.packed.count > 0) sample_packed_groups(clip, time, added, pose);
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(sample_groups);

void sample_clip(const ClipData& clip, float time, Pose& pose, SampleTree added) {
  HWY_DYNAMIC_DISPATCH(sample_groups)(clip, time, Access::blocks(pose), added);
}

void sample_blocks(const ClipData& clip, float time, Block<VQVf>* pose) {
  if (clip.links.binding) return sample_bound(*clip.links.binding, time, pose);
  HWY_DYNAMIC_DISPATCH(sample_groups)(clip, time, pose, {});
}

void sample_clip(const ClipData& clip, float time, Pose& pose) {
  sample_blocks(clip, time, Access::blocks(pose));
}

void prefetch_clip(const ClipData& clip, float time) {
  if (clip.links.binding) return prefetch_clip(Access::data(clip.links.binding->source), time);
  const ClipHeader& header = clip.header;
  if (header.packed.count == 0) return;
  const auto prefetch_bytes = [](const void* first, std::size_t count) {
    constexpr std::size_t most_bytes = 2048;  // Past this the CPU follows by itself.
    for (std::size_t i = 0; i < std::min(count, most_bytes); i += sizeof(Line))
      hwy::Prefetch(static_cast<const char*>(first) + i);
  };
  const std::size_t small_tables = clip.pose_words() - header.ranges.first_word;
  prefetch_bytes(clip.words + header.ranges.first_word, small_tables * sizeof(std::uint32_t));
  prefetch_bytes(clip.words, header.key_index.first_word * sizeof(std::uint32_t));
  const std::uint32_t sample = header.grid.sample_before(time);
  const auto [before, after] = rows_from(clip, sample);
  prefetch_bytes(before.ends, segment_header_bytes(header.ranges.count));
  prefetch_bytes(before.codes, 2 * static_cast<std::size_t>(after.codes - before.codes));
  const SampleTree added = added_after(clip, sample);
  prefetch_bytes(added.data(), added.size_bytes());
}

}  // namespace rigor::detail

void rigor::sample(const Clip& clip, float time, Pose& pose) {
  using namespace detail;
  RIGOR_REQUIRE(pose.size() == Access::data(clip).skeleton.size() &&
                "a clip plays on the skeleton that it was built for");
  const FlushSubnormals flush;
  sample_clip(Access::data(clip), time, pose);
  Access::source(pose) = {Access::identity(clip), time};
}
#endif
