/// The path that a clip takes a character along.
#pragma once

#include "gait/ends.hpp"
#include "rigor/edit/root_motion.hpp"

namespace rigor::edit {

/// At each time of a timeline, from zero at the first.
struct Travel {
  std::vector<Vec3d> offsets{};
  std::vector<double> headings{};  ///< Radians about the up axis, through where the hips start.
  bool is_steady = false;          ///< It keeps one speed and one rate of turn, as a cycle does.
  bool is_one_shot = false;        ///< It follows the hips from one pose to another.

  [[nodiscard]] bool turns() const;
  [[nodiscard]] bool is_still() const;
};

/// Without `with_turn` the headings are zero, and the offsets are the same.
[[nodiscard]] Travel find_travel(const Footwork& footwork, const Motion& motion, bool with_turn);

/// For a one-shot whose body starts `aside` from its root, as one that lies down does: the root
/// makes that up as it goes, and ends under the body.
void catch_up(Travel& travel, const Footwork& footwork, const Vec3d& aside);

/// Keys for the travel, at the clip's own frames. `origin` is as in the result.
[[nodiscard]] RootMotion to_root_motion(const Travel& travel, const Footwork& footwork,
                                        const Vec3d& origin = {});

}  // namespace rigor::edit
