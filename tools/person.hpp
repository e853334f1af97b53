/// Generated humanoids of any build, bone axes, rest pose and names, and a walk for them. They
/// serve the tests of retargeting, its benchmark and its picture.
#pragma once

#include <functional>
#include <map>

#include "rigor/document.hpp"
#include "rigor/tracks.hpp"
#include "support/random.hpp"

namespace rigor::test {

enum class Names : std::uint8_t { mixamo, unreal, biped, rigify, hinges, numbers, none };

enum class FootJoints : std::uint8_t { with_toes, stiff, none };

/// In metres. The defaults stand 1.8 m tall, with the head's joint at 1.64.
struct Build {
  double thigh = 0.44;
  double shin = 0.43;
  double ankle = 0.08;
  double foot = 0.14;
  double hip_width = 0.09;  ///< From the middle.
  double trunk = 0.54;      ///< From the hips to the neck.
  double shoulder_width = 0.18;
  double upper_arm = 0.28;
  double forearm = 0.25;
  int spine_joints = 2;  ///< The last is the chest.
  int neck_joints = 1;
  bool has_twist_joints = false;
  bool has_fingers = false;
  bool has_loose_feet = false;  ///< Below a root, as in an IK rig.
  FootJoints foot_joints = FootJoints::with_toes;
  /// How far ahead of the ankle a flat sole reaches. It goes a third as far behind, and has a
  /// vertex at each corner and on each side of the toe joint. With 0 there is none.
  double sole = 0;
  double stoop = 0;  ///< How far the head is ahead of the neck.

  Names names = Names::mixamo;
  double arm_drop = 0;          ///< Degrees below the T pose, at rest.
  std::uint64_t axes_seed = 0;  ///< Gives each joint random axes, unless it is 0.
  bool has_skin = true;         ///< A vertex 0.2 along x from each joint, at rest.

  [[nodiscard]] Build times(double size) const;
};

/// Each joint's turn in the world from the T pose, by its key. One that is left out turns with its
/// parent.
using Turns = std::map<std::string, Quatd>;

struct Stand {
  Turns turns{};
  Vec3d shift{};  ///< Of the hips from where they stand.
};

/// Joints have keys such as "hips", "spine0", "chest", "neck0", "head", and "thigh", "shin",
/// "foot", "toe", "collar", "arm", "forearm", "twist", "hand" and "index0" with ".L" or ".R".
class Person {
 public:
  explicit Person(const Build& of_build = {});

  [[nodiscard]] std::uint32_t operator[](const std::string& key) const { return nodes_.at(key); }

  /// Makes this the rest pose, and leaves the skin as it was bound.
  void rest_in(const Stand& stand);
  void add_clip(double seconds, const std::function<Stand(double time)>& at, double fps = 60);

  /// A walk along z with one stride a second. The left foot is flat and still for the first 0.6 s
  /// of each, and the right half a second later. The arms swing, and the trunk and head turn.
  [[nodiscard]] Stand walking(double time) const;
  [[nodiscard]] double stride() const { return 0.9 * (build.thigh + build.shin); }

  /// The turn from the T pose that a joint has in these world matrices.
  [[nodiscard]] Quatd turn_in(std::span<const Affined> world, const std::string& key) const;

  Build build;
  Document document;

 private:
  void add(const std::string& key, const std::string& parent, const Vec3d& offset);
  void add_side(const std::string& side, double outwards);
  void add_soles(doc::Primitive& points) const;
  [[nodiscard]] std::vector<VQd> world_in(const Stand& stand) const;
  [[nodiscard]] VQd local_in(std::span<const VQd> world, std::size_t node) const;

  std::map<std::string, std::uint32_t> nodes_;
  std::vector<std::string> keys_;
  std::vector<std::int32_t> carriers_;  ///< Each node's parent, with loose feet on their legs.
  std::vector<VQd> t_pose_;
  Random random_;
};

[[nodiscard]] inline Quatd turn(const Vec3d& axis, double angle_in_degrees) {
  return from_axis_angle(axis, radians(angle_in_degrees));
}

}  // namespace rigor::test
