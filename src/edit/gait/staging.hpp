/// Where clips stand, beside the rest pose and beside each other. An animator poses a set of clips
/// on one spot so that they join, and a capture starts anywhere on its stage.
#pragma once

#include "gait/travel.hpp"

namespace rigor::edit {

class Staging {
 public:
  /// `rest` is where the hips are in the rest pose. The body must outlive this.
  Staging(const Body& body, const Vec3d& rest) : body_(body), rest_(rest) {}

  /// From the rest pose to where the clip starts, over the ground.
  [[nodiscard]] Vec3d start_of(const Footwork& footwork) const;

  /// Notes a clip that stays as it is, and that others may be meant to join.
  void add_held(const Footwork& footwork);

  /// Whether the clip starts somewhere on a stage, and is to be brought to the spot.
  [[nodiscard]] bool is_across_stage(const Footwork& footwork, const Travel& travel) const;

  /// Whether a one-shot only changes its pose on the spot, however far that takes its hips: it lies
  /// down, gets up, or ends as a held clip starts.
  [[nodiscard]] bool stays_on_spot(const Footwork& footwork, const Travel& travel) const;

 private:
  [[nodiscard]] double apart(const Vec3d& a, const Vec3d& b) const;
  [[nodiscard]] bool lies(const Affined& hips) const;
  [[nodiscard]] bool lies_down_or_gets_up(const Footwork& footwork) const;

  const Body& body_;
  Vec3d rest_;
  std::vector<Affined> held_;  ///< The hips at the start of each held clip.
};

}  // namespace rigor::edit
