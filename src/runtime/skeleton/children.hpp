#pragma once

#include <numeric>

#include "layout.hpp"
#include "rigor/runtime/skeleton.hpp"

namespace rigor::detail {

/// Each joint's children, in one array. The roots are the children of the index past the joints.
class Children {
 public:
  Children(std::span<const Joint> joints, Memory memory)
      : children_(joints.size(), memory), starts_(std::size_t{top()} + 3, memory) {
    for (const Joint& joint : joints) ++starts_[parent_index(joint) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t i = 0; i < joints.size(); ++i) {
      children_[starts_[parent_index(joints[i]) + 1]++] = i;
    }
  }

  [[nodiscard]] std::uint32_t top() const { return static_cast<std::uint32_t>(children_.size()); }

  [[nodiscard]] std::uint32_t parent_index(const Joint& joint) const {
    return joint.parent == no_parent ? top() : static_cast<std::uint32_t>(joint.parent);
  }

  [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t parent) const {
    return std::span(children_).subspan(starts_[parent], starts_[parent + 1] - starts_[parent]);
  }

  [[nodiscard]] Memory memory() const { return children_.get_allocator().resource(); }

  /// Fills `order`, but for the joints that no root leads to.
  void depth_first(std::pmr::vector<std::uint32_t>& order) const {
    // The joints that wait for their turn are a stack, at the far end of the same array.
    order.resize(top());
    std::size_t done = 0;
    std::size_t pending = top();
    for (std::uint32_t parent = top();; parent = order[done++] = order[pending++]) {
      const std::span<const std::uint32_t> family = of(parent);
      for (auto child = family.rbegin(); child != family.rend(); ++child) order[--pending] = *child;
      if (pending == top()) break;
    }
    order.resize(done);
  }

 private:
  std::pmr::vector<std::uint32_t> children_;
  std::pmr::vector<std::uint32_t> starts_;
};

}  // namespace rigor::detail
