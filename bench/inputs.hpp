/// The data of the workloads. Each contender copies it into its own types before it is timed.
#pragma once

#include <filesystem>

#include "rigor/runtime.hpp"

namespace rigor::bench {

inline constexpr float keys_per_second = 30;

/// A skeleton, a skin on all its joints, and a clip.
struct Subject {
  std::string name;
  double metres_per_unit = 1;

  // For rigor: as a file or the generator gave them, and never resampled.
  Skeleton skeleton;
  std::vector<Track> tracks;
  bool is_from_file = false;

  // For the peers, and for workloads that take poses. Their joints are in depth-first order.
  std::vector<std::int32_t> parents;
  std::vector<Affinef> inverse_binds;
  /// `[key][joint]`, evenly spaced, with each rotation in its predecessor's hemisphere.
  std::vector<VQVf> keys;

  std::optional<Clip> stored;  ///< The clip of a `.rig` file, which is packed already.

  [[nodiscard]] std::size_t joints() const { return parents.size(); }
  [[nodiscard]] std::size_t key_count() const { return keys.size() / joints(); }
  [[nodiscard]] Clip clip() const { return *Clip::build(skeleton, tracks); }
  [[nodiscard]] Skin skin() const {
    return *Skin::build(skeleton, skeleton.depth_first(), inverse_binds);
  }
};

/// The 64-joint humanoid, or `copies` of it as one skeleton. Every part of every joint moves.
Subject humanoid(std::size_t copies = 1, std::size_t keys = 61);

/// The humanoid with a random quarter of each track's keys, as a key reducer leaves a clip.
Subject with_unrelated_keys();

/// The humanoid on hinges. As in real files, what should be zero in its rotations is only tiny.
Subject with_tiny_components();

/// A file's nodes and its longest clip.
Result<Subject> subject_from_file(const std::filesystem::path& path,
                                  std::optional<double> metres_per_unit);

/// A different time for each character, in no order, from 0 to the length of the clip.
std::vector<float> scattered_times(const Subject& rig, std::size_t characters);

/// Local transforms as `[character][joint]`, on one skeleton.
struct Poses {
  std::vector<std::int32_t> parents;
  std::vector<VQVf> locals;

  [[nodiscard]] std::size_t characters() const { return locals.size() / parents.size(); }
};

/// Each character stands at one of the rig's keys, in a place of its own.
Poses poses_of(const Subject& rig, std::size_t characters);

/// About `nodes` nodes: one root over many copies of the rig.
Poses scene_of(const Subject& rig, std::size_t nodes);

struct SkinnedMesh {
  std::vector<Vec3f> positions;
  std::vector<Vec3f> normals;
  std::vector<Influences> influences;
  std::vector<Affinef> palette;
};

/// Every vertex has four weights that are not zero, on a palette of 64 unevenly scaled matrices.
SkinnedMesh skinned_mesh(std::size_t vertices);

/// Operands for the header-only operations: few enough to stay in the first-level cache.
struct Operands {
  static constexpr std::size_t count = 64;
  std::vector<VQSf> a, b;
  std::vector<Vec3f> points;
  float t = 0.3F;
};

Operands operands();

}  // namespace rigor::bench
