/// Writes the character of the crowd's example as a `.rig` file: the generated walker, with a solid
/// body of about a thousand triangles, and a wave.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <numbers>

#include "rigor/runtime.hpp"
#include "rigor/tracks/keys.hpp"
#include "walker.hpp"

namespace rigor::tools {
namespace {

Quatd turn_about(const Vec3d& axis, double angle) { return from_axis_angle(axis, radians(angle)); }

/// The walker's arms hang straight, in equal parts. These are a person's.
Skeleton doll_skeleton() {
  std::vector<Joint> joints = walker_joints();
  for (Joint& joint : joints) {
    if (joint.name.ends_with("ForeArm")) {
      joint.rest = {cast<float>(turn_about({1, 0, 0}, -42)), {0, -0.27F, 0}};
    } else if (joint.name.ends_with("Arm")) {
      const double outwards = joint.name.starts_with("Left") ? 7 : -7;
      joint.rest = {cast<float>(turn_about({0, 0, 1}, outwards)), {0, -0.03F, 0}};
    }
  }
  return *Skeleton::build(std::move(joints));
}

/// The right arm is up, and its forearm swings twice.
Clip wave(const Skeleton& skeleton) {
  Track arm{*skeleton.find("RightArm"), Part::rotation, Interpolation::linear, {0}};
  append_value(arm.values, turn_about({0, 0, 1}, -120));
  Track forearm{*skeleton.find("RightForeArm"), Part::rotation};
  for (int frame = 0; frame <= 36; ++frame) {
    forearm.times.push_back(static_cast<float>(frame) / 30);
    const double swing = std::sin(std::numbers::pi * frame / 9);
    append_value(forearm.values, turn_about({0, 0, 1}, 30 * swing - 50));
  }
  return *pack(*Clip::build(skeleton, std::array{arm, forearm}))->clip.with({"wave"});
}

/// One end of a capsule: a ball that a joint carries.
struct Ball {
  std::string joint;
  float radius;
  Vec3f offset{};  ///< In the joint's own space.
};

class CapsuleMesh {
 public:
  CapsuleMesh(const Skeleton& skeleton, std::span<const Affinef> rest)
      : skeleton_(skeleton), rest_(rest) {}

  /// `depth` flattens it from front to back.
  void add(const Ball& from, const Ball& to, int sides, float depth = 1) {
    const Vec3f along = normalize(centre_of(to) - centre_of(from));
    const Vec3f across =
        normalize(cross(along, std::abs(along.x) < 0.9F ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}));
    const auto first = static_cast<std::uint32_t>(positions_.size());
    constexpr std::array latitudes{-90.0F, -45.0F, -5.0F, 5.0F, 45.0F, 90.0F};
    for (const float latitude : latitudes) {
      const Ball& ball = latitude < 0 ? from : to;
      for (int side = 0; side < sides; ++side) {
        const float longitude =
            radians(360.0F) * static_cast<float>(side) / static_cast<float>(sides);
        const Vec3f out = across * std::cos(longitude) + cross(along, across) * std::sin(longitude);
        const Vec3f n = out * std::cos(radians(latitude)) + along * std::sin(radians(latitude));
        positions_.push_back(centre_of(ball) + Vec3f{n.x, n.y, n.z * depth} * ball.radius);
        normals_.push_back(normalize(Vec3f{n.x, n.y, n.z / depth}));
        influences_.push_back({{static_cast<std::uint16_t>(*skeleton_.find(ball.joint))}});
      }
    }
    const auto count = static_cast<std::uint32_t>(sides);
    for (std::uint32_t ring = 0; ring + 1 < latitudes.size(); ++ring) {
      for (std::uint32_t side = 0; side < count; ++side) {
        const std::uint32_t a = first + ring * count + side;
        const std::uint32_t b = first + ring * count + (side + 1) % count;
        if (ring > 0) indices_.insert(indices_.end(), {a, b, a + count});
        if (ring + 2 < latitudes.size()) indices_.insert(indices_.end(), {b, b + count, a + count});
      }
    }
  }

  [[nodiscard]] RigMesh mesh(std::string_view name, std::uint32_t material) const {
    return {.name = name,
            .material = name,
            .skin = 0,
            .vertices = {positions_, normals_, influences_},
            .indices = indices_,
            .material_index = material};
  }

 private:
  [[nodiscard]] Vec3f centre_of(const Ball& ball) const {
    return transform_point(ball.offset, rest_[*skeleton_.find(ball.joint)]);
  }

  const Skeleton& skeleton_;
  std::span<const Affinef> rest_;
  std::vector<Vec3f> positions_;
  std::vector<Vec3f> normals_;
  std::vector<Influences> influences_;
  std::vector<std::uint32_t> indices_;
};

void add_capsules(CapsuleMesh& body, CapsuleMesh& trim) {
  body.add({"Hips", 0.16F, {0, 0.03F, 0}}, {"Spine3", 0.19F, {0, -0.1F, 0}}, 10, 0.68F);
  body.add({"Head", 0.105F, {0, 0.01F, 0}}, {"Head", 0.115F, {0, 0.06F, 0}}, 10);
  trim.add({"Head", 0.035F, {-0.045F, 0.06F, 0.085F}}, {"Head", 0.035F, {0.045F, 0.06F, 0.085F}},
           6);
  for (const std::string side : {"Left", "Right"}) {
    const auto limb = [&](const char* joint, float from, float to, float length) {
      body.add({side + joint, from}, {side + joint, to, {0, -length, 0}}, 7);
    };
    limb("Arm", 0.06F, 0.046F, 0.27F);
    limb("ForeArm", 0.046F, 0.036F, 0.2F);
    limb("UpLeg", 0.09F, 0.063F, 0.44F);
    limb("Leg", 0.063F, 0.045F, 0.42F);
    trim.add({side + "Hand", 0.04F, {0, -0.02F, 0}}, {side + "Hand", 0.045F, {0, -0.07F, 0}}, 6);
    trim.add({side + "Foot", 0.055F, {0, -0.018F, -0.01F}},
             {side + "Toe", 0.04F, {0, 0.04F, 0.02F}}, 6);
  }
}

std::vector<std::byte> write_doll() {
  const Skeleton skeleton = doll_skeleton();
  std::vector<Clip> clips = walker_clips(skeleton);
  std::ranges::replace(clips, "crossarms", wave(skeleton), &Clip::name);

  std::vector<Affinef> rest(skeleton.size());
  Workspace workspace(skeleton);
  local_to_world(skeleton, skeleton.rest_pose(), rest, workspace);
  std::vector<std::uint32_t> joints(skeleton.size());
  std::vector<Affinef> inverse_binds(skeleton.size());
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    joints[joint] = joint;
    inverse_binds[joint] = inverse(rest[joint]);
  }

  CapsuleMesh body(skeleton, rest);
  CapsuleMesh trim(skeleton, rest);
  add_capsules(body, trim);
  const std::array materials{
      RigMaterial{.name = "body", .metallic = 0, .roughness = 0.6F},
      RigMaterial{.name = "trim", .base_color = {0.06F, 0.06F, 0.06F, 1}, .metallic = 0}};
  return *write_rig({skeleton, clips, std::array{*Skin::build(skeleton, joints, inverse_binds)},
                     walker_channels(skeleton),
                     std::array{body.mesh("body", 0), trim.mesh("trim", 1)}, materials});
}

}  // namespace
}  // namespace rigor::tools

int main(int argc, char** argv) {
  const std::vector<std::byte> bytes = rigor::tools::write_doll();
  std::ofstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  if (file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) return 0;
  std::cerr << "usage: rigor-doll OUT.rig\n";
  return 2;
}
