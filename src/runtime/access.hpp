#pragma once

#include <cstdint>
#include <utility>

#include "rigor/runtime/storage.hpp"

namespace rigor::detail {

struct Access {
  /// What lies behind a `Skeleton`, `Clip`, `Skin` or `Workspace`.
  template <class Handle>
  static auto& data(const Handle& handle) {
    return *handle.data_;
  }

  /// A `Skeleton`, `Clip` or `Skin` in front of `data`.
  template <class Handle, class Pointer>
  static Handle handle(Pointer data) {
    return Handle(std::move(data));
  }

  /// A number that a `Clip` shares with its copies alone.
  template <class Handle>
  static std::uintptr_t identity(const Handle& handle) {
    return reinterpret_cast<std::uintptr_t>(handle.data_.get());
  }

  template <class SampledPose>
  static auto& source(SampledPose& pose) {
    return pose.source_;
  }

  /// The blocks of a `Pose` or a `Crowd`.
  template <class Container>
  static auto* blocks(Container& container) {
    return container.blocks_.data();
  }
};

}  // namespace rigor::detail
