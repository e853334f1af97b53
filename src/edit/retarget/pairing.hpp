/// Pairing the joints of two skeletons, and telling how alike the two are.
#pragma once

#include "retarget/humanoid.hpp"
#include "rigor/edit/retarget.hpp"

namespace rigor::edit::retargeting {

/// From one paired joint of the model to the next below it.
struct Bone {
  std::uint32_t upper = 0;
  std::uint32_t lower = 0;
};

/// A map, laid out for looking things up. The figures must outlive it.
struct Pairing {
  /// The map's indices are in range.
  Pairing(const Figure& of_model, const Figure& of_source, const JointMap& map);

  [[nodiscard]] Vec3d source_line(const Stance& stance, const Bone& bone) const {
    return line_in(stance, *sources[bone.upper], *sources[bone.lower]);
  }

  const Figure& model;
  const Figure& source;
  std::vector<doc::Index> sources;  ///< For each node of the model.
  std::vector<doc::Index> uppers;   ///< For each, the nearest node above it that has a source.
  /// Those that both files have. A root on the ground has no bone to the hips, and nor has a joint
  /// that the clips move about.
  std::vector<Bone> bones;
  /// The roles in the model and in the source, if the map has any and both are humanoids.
  std::optional<std::array<Humanoid, 2>> roles;
  Kinship kinship = Kinship::own_skeleton;
  double unit = 1;  ///< On the model's own skeleton, its lengths over the source's.
};

/// For each node of the model, the source's of the same name.
[[nodiscard]] std::vector<doc::Index> namesakes(const Document& model, const Document& source);

[[nodiscard]] Result<JointMap> find_map(const Figure& model, const Figure& source);

/// Refuses a map with a joint or a role that does not exist, or that is there twice.
[[nodiscard]] std::optional<Error> check_map(const JointMap& map, const Document& model,
                                             const Document& source);

}  // namespace rigor::edit::retargeting
