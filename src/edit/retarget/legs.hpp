/// The legs of the model and of the source, the ground that each stands on, and their contacts.
#pragma once

#include "gait/body.hpp"
#include "gait/timeline.hpp"
#include "retarget/axes.hpp"

namespace rigor::edit::retargeting {

/// The two points of a foot that may bear the weight, at one time.
struct FootPlace {
  Vec3d ankle{};
  Vec3d toe{};
  /// How far each is above where it is while the foot stands flat on the ground.
  double ankle_lift = 0;
  double toe_lift = 0;

  /// How far the foot is above the ground.
  [[nodiscard]] double clearance() const { return std::min(ankle_lift, toe_lift); }
};

struct Sole {
  std::uint32_t ankle = 0;
  doc::Index toe{};
  Vec3d toe_offset{};  ///< In the ankle's space. It stands for a toe that is no node.
  double ankle_level = 0;
  double toe_level = 0;

  [[nodiscard]] FootPlace in(const Stance& stance) const;
};

struct Leg {
  std::uint32_t thigh = 0;  ///< Of the model, as the knee is.
  std::uint32_t knee = 0;
  Vec3d front{};      ///< The way that the knee bends, in the thigh's space.
  Vec3d heel_axis{};  ///< About which the foot turns to raise its heel, in the ankle's space.
  doc::Index toes{};  ///< Of a humanoid, which bend at the ball of its foot.
  Vec3d toes_line{};  ///< From there to about their tips, in their own space.
  Sole model{};
  Sole source{};
};

struct Legs {
  std::vector<Leg> all{};
  double scale = 1;   ///< The model's over the source's. Without legs, that of all their bones.
  double length = 1;  ///< Of one of the model's.
  /// A pose in which the source stands on its ground, if its file has one.
  const Stance* standing = nullptr;

  /// How far the model's foot moves over the ground from `from` to `to`, beyond what the source's
  /// does. Each is a foot of the model and of the source. A foot pivots on its toe unless that is
  /// raised.
  [[nodiscard]] Vec3d slip(const std::array<FootPlace, 2>& from,
                           const std::array<FootPlace, 2>& to) const;
};

/// Those that both skeletons have, whatever the creature.
[[nodiscard]] Legs find_legs(const Pairing& pairing, const MatchedPoses& poses);

/// When the source's feet are planted.
class ContactReader {
 public:
  /// Both must outlive it.
  ContactReader(const Figure& source, const Legs& legs);

  /// For each leg, whether it is planted at each of `times`.
  [[nodiscard]] std::vector<std::vector<bool>> planted(const doc::Clip& clip,
                                                       std::span<const double> times) const;

 private:
  const Figure& source_;
  const Legs& legs_;
  Body body_;
};

}  // namespace rigor::edit::retargeting
