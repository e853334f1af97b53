#pragma once

#include <cassert>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "rigor/runtime/storage.hpp"

namespace rigor {
namespace detail {

/// The frame that a pose was sampled from. An additive layer measures its channels from there.
struct PoseSource {
  std::uintptr_t clip = 0;  ///< Only ever compared, since the clip may be gone. 0 for none.
  float time = 0;
};

}  // namespace detail

/// One local transform for each joint of a skeleton, laid out for SIMD. Start from a copy of
/// `Skeleton::rest_pose()`.
class Pose {
 public:
  /// Every transform is the identity.
  explicit Pose(std::size_t joints = 0,
                std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : blocks_(detail::blocks_for(joints), memory), size_(joints) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] VQVf get(std::size_t joint) const {
    assert(joint < size_);
    return blocks_[joint / detail::block_size].get(joint % detail::block_size);
  }

  /// Requires a unit rotation.
  void set(std::size_t joint, const VQVf& local) {
    assert(joint < size_);
    blocks_[joint / detail::block_size].set(joint % detail::block_size, local);
  }

  /// The same for every joint at once, on SIMD. `locals` has the pose's size.
  void get_all(std::span<VQVf> locals) const;
  void set_all(std::span<const VQVf> locals);

 private:
  friend detail::Access;
  std::pmr::vector<detail::Block<VQVf>> blocks_;
  std::size_t size_;
  detail::PoseSource source_;
};

}  // namespace rigor
