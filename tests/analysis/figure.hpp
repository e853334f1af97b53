/// A small skinned character as a document, for the tests of verdicts to change.
#pragma once

#include <gmock/gmock.h>

#include "rigor/analysis.hpp"
#include "rigor/tracks/keys.hpp"
#include "support/gltf_file.hpp"

namespace rigor::test {

enum FigureNode : std::uint32_t { armature, hips, spine, head, socket, body };

inline Quatd about_z(double degrees) { return from_axis_angle(Vec3d{0, 0, 1}, radians(degrees)); }

template <class Value>
Track keyed(std::uint32_t node, Part part, const std::vector<std::pair<float, Value>>& keys,
            Interpolation how = Interpolation::linear) {
  Track track{node, part, how};
  for (const auto& [time, value] : keys) {
    track.times.push_back(time);
    append_value(track.values, value);
  }
  return track;
}

/// Hips at a height of 1, a spine at 1.3 and a head at 1.7 with a socket beside it. A triangle 20
/// cm wide stands on each joint, and the clip "bend" turns the spine by 30° in a second.
inline Document figure() {
  Document document{
      .nodes = {{.name = "armature"},
                {.name = "hips", .parent = armature, .rest = {.translation = {0, 1, 0}}},
                {.name = "spine", .parent = hips, .rest = {.translation = {0, 0.3, 0}}},
                {.name = "head", .parent = spine, .rest = {.translation = {0, 0.4, 0}}},
                {.name = "socket", .parent = head, .rest = {.translation = {0.1, 0, 0}}},
                {.name = "body", .mesh = 0, .skin = 0}},
      .skins = {{.joints = {hips, spine, head}}}};
  doc::Primitive skin{.weights_per_vertex = 1};
  for (const float height : {1.0F, 1.3F, 1.7F}) {
    skin.positions.insert(skin.positions.end(),
                          {{-0.1F, height, 0}, {0.1F, height, 0}, {0, height + 0.2F, 0.05F}});
    skin.joints.insert(skin.joints.end(), 3,
                       static_cast<std::uint16_t>(document.skins[0].inverse_binds.size()));
    skin.weights.insert(skin.weights.end(), 3, 1);
    document.skins[0].inverse_binds.push_back({.origin = {0, -height, 0}});
  }
  document.meshes = {{.name = "body", .primitives = {skin}}};
  document.clips = {{.name = "bend",
                     .end = 1,
                     .tracks = {keyed<Quatd>(spine, Part::rotation, {{0, {}}, {1, about_z(30)}})}}};
  return document;
}

/// The tolerance of 0.1%, for the box around the figure.
inline const double figure_tolerance = 0.001 * length(Vec3d{0.2, 0.9, 0.05});

}  // namespace rigor::test
