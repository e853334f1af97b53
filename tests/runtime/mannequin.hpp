/// A small humanoid that can be built in many ways, to retarget between.
#pragma once

#include <algorithm>

#include "fixture.hpp"

namespace rigor::test {

struct MannequinBuild {
  double legs = 1;  ///< Factors on their lengths.
  double arms = 1;
  double arms_down = 0;    ///< Radians below a T-pose.
  std::uint64_t axes = 0;  ///< Seeds each joint's axes, and the joints' order. 0 for the world's.
  double units_per_metre = 1;  ///< Under its armature.
  std::string prefix{};
  std::string armature = "Armature";
  std::string arms_hang_from = "Chest";  ///< Or "Neck".
  std::string without{};  ///< A joint to leave out. Its children hang from its parent.
};

/// It stands on y = 0, with its hips at 0.9 times `legs`.
inline Skeleton mannequin(const MannequinBuild& build = {}) {
  struct Bone {
    std::string name;
    std::string parent;
    Vec3d offset;  ///< From its parent, in a T-pose.
    Quatd bend{};
  };
  std::vector<Bone> bones{
      {build.armature, "", {}},        {"Hips", build.armature, {0, 0.9 * build.legs, 0}},
      {"Spine", "Hips", {0, 0.15, 0}}, {"Chest", "Spine", {0, 0.2, 0}},
      {"Neck", "Chest", {0, 0.2, 0}},  {"Head", "Neck", {0, 0.1, 0}}};
  const double shoulder = build.arms_hang_from == "Chest" ? 0.15 : -0.05;
  for (const double x : {1.0, -1.0}) {
    const std::string s = x > 0 ? "Left" : "Right";
    const Quatd down = from_axis_angle(Vec3d{0, 0, -x}, build.arms_down);
    bones.insert(bones.end(), {{s + "Thigh", "Hips", {0.1 * x, 0, 0}},
                               {s + "Shin", s + "Thigh", {0, -0.42 * build.legs, 0}},
                               {s + "Foot", s + "Shin", {0, -0.4 * build.legs, 0}},
                               {s + "Toe", s + "Foot", Vec3d{0, -0.06, 0.1} * build.legs},
                               {s + "Arm", build.arms_hang_from, {0.2 * x, shoulder, 0}, down},
                               {s + "Forearm", s + "Arm", {0.3 * x * build.arms, 0, 0}, down},
                               {s + "Hand", s + "Forearm", {0.27 * x * build.arms, 0, 0}, down}});
  }
  if (const auto gone = std::ranges::find(bones, build.without, &Bone::name); gone != bones.end()) {
    for (Bone& bone : bones) {
      if (bone.parent == gone->name) bone = {bone.name, gone->parent, bone.offset + gone->offset};
    }
    bones.erase(gone);
  }

  Random random(build.axes);
  std::vector<Quatd> axes(bones.size());
  for (std::size_t i = 0; i < bones.size() && build.axes != 0; ++i) {
    axes[i] = random.rotation();
    std::swap(bones[i], bones[random.index(i + 1)]);
  }
  std::vector<Joint> joints;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const auto parent = static_cast<std::size_t>(
        std::ranges::find(bones, bones[i].parent, &Bone::name) - bones.begin());
    VQVd rest{mul(axes[i], bones[i].bend), {}, Vec3d{1, 1, 1} / build.units_per_metre};
    if (parent < bones.size()) {
      rest = {mul(rest.rotation, inverse(mul(axes[parent], bones[parent].bend))),
              transform_vector(bones[i].offset * build.units_per_metre, inverse(axes[parent]))};
    }
    joints.push_back(
        {.name = build.prefix + bones[i].name,
         .parent = parent < bones.size() ? static_cast<std::int32_t>(parent) : no_parent,
         .rest = cast<float>(rest)});
  }
  return built(Skeleton::build(joints));
}

/// Turns every joint but the armature at random for a second, and moves the hips.
inline std::vector<Track> flailing(const Skeleton& skeleton, Random& random,
                                   Interpolation interpolation = Interpolation::linear) {
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    if (skeleton.joints()[joint].parent == no_parent) continue;
    tracks.push_back(random_track(random, joint, Part::rotation, interpolation, 3));
    if (skeleton.joints()[joint].name.ends_with("Hips"))
      tracks.push_back(random_track(random, joint, Part::translation, interpolation, 3));
  }
  return tracks;
}

}  // namespace rigor::test
