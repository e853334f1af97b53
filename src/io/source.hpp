#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// What a reader keeps of a file so that it can be written out again.
struct Source {
  virtual ~Source() = default;

  /// `asset` as a glTF asset: Y up, in metres, backed by a glTF document. Its nodes keep their
  /// names, indices and rules, and more may follow them. Its warnings add what was not carried.
  [[nodiscard]] virtual Asset as_gltf(const Asset& asset) const = 0;
};

}  // namespace rigor::detail
