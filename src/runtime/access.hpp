#pragma once

#include "rigor/runtime/storage.hpp"

namespace rigor::detail {

struct Access {
  /// What lies behind a `Skeleton`, `Clip`, `Skin` or `Workspace`.
  template <class Handle>
  static auto& data(const Handle& handle) {
    return *handle.data_;
  }

  /// The blocks of a `Pose` or a `Crowd`.
  template <class Container>
  static auto* blocks(Container& container) {
    return container.blocks_.data();
  }
};

}  // namespace rigor::detail
