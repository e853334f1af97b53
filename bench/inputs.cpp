#include "inputs.hpp"

#include <algorithm>

#include "rigor/io.hpp"
#include "support/random.hpp"

namespace rigor::bench {
namespace {

using test::Random;

void append_humanoid(std::vector<std::int32_t>& parents) {
  const auto chain = [&](std::int32_t parent, int length) {
    for (int i = 0; i < length; ++i) {
      parents.push_back(parent);
      parent = static_cast<std::int32_t>(parents.size() - 1);
    }
    return parent;
  };
  const auto pelvis = static_cast<std::int32_t>(parents.size());
  const std::int32_t chest = chain(no_parent, 4);
  chain(chest, 2);
  for (int arm = 0; arm < 2; ++arm) {
    const std::int32_t hand = chain(chest, 4);
    for (int finger = 0; finger < 5; ++finger) chain(hand, 4);
  }
  for (int leg = 0; leg < 2; ++leg) chain(pelvis, 5);
}

}  // namespace

Rig humanoid(std::size_t copies, std::size_t keys) {
  Random random(1);
  Rig rig;
  for (std::size_t i = 0; i < copies; ++i) append_humanoid(rig.parents);
  rig.keys.resize(keys * rig.joints());
  for (std::size_t joint = 0; joint < rig.joints(); ++joint) {
    const VQd rest{random.rotation(), random.vec3(0.2)};
    const Vec3d axis = random.direction();
    const Vec3d sway = random.vec3(0.02);
    const Vec3d stretch = random.vec3(0.15);
    const double phase = random.between(0, 6);
    rig.inverse_binds.push_back(cast<float>(to_affine(random.vq())));
    for (std::size_t key = 0; key < keys; ++key) {
      const double wave = std::sin(phase + 0.1 * static_cast<double>(key));
      rig.keys[key * rig.joints() + joint] =
          cast<float>(VQVd{mul(from_axis_angle(axis, 0.8 * wave), rest.rotation),
                           rest.translation + sway * wave, Vec3d{1, 1, 1} + stretch * wave});
    }
  }
  return rig;
}

Result<Rig> rig_from_file(const std::filesystem::path& path) {
  const Result<Asset> asset = load(path);
  if (!asset) return asset.error();
  if (asset->clips.empty()) return Error{path.string() + ": it has no clip to play"};
  const Skeleton& skeleton = asset->skeleton;
  const Clip& clip = *std::max_element(
      asset->clips.begin(), asset->clips.end(),
      [](const Clip& a, const Clip& b) { return a.end() - a.start() < b.end() - b.start(); });

  Rig rig;
  std::vector<std::int32_t> renumbered(skeleton.size());
  std::vector<Affinef> rest(skeleton.size());
  Workspace workspace(skeleton);
  local_to_world(skeleton, skeleton.rest_pose(), rest, workspace);
  for (const std::uint32_t joint : skeleton.depth_first()) {
    const std::int32_t parent = skeleton.joints()[joint].parent;
    renumbered[joint] = static_cast<std::int32_t>(rig.parents.size());
    rig.parents.push_back(parent == no_parent ? no_parent : renumbered[parent]);
    rig.inverse_binds.push_back(try_inverse(rest[joint]).value_or(Affinef{}));
  }
  Pose pose(skeleton.size());
  for (int key = 0; key <= 60; ++key) {
    sample(clip, std::lerp(clip.start(), clip.end(), static_cast<float>(key) / 60), pose);
    for (const std::uint32_t joint : skeleton.depth_first()) {
      VQVf local = pose.get(joint);
      if (key > 0) {
        local.rotation =
            same_hemisphere(local.rotation, rig.keys[rig.keys.size() - rig.joints()].rotation);
      }
      rig.keys.push_back(local);
    }
  }
  return rig;
}

std::vector<float> scattered_times(const Rig& rig, std::size_t characters) {
  Random random(2);
  const double end = static_cast<double>(rig.key_count() - 1) / keys_per_second;
  std::vector<float> times(characters);
  for (float& time : times) time = static_cast<float>(random.between(0, end));
  return times;
}

Poses poses_of(const Rig& rig, std::size_t characters) {
  Random random(3);
  Poses poses{rig.parents};
  for (std::size_t i = 0; i < characters; ++i) {
    const auto key = std::span(rig.keys).subspan(i % rig.key_count() * rig.joints(), rig.joints());
    poses.locals.insert(poses.locals.end(), key.begin(), key.end());
    poses.locals[i * rig.joints()].translation += cast<float>(random.vec3(10));
  }
  return poses;
}

Poses scene_of(const Rig& rig, std::size_t nodes) {
  Poses scene = poses_of(rig, nodes / rig.joints());
  scene.locals.insert(scene.locals.begin(), VQVf{.translation = {1, 2, 3}});
  scene.parents = {no_parent};
  while (scene.parents.size() < scene.locals.size()) {
    const auto first = static_cast<std::int32_t>(scene.parents.size());
    for (const std::int32_t parent : rig.parents)
      scene.parents.push_back(parent == no_parent ? 0 : first + parent);
  }
  return scene;
}

SkinnedMesh skinned_mesh(std::size_t vertices) {
  Random random(4);
  SkinnedMesh mesh;
  for (int i = 0; i < 64; ++i) {
    const Quatd turn = from_axis_angle(random.direction(), random.between(0, 1));
    mesh.palette.push_back(cast<float>(to_affine(VQVd{turn, random.vec3(), random.scale()})));
  }
  for (std::size_t i = 0; i < vertices; ++i) {
    mesh.positions.push_back(cast<float>(random.vec3()));
    mesh.normals.push_back(cast<float>(random.direction()));
    const auto share = static_cast<float>(random.between(0.05, 0.45));
    Influences influences{.weights = {share, 0.5F - share, 0.3F, 0.2F}};
    for (std::uint16_t& entry : influences.entries)
      entry = static_cast<std::uint16_t>(random.index(64));
    mesh.influences.push_back(influences);
  }
  return mesh;
}

Operands operands() {
  Random random(5);
  Operands result;
  for (std::size_t i = 0; i < Operands::count; ++i) {
    result.a.push_back(cast<float>(random.vqs()));
    result.b.push_back(cast<float>(random.vqs()));
    result.points.push_back(cast<float>(random.vec3()));
  }
  return result;
}

}  // namespace rigor::bench
