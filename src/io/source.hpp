#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// What a reader keeps of a file so that it can be written out again.
struct Source {
  virtual ~Source() = default;

  /// `asset` as a glTF asset: Y up, in metres, backed by a glTF document. Its nodes keep their
  /// names, indices and rules, and more may follow them. Its warnings add what was not carried.
  [[nodiscard]] virtual Asset as_gltf(const Asset& asset) const = 0;

  /// Each node's rest rotation before it was normalised. Empty if the format stores angles.
  std::vector<Quatf> written_rotations;
};

}  // namespace rigor::detail
