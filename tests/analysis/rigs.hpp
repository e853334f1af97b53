/// Small rigs that the tests of check and compare share.
#pragma once

#include <numbers>

#include "rigor/analysis.hpp"
#include "support/gltf_file.hpp"

namespace rigor::test {

inline constexpr float root_half = std::numbers::sqrt2_v<float> / 2;

/// The corners of a box from `-half` to `half`.
inline std::vector<float> box_corners(const Vec3f& half) {
  std::vector<float> corners;
  for (int i = 0; i < 8; ++i) {
    corners.insert(corners.end(),
                   {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
  }
  return corners;
}

/// A vertex in its bind pose, and up to eight joints with their weights.
struct SkinnedVertex {
  Vec3f position{};
  std::vector<std::pair<std::uint16_t, float>> weights{};
};

/// Adds a node called "body" with a skinned mesh. The joints are unturned and unscaled in the bind
/// pose, at `places`, or all at the origin. Returns the node.
inline std::size_t add_skin(GltfFile& file, const std::vector<std::size_t>& joints,
                            const std::vector<Vec3f>& places,
                            const std::vector<SkinnedVertex>& vertices) {
  std::vector<float> positions;
  std::array<std::vector<std::uint16_t>, 2> entries;
  std::array<std::vector<float>, 2> weights;
  std::size_t sets = 1;
  for (const SkinnedVertex& vertex : vertices) {
    positions.insert(positions.end(), {vertex.position.x, vertex.position.y, vertex.position.z});
    if (vertex.weights.size() > 4) sets = 2;
    for (std::size_t i = 0; i < 8; ++i) {
      entries[i / 4].push_back(i < vertex.weights.size() ? vertex.weights[i].first : 0);
      weights[i / 4].push_back(i < vertex.weights.size() ? vertex.weights[i].second : 0);
    }
  }
  const std::size_t node = file.json["nodes"].size();
  file.json["nodes"].push_back({{"name", "body"}, {"skin", file.json["skins"].size()}});
  Json skin{{"joints", joints}};
  std::vector<float> binds;
  for (const Vec3f& place : places) {
    for (const float number : to_4x4(Affinef{.origin = -place})) binds.push_back(number);
  }
  if (!binds.empty()) skin["inverseBindMatrices"] = file.add_accessor(binds, 16);
  file.json["skins"].push_back(skin);

  Json attributes;
  for (std::size_t set = 0; set < sets; ++set) {
    attributes["JOINTS_" + std::to_string(set)] = file.add_accessor(entries[set], 4);
    attributes["WEIGHTS_" + std::to_string(set)] = file.add_accessor(weights[set], 4);
  }
  file.add_mesh(node, positions).update(attributes);
  return node;
}

/// Hips at a height of 1, a spine at 1.3 and a head at 1.7, with no skin yet.
inline GltfFile spine_joints() {
  return GltfFile(R"("nodes": [{"name": "hips", "translation": [0, 1, 0], "children": [1]},
                               {"name": "spine", "translation": [0, 0.3, 0], "children": [2]},
                               {"name": "head", "translation": [0, 0.4, 0]}])");
}

inline std::vector<Vec3f> spine_places() { return {{0, 1, 0}, {0, 1.3F, 0}, {0, 1.7F, 0}}; }

/// One on each side of each joint, which has all of its weight.
inline std::vector<SkinnedVertex> spine_vertices() {
  std::vector<SkinnedVertex> vertices;
  for (std::uint16_t joint = 0; joint < 3; ++joint) {
    for (const float x : {-0.1F, 0.1F}) {
      vertices.push_back({spine_places()[joint] + Vec3f{x, 0, 0}, {{joint, 1.0F}}});
    }
  }
  return vertices;
}

inline GltfFile spine_rig(const std::vector<SkinnedVertex>& vertices = spine_vertices()) {
  GltfFile file = spine_joints();
  add_skin(file, {0, 1, 2}, spine_places(), vertices);
  return file;
}

/// Turns a node a quarter about z, in one second from `start`.
inline void add_bend(GltfFile& file, std::size_t node, float start = 0, std::size_t clip = 0) {
  file.add_channel(node, "rotation", {start, start + 1}, {0, 0, 0, 1, 0, 0, root_half, root_half},
                   "LINEAR", clip);
}

inline CheckReport check_for(const GltfFile& file, std::vector<Engine> engines = {},
                             std::optional<ScaleRule> rule = {}) {
  return must(check(file.load(rule), {.engines = std::move(engines)}));
}

/// For the scale rules alone.
inline CheckReport check_rules(const GltfFile& file) {
  return check_for(file, {Engine::classic, Engine::softimage});
}

/// Fails the test if the report has no such note, on its own or as a finding.
inline Note note_of(const CheckReport& report, NoteKind kind) {
  for (const Note& note : report.notes) {
    if (note.kind == kind) return note;
  }
  for (const Finding& finding : report.findings) {
    if (finding.trouble && finding.trouble->kind == kind) return *finding.trouble;
  }
  throw std::runtime_error("there is no note of kind " + std::string(to_string(kind)));
}

/// The kinds of its findings, and of its notes.
inline std::vector<std::string_view> finding_kinds(const CheckReport& report) {
  std::vector<std::string_view> kinds;
  kinds.reserve(report.findings.size());
  for (const Finding& finding : report.findings) kinds.push_back(kind_of(finding));
  return kinds;
}

inline std::vector<std::string_view> note_kinds(const CheckReport& report) {
  std::vector<std::string_view> kinds;
  kinds.reserve(report.notes.size());
  for (const Note& note : report.notes) kinds.push_back(to_string(note.kind));
  return kinds;
}

}  // namespace rigor::test
