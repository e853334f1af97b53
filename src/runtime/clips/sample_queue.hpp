/// Sampling several clips together, which takes less time than one after another.
#pragma once

#include "clips/clip_data.hpp"

namespace rigor::detail {

/// One clip to sample. It is not a bound one.
struct SampleJob {
  const ClipData* clip;
  float time;
  Block<VQVf>* pose;
  const SampleTree* added;  ///< If it is set, it stands for the clip's own samples around `time`.
};

/// `sample_blocks` for each of at most `SampleQueue::capacity` jobs.
void sample_jobs(std::span<const SampleJob> jobs);

class SampleQueue {
 public:
  static constexpr std::size_t capacity = 4;

  /// `sample_clip`, by the time that `finish` returns.
  void add(const ClipData& clip, float time, Pose& pose) {
    if (clip.links.binding) return sample_clip(clip, time, pose);
    jobs_[count_++] = {&clip, time, Access::blocks(pose), nullptr};
    if (count_ == capacity) finish();
  }

  void finish() {
    if (count_ > 0) sample_jobs({jobs_.data(), std::exchange(count_, 0)});
  }

 private:
  std::array<SampleJob, capacity> jobs_;
  std::size_t count_ = 0;
};

}  // namespace rigor::detail
