#include <algorithm>

#include "clips/prefetch.hpp"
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

/// What groups are written over: the rest pose, unless they leave none of it.
HWY_INLINE PoseRun start_poses(const ClipData& clip, bool may_be_sparse,
                               std::span<Block<VQVf>* const> poses) {
  if (clip.header.drives_everything == 0) {
    const Pose& rest = Access::data(clip.skeleton).rest;
    if (may_be_sparse && rest.size() <= SparsePose::most_joints)
      return {SparsePose::over(rest, poses[0]), poses};
    const Block<VQVf>* const from = Access::blocks(rest);
    for (std::size_t block = 0, end = blocks_for(rest.size()); block < end; ++block) {
      for (std::size_t lane = 0; lane < block_size; lane += lanes) {
        const Parts<V3> joints = load(from[block], lane);
        for (Block<VQVf>* const pose : poses) store(joints, pose[block], lane);
      }
    }
  }
  return {SparsePose::whole(poses[0]), poses};
}

/// Each stage is a long chain of steps that wait for each other. So all the jobs go through one
/// before any starts the next, and the CPU works on them side by side.
HWY_FLATTEN void sample_groups(std::span<const SampleJob> unsorted) {
  const std::size_t count = unsorted.size();
  const SampleJob* jobs[SampleQueue::capacity];
  for (std::size_t i = 0; i < count; ++i) jobs[i] = &unsorted[i];
  for (std::size_t i = 1; i + 1 < count; ++i) {
    std::size_t next = i;
    while (next < count && jobs[next]->clip != jobs[i - 1]->clip) ++next;
    if (next < count) std::swap(jobs[i], jobs[next]);
  }

  ChannelWindow windows[SampleQueue::capacity];
  Block<VQVf>* blocks[SampleQueue::capacity];
  float times[SampleQueue::capacity];
  for (std::size_t i = 0; i < count; ++i) {
    const SampleJob& job = *jobs[i];
    blocks[i] = job.pose;
    times[i] = job.time;
    if (job.clip->header.packed.count > 0) windows[i].seek(*job.clip, job.time, job.added);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (jobs[i]->clip->header.packed.count > 0) windows[i].open();
  }

  for (std::size_t first = 0, end = 0; first < count; first = end) {
    end = first + 1;
    while (end < count && go_together(*jobs[first], *jobs[end])) ++end;
    const ClipData& clip = *jobs[first]->clip;
    const bool may_be_sparse = jobs[first]->sparse != nullptr;
    PoseRun poses = start_poses(clip, may_be_sparse, {blocks + first, end - first});
    if (clip.header.timelines.count > 0) sample_exact_groups(clip, times + first, poses);
    sample_packed_groups(clip[clip.header.packed], windows + first, poses);
    for (std::size_t i = first; may_be_sparse && i < end; ++i) *jobs[i]->sparse = poses[i - first];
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
  const SampleJob job{&clip, time, pose, nullptr, nullptr};
  (clip.links.binding ? sample_bound_jobs : sample_jobs)({&job, 1});
}

void sample_clip(const ClipData& clip, float time, Pose& pose) {
  sample_blocks(clip, time, Access::blocks(pose));
}

void prefetch_clip(const ClipData& clip, float time) {
  if (clip.links.binding) return prefetch_clip(Access::data(clip.links.binding->source), time);
  const ClipHeader& header = clip.header;
  if (header.packed.count == 0) return;
  const std::size_t small_tables = clip.pose_words() - header.ranges.first_word;
  prefetch_bytes(clip.words + header.ranges.first_word, small_tables * sizeof(std::uint32_t));
  prefetch_bytes(clip.words, header.key_index.first_word * sizeof(std::uint32_t));
  const std::uint32_t sample = header.grid.sample_before(time);
  const auto [before, after] = rows_from(clip, sample);
  prefetch_bytes(before.ends, segment_header_bytes(header.ranges.count));
  const std::size_t row_bytes = clip[header.segments][0].row_bytes;  // The others' are much alike.
  prefetch_bytes(before.codes, 2 * row_bytes + 16);
  if (after.ends != before.ends)
    prefetch_bytes(after.ends, segment_header_bytes(header.ranges.count) + row_bytes);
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
