/// What a body's feet do in one clip.
#pragma once

#include "gait/body.hpp"
#include "gait/timeline.hpp"
#include "rigor/edit/contacts.hpp"
#include "rigor/runtime/rig.hpp"

namespace rigor::edit {

[[nodiscard]] inline bool is_contact(const doc::Channel& channel) {
  return channel.kind == doc::ChannelKind::property && channel.name == contact_channel &&
         channel.width == 1;
}

/// One foot, at each time of a timeline.
struct FootPath {
  std::vector<std::vector<Affined>> points{};  ///< `Foot::points` and the heel, in the world.
  std::vector<double> soles{};                 ///< The level of the foot's underside.
  std::vector<Span> contacts{};

  /// The lowest that the sole is in `span`.
  [[nodiscard]] double level_in(Span span) const;

  [[nodiscard]] const Vec3d& ankle(std::size_t sample) const { return points[0][sample].origin; }
};

/// The hips and the feet through a clip, and when each foot is planted.
struct Footwork {
  /// `motion` plays `clip`, which gives only its span, its rate and its channels. The body must
  /// have hips, and must outlive this.
  Footwork(const Body& body, const doc::Clip& clip, const Motion& motion);

  /// Samples the hips and the feet again after a change, and leaves the contacts as they are.
  void resample(const Motion& motion);

  /// How far the foot has slid over the ground at each sample of `span`, from zero at the first.
  /// Between two samples it slides as far as the point of it that moves least.
  [[nodiscard]] std::vector<Vec3d> drift(std::size_t foot, Span span) const;

  /// The furthest that the foot slides from where it lands.
  [[nodiscard]] double slide(std::size_t foot, Span span) const;

  /// Whether the clip walks on the spot, so that it is the ground that moves.
  [[nodiscard]] bool is_on_treadmill() const;

  const Body& body;
  Timeline timeline;
  std::vector<Affined> hips;
  std::vector<FootPath> feet;
  std::vector<Vec3d> ground_velocities;  ///< At each time.
};

[[nodiscard]] std::vector<Contact> list_contacts(const Footwork& footwork);

}  // namespace rigor::edit
