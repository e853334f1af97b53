/// Which joint of a file of clips drives which joint of a model, and that as a text file.
#pragma once

#include <span>
#include <string_view>

#include "rigor/document.hpp"

namespace rigor::edit {

struct MappedJoint {
  std::uint32_t joint = 0;   ///< A node of the model.
  std::uint32_t source = 0;  ///< The node of the clips' file that drives it.
  /// One of `humanoid_roles()`, or empty. Limbs that have roles point where the source's do,
  /// whatever the two rest poses. A pair without one turns as its source turns.
  std::string role{};

  bool operator==(const MappedJoint&) const = default;
};

/// How the joints of one skeleton were found.
enum class FoundBy : std::uint8_t {
  names,
  vrm,    ///< The file's own humanoid map.
  shape,  ///< The branches and proportions of the tree.
  map     ///< The user's map.
};

[[nodiscard]] constexpr std::string_view to_string(FoundBy found_by) {
  constexpr std::array names{"names", "vrm", "shape", "map"};
  return names[static_cast<std::size_t>(found_by)];
}

/// A joint of the model is in it at most once. One that is left out keeps its rest pose under its
/// parent, but for those of the spine and neck, which share the bend, and twist joints.
struct JointMap {
  std::vector<MappedJoint> joints{};
  FoundBy model_found_by = FoundBy::map;
  FoundBy source_found_by = FoundBy::map;

  bool operator==(const JointMap&) const = default;
};

/// The roles, named as VRM names its bones: `hips`, `leftUpperArm`, `rightIndexDistal`. `chest` is
/// the joint that the arms hang from. `spine` and `neck` are the first joints that share a bend.
[[nodiscard]] std::span<const std::string> humanoid_roles();

/// The map that `merge_clips` uses. Refuses skeletons that have nothing in common.
Result<JointMap> map_joints(const Document& model, const Document& source);

/// The map as text for a person to edit: a role or `-`, the model's joint and the source's on each
/// line. Comments list the joints that are left over, so an empty map gives a form to fill in.
/// With a `section`, such as the name of the clips' file, the texts of several maps can be joined.
[[nodiscard]] std::string write_joint_map(const JointMap& map, const Document& model,
                                          const Document& source, std::string_view section = {});

/// Reads that text: the lines of `section` if it has them, and otherwise those before any section.
/// The map is empty if there are none. An error names the line, and the nearest real name.
Result<JointMap> read_joint_map(std::string_view text, const Document& model,
                                const Document& source, std::string_view section = {});

}  // namespace rigor::edit
