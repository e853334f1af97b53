/// How coarsely the numbers of a document may be stored. `edit::choose_precision` works it out, and
/// `to_glb` compresses by it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace rigor::doc {

struct MeshPrecision {
  double position = 0;             ///< The widest step between stored values, in the mesh's space.
  std::uint32_t weight_bits = 16;  ///< 8 or 16.
};

/// A step of 0 keeps every digit, and so does a mesh or a node that is past the end of its list.
struct Precision {
  std::vector<MeshPrecision> meshes{};
  /// For each node, how far its keys may be off, by `Part`: an angle in radians, a length in its
  /// parent's space, and a share of its scale.
  std::vector<std::array<double, 3>> nodes{};
  double morph_weight = 0;  ///< The widest step between the stored values of a key.
  double uv = 0;            ///< The widest step, as a share of a texture.
  double direction = 0;     ///< Radians that a normal or a tangent may turn.
};

}  // namespace rigor::doc
