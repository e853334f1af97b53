/// The legs of the model and of the source, the ground that each stands on, and their contacts.
#pragma once

#include "gait/body.hpp"
#include "gait/timeline.hpp"
#include "retarget/axes.hpp"
#include "retarget/shoe.hpp"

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
  /// In the ankle's space. It stands for a toe that is no node, and is zero if there is no telling.
  Vec3d toe_offset{};
  double ankle_level = 0;
  double toe_level = 0;
  bool is_stump = false;  ///< The leg has no foot, and `ankle` is where its shin ends.

  [[nodiscard]] FootPlace in(const Stance& stance) const;
};

/// A foot of the model and the source's, at one time.
struct Feet {
  FootPlace model{};
  FootPlace source{};
  double height = 0;  ///< At which the joints of the model's should be above where they stand.
  double sole = 0;    ///< Of the lowest point of its mesh above its ground, the toes aside.
  double toes = 0;    ///< The same of its toes, which bend as far as they can to make way.
  double depth = 0;   ///< How far its mesh may be in the ground, since the source's is.
  /// 1, and down to 0 where the source is so far below its ground that it has left it for another.
  double on_this_level = 1;
  /// A stump leaves the ground with the source's heel, while the source's toes are still planted.
  bool can_bear = true;

  /// How much deeper it is in the ground than the source's. It is negative in the air.
  [[nodiscard]] double dig() const {
    return std::max(std::min(height, 0.0) - model.clearance(), -depth - sole);
  }
  /// How far it must rise to have its height, or further to keep its mesh out of the ground.
  [[nodiscard]] double lift() const { return std::max(height - model.clearance(), dig()); }
};

struct Leg {
  std::uint32_t thigh = 0;  ///< Of the model, as the knee is.
  std::uint32_t knee = 0;
  Vec3d front{};      ///< The way that the knee bends, in the thigh's space.
  Vec3d heel_axis{};  ///< About which the foot turns to raise its heel, in the ankle's space.
  Vec3d ahead{};      ///< The way that a humanoid's foot points, in that space.
  Sole model{};
  Sole source{};
  std::vector<Shoe> shoes{};   ///< The pieces of the model's foot. A humanoid has one.
  std::optional<Shoe> toes{};  ///< Of a humanoid, which bend at the ball of its foot.
  double floor = 0;            ///< The level of the lowest point of those, as the model stands.
  std::vector<Shoe> source_shoes{};  ///< The same, if the source has a mesh and stands in it.
  double source_floor = 0;
};

struct Legs {
  std::vector<Leg> all{};
  double scale = 1;   ///< The model's over the source's. Without legs, that of all their bones.
  double length = 1;  ///< Of one of the model's.
  /// A pose in which the source stands on its ground, if its file has one.
  const Stance* standing = nullptr;

  /// One for each leg.
  [[nodiscard]] std::vector<Feet> feet_in(const Stance& model, const Stance& source) const;

  /// How far the model's foot moves over the ground from `from` to `to`, beyond what the source's
  /// does. A foot pivots on its toe unless that is raised.
  [[nodiscard]] Vec3d slip(const Feet& from, const Feet& to) const;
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
