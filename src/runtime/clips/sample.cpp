#include <algorithm>

#include "clips/sample_queue.hpp"
#include "retarget/retargeter_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clips/sample.cpp"
#include <hwy/foreach_target.h>

#include "clips/exact-inl.hpp"
#include "clips/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE void copy_rest_pose(const ClipData& clip, Block<VQVf>* pose) {
  const Pose& rest = Access::data(clip.skeleton).rest;
  const Block<VQVf>* const from = Access::blocks(rest);
  for (std::size_t joint = 0, end = rest.size(); joint < end; joint += lanes) {
    const std::size_t block = joint / block_size;
    store(load(from[block], joint % block_size), pose[block], joint % block_size);
  }
}

/// Each stage is a long chain of steps that wait for each other. So all the clips go through one
/// before any starts the next, and the CPU works on them side by side.
HWY_FLATTEN void sample_groups(std::span<const SampleJob> jobs) {
  ChannelWindow windows[SampleQueue::capacity];
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].clip->header.packed.count > 0)
      windows[i].open(*jobs[i].clip, jobs[i].time, jobs[i].added);
  }
  for (const SampleJob& job : jobs) {
    if (job.clip->header.drives_everything == 0) copy_rest_pose(*job.clip, job.pose);
    sample_exact_groups(*job.clip, job.time, job.pose);
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const ClipData& clip = *jobs[i].clip;
    if (clip.header.packed.count > 0)
      sample_packed_groups(clip[clip.header.packed], windows[i], jobs[i].pose);
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(sample_groups);

void sample_jobs(std::span<const SampleJob> jobs) { HWY_DYNAMIC_DISPATCH(sample_groups)(jobs); }

void sample_blocks(const ClipData& clip, float time, Block<VQVf>* pose) {
  const SampleJob job{&clip, time, pose, nullptr};
  (clip.links.binding ? sample_bound_jobs : sample_jobs)({&job, 1});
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
