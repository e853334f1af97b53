#include "inputs.hpp"

#include <algorithm>
#include <fstream>

#include "rigor/io.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "rigor/tracks/keys.hpp"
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

/// Fills in what the peers play, from the skeleton and the tracks.
Subject with_even_keys(Subject subject) {
  const Skeleton& skeleton = subject.skeleton;
  std::vector<std::int32_t> renumbered(skeleton.size());
  std::vector<Affinef> rest(skeleton.size());
  Workspace workspace(skeleton);
  local_to_world(skeleton, skeleton.rest_pose(), rest, workspace);
  for (const std::uint32_t joint : skeleton.depth_first()) {
    const std::int32_t parent = skeleton.joints()[joint].parent;
    renumbered[joint] = static_cast<std::int32_t>(subject.parents.size());
    subject.parents.push_back(parent == no_parent ? no_parent : renumbered[parent]);
    subject.inverse_binds.push_back(try_inverse(rest[joint]).value_or(Affinef{}));
  }
  const Clip clip = subject.clip();
  const int last_key =
      std::max(static_cast<int>((clip.end() - clip.start()) * keys_per_second + 0.01F), 1);
  Pose pose(skeleton.size());
  std::vector<VQVf>& keys = subject.keys;
  for (int key = 0; key <= last_key; ++key) {
    sample(clip, clip.start() + static_cast<float>(key) / keys_per_second, pose);
    for (const std::uint32_t joint : skeleton.depth_first()) {
      VQVf local = pose.get(joint);
      if (key > 0)
        local.rotation =
            same_hemisphere(local.rotation, keys[keys.size() - subject.joints()].rotation);
      keys.push_back(local);
    }
  }
  return subject;
}

std::size_t longest_of(std::span<const Clip> clips) {
  const auto seconds = [](const Clip& clip) { return clip.end() - clip.start(); };
  return std::ranges::max_element(clips, {}, seconds) - clips.begin();
}

/// `load` would unpack its clips. It has opened the file once, so the file is sound.
Subject subject_from_rig(const std::filesystem::path& path) {
  std::vector<std::byte> bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  const Rig rig = *Rig::open(std::move(bytes));
  const Clip& clip = rig.clips()[longest_of(rig.clips())];
  Subject subject{path.filename().string(), 1, rig.skeleton(), detail::tracks_of(clip), true};
  subject.stored = clip;
  return with_even_keys(std::move(subject));
}

}  // namespace

Subject humanoid(std::size_t copies, std::size_t keys) {
  Random random(1);
  std::vector<std::int32_t> parents;
  for (std::size_t i = 0; i < copies; ++i) append_humanoid(parents);
  std::vector<Joint> joints;
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < parents.size(); ++joint) {
    const VQVd rest{random.rotation(), random.vec3(0.2)};
    const Vec3d axis = random.direction();
    const Vec3d sway = random.vec3(0.02);
    const Vec3d stretch = random.vec3(0.15);
    const double phase = random.between(0, 6);
    joints.push_back({.name = "joint " + std::to_string(joint),
                      .parent = parents[joint],
                      .rest = cast<float>(rest)});
    std::array<Track, 3> parts{
        {{joint, Part::rotation}, {joint, Part::translation}, {joint, Part::scale}}};
    for (std::size_t key = 0; key < keys; ++key) {
      const double wave = std::sin(phase + 0.1 * static_cast<double>(key));
      append_value(parts[0].values, mul(from_axis_angle(axis, 0.8 * wave), rest.rotation));
      append_value(parts[1].values, rest.translation + sway * wave);
      append_value(parts[2].values, rest.scale + stretch * wave);
      for (Track& track : parts) track.times.push_back(static_cast<float>(key) / keys_per_second);
    }
    tracks.insert(tracks.end(), parts.begin(), parts.end());
  }
  return with_even_keys({"humanoid", 1, *Skeleton::build(joints), tracks});
}

Subject with_unrelated_keys() {
  Random random(6);
  const Subject plain = humanoid();
  std::vector<Track> tracks;
  for (const Track& dense : plain.tracks) {
    Track& track = tracks.emplace_back(Track{dense.joint, dense.part});
    for (std::size_t key = 0; key < dense.times.size(); ++key) {
      if (key > 0 && key + 1 < dense.times.size() && random.index(4) != 0) continue;
      track.times.push_back(dense.times[key]);
      visit_keys(dense, [&](const auto& keys) { append_value(track.values, keys.value(key)); });
    }
  }
  return with_even_keys({"unrelated-keys", 1, plain.skeleton, tracks});
}

Subject with_tiny_components() {
  Random random(7);
  Subject subject = humanoid();
  for (Track& track : subject.tracks) {
    if (track.part != Part::rotation) continue;
    const Vec3d axis{1, random.between(1e-22, 1e-20), random.between(1e-22, 1e-20)};
    track.values.clear();
    for (const double time : track.times)
      append_value(track.values, from_axis_angle(axis, std::sin(3 * time + track.joint)));
  }
  return with_even_keys({"tiny-components", 1, subject.skeleton, subject.tracks});
}

Result<Subject> subject_from_file(const std::filesystem::path& path,
                                  std::optional<double> metres_per_unit) {
  const Result<Asset> asset = load(path);
  if (!asset) return asset.error();
  if (asset->clips.empty()) return Error{path.string() + ": it has no clip to play"};
  if (path.extension() == ".rig") return subject_from_rig(path);
  return with_even_keys({path.filename().string(),
                         metres_per_unit.value_or(asset->space.metres_per_unit), asset->skeleton,
                         asset->clip_info[longest_of(asset->clips)].tracks, true});
}

std::vector<float> scattered_times(const Subject& rig, std::size_t characters) {
  Random random(2);
  const double end = static_cast<double>(rig.key_count() - 1) / keys_per_second;
  std::vector<float> times(characters);
  for (float& time : times) time = static_cast<float>(random.between(0, end));
  return times;
}

Poses poses_of(const Subject& rig, std::size_t characters) {
  Random random(3);
  Poses poses{rig.parents};
  for (std::size_t i = 0; i < characters; ++i) {
    const auto key = std::span(rig.keys).subspan(i % rig.key_count() * rig.joints(), rig.joints());
    poses.locals.insert(poses.locals.end(), key.begin(), key.end());
    poses.locals[i * rig.joints()].translation += cast<float>(random.vec3(10));
  }
  return poses;
}

Poses scene_of(const Subject& rig, std::size_t nodes) {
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
