#pragma once

#include <array>

#include "rigor/document/common.hpp"

namespace rigor::doc {

/// How indices, or else vertices in their order, make shapes. The values are glTF's modes.
enum class Topology : std::uint8_t {
  points,
  lines,
  line_loop,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan
};

/// What one morph target (a blend shape) adds to a primitive at weight 1, before any skin.
struct MorphTarget {
  std::vector<std::uint32_t> vertices{};  ///< Those that it moves, in increasing order.
  /// Offsets, one for each of `vertices`. Any of the three may be empty instead.
  std::vector<Vec3f> positions{};
  std::vector<Vec3f> normals{};
  std::vector<Vec3f> tangents{};

  bool operator==(const MorphTarget&) const = default;
};

/// The vertices of one draw call. Each attribute is empty, or has an element for each position.
struct Primitive {
  /// Empty only in a glTF primitive that could not be decoded, which is written back as it was.
  std::vector<Vec3f> positions{};
  std::vector<Vec3f> normals{};
  /// A unit direction, then 1 or -1: the bitangent is `cross(normal, direction)` times that.
  std::vector<std::array<float, 4>> tangents{};
  std::vector<std::vector<std::array<float, 2>>> uv_sets{};     ///< With v running down the image.
  std::vector<std::vector<std::array<float, 4>>> color_sets{};  ///< Linear RGBA, from 0 to 1.

  /// `joints` and `weights` have this many elements for each vertex, one vertex after another.
  std::uint32_t weights_per_vertex = 0;
  std::vector<std::uint16_t> joints{};  ///< Entries of the skin of the node that draws the mesh.
  std::vector<float> weights{};         ///< As authored. They may not sum to 1; unused ones are 0.

  std::vector<MorphTarget> morph_targets{};  ///< One for each of the mesh's `morphs`.

  Topology topology = Topology::triangles;
  /// Empty takes the vertices in order. A front face runs anticlockwise.
  std::vector<std::uint32_t> indices{};
  Index material{};
  Provenance provenance{};

  bool operator==(const Primitive&) const = default;
};

/// What a mesh's primitives share of one morph target.
struct Morph {
  std::string name{};
  float weight = 0;  ///< Where neither the node nor a clip gives one.

  bool operator==(const Morph&) const = default;
};

struct Mesh {
  std::string name{};
  std::vector<Primitive> primitives{};
  std::vector<Morph> morphs{};
  Provenance provenance{};

  bool operator==(const Mesh&) const = default;
};

struct Skin {
  std::string name{};
  std::vector<std::uint32_t> joints{};  ///< Nodes. At least one.
  /// From the mesh's space to each joint's, in the bind pose. Empty means identities.
  std::vector<Affinef> inverse_binds{};
  Index root{};  ///< A node at or above all the joints, if the file names one: glTF's `skeleton`.
  Provenance provenance{};
  /// How far its vertices blend their joints as dual quaternions instead of matrices, from 0 to 1.
  /// An FBX file may ask for that. glTF and the runtime cannot.
  float dual_quaternion = 0;

  bool operator==(const Skin&) const = default;
};

}  // namespace rigor::doc
