/// Which joints of a skeleton have which roles in a human body.
#pragma once

#include "retarget/figure.hpp"
#include "rigor/edit/joint_map.hpp"

namespace rigor::edit::retargeting {

/// An upper arm, a forearm and a hand, or a thigh, a shin and a foot.
struct Limb {
  doc::Index upper{};
  doc::Index lower{};
  doc::Index end{};
};

using Finger = std::array<doc::Index, 3>;

struct Side {
  doc::Index eye{};
  doc::Index shoulder{};
  Limb arm{};
  Limb leg{};
  doc::Index toes{};
  std::array<Finger, 5> fingers{};  ///< From the thumb to the little finger.
};

struct Humanoid {
  doc::Index hips{};
  doc::Index spine{};
  doc::Index chest{};
  doc::Index neck{};
  doc::Index head{};
  doc::Index jaw{};
  std::array<Side, 2> sides{};  ///< Left, then right.
  FoundBy found_by = FoundBy::names;

  /// Every member that holds a joint, in the order of `humanoid_roles`.
  [[nodiscard]] std::vector<doc::Index*> slots();
  [[nodiscard]] std::vector<doc::Index> joints() const;
  /// The member for a role, or null if there is no such role.
  [[nodiscard]] doc::Index* slot(std::string_view role);

  /// Whether it has the two long bones of all four limbs.
  [[nodiscard]] bool has_limbs() const;
  /// The joint that the arms and the head hang from.
  [[nodiscard]] std::uint32_t top() const { return chest.value_or(*hips); }
};

/// The roles that the joints' names give, unchecked, and without the trunk but for its ends.
[[nodiscard]] Humanoid roles_by_names(const Figure& figure);

/// The limbs that the tree's shape gives, with left and right in no particular order.
[[nodiscard]] Humanoid limbs_by_shape(const Figure& figure);

/// Gives the head, toes and fingers that `humanoid` lacks by the tree's shape. It has hips.
void add_extremities_by_shape(const Figure& figure, Humanoid& humanoid);

/// By the file's own map, else by names, else by shape. It has limbs and hips.
[[nodiscard]] std::optional<Humanoid> find_humanoid(const Figure& figure);

/// Each joint that belongs below another in a body but is not below it in the file, as the feet of
/// an IK rig are not, with that other.
[[nodiscard]] std::map<std::uint32_t, std::uint32_t> loose_joints(const Figure& figure,
                                                                  const Humanoid& humanoid);

/// The node that marks the front of a foot, if there is one.
[[nodiscard]] doc::Index toe_point(const Figure& figure, const Side& side);

}  // namespace rigor::edit::retargeting
