/// Sampling several clips together, which takes less time than one after another.
#pragma once

#include "clips/sparse_pose.hpp"

namespace rigor::detail {

/// One clip to sample.
struct SampleJob {
  const ClipData* clip;
  float time;
  Block<VQVf>* pose;
  const SampleTree* added;  ///< If it is set, it stands for the clip's own samples around `time`.
  /// If it is set, it is all of `pose`, and sampling may make it sparse instead of copying the
  /// rest.
  SparsePose* sparse;
};

/// Whether two jobs do the same work but for their times.
inline bool go_together(const SampleJob& a, const SampleJob& b) {
  return a.clip == b.clip && (a.sparse == nullptr) == (b.sparse == nullptr);
}

/// `sample_blocks` for each of at most `SampleQueue::capacity` jobs, of which none is of a bound
/// clip; and the same where all are.
void sample_jobs(std::span<const SampleJob> jobs);
void sample_bound_jobs(std::span<const SampleJob> jobs);

class SampleQueue {
 public:
  static constexpr std::size_t capacity = 8;

  /// `sample_blocks`, by the time that `finish` returns.
  void add(const ClipData& clip, float time, Block<VQVf>* pose, SparsePose* sparse = nullptr) {
    const bool is_bound = clip.links.binding != nullptr;
    if (is_bound != are_bound_) finish();
    are_bound_ = is_bound;
    jobs_[count_++] = {&clip, time, pose, nullptr, sparse};
    if (count_ == capacity) finish();
  }

  void add(const ClipData& clip, float time, Pose& pose) { add(clip, time, Access::blocks(pose)); }

  void finish() {
    if (count_ > 0)
      (are_bound_ ? sample_bound_jobs : sample_jobs)({jobs_.data(), std::exchange(count_, 0)});
  }

 private:
  std::array<SampleJob, capacity> jobs_;
  std::size_t count_ = 0;
  bool are_bound_ = false;
};

}  // namespace rigor::detail
