/// One frame of a clip, on the model.
#pragma once

#include "retarget/plan.hpp"

namespace rigor::edit::retargeting {

/// What planting changes in one frame.
struct Footing {
  Vec3d hips{};  ///< Added to their place.
  Quatd tilt{};  ///< Added to their rotation in the world.
  /// For each leg, the turns in the world that are added to its thigh, its shin and its foot.
  std::vector<std::array<Quatd, 3>> turns{};
};

class Poser {
 public:
  /// Both must outlive it.
  Poser(const Plan& plan, const doc::Clip& clip);

  /// Times must come in order, because a hand may twist by more than half a turn.
  void pose(double time, const Footing& footing = {});

  [[nodiscard]] const Posture& source() const { return source_; }
  [[nodiscard]] const Stance& world() const { return model_.world; }
  /// Under its parent in the model's own hierarchy.
  [[nodiscard]] VQVd local(std::uint32_t node) const;

 private:
  void find_rotations();
  void twist(const Forearm& forearm, double& angle);
  void place(std::uint32_t node, const Drive& drive, const Footing& footing);
  void level_foot(const Leg& leg);
  void bend_toes(const Leg& leg);
  [[nodiscard]] Vec3d scale_of(std::uint32_t node, const Drive& drive) const;

  const Plan& plan_;
  const doc::Clip& clip_;
  Posture source_;
  Posture model_;
  std::vector<Quatd> wanted_;  ///< Each driven node's rotation in the world, before `added_`.
  /// What aiming and planting add to a limb's bone, and so to whatever lies along it.
  std::vector<Quatd> added_;
  std::vector<double> twists_;  ///< Of each forearm, in the last frame.
};

/// The times at which a clip is posed: its keys, and more where those are far apart or a joint
/// turns fast.
[[nodiscard]] std::vector<double> times_to_pose(const doc::Clip& clip);

}  // namespace rigor::edit::retargeting
