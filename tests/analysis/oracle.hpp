/// Plays a document as the glTF specification says, in doubles. It shares no code with the measure,
/// the runtime or the tracks layer, so that it can judge them.
#pragma once

#include <Eigen/Geometry>

#include "rigor/document.hpp"

namespace rigor::test::oracle {

using Matrix = Eigen::Affine3d;
using Points = std::vector<Eigen::Vector3d>;

inline Eigen::Vector4d value_at(const Track& track, double time, bool nlerp) {
  const bool turns = track.part == Part::rotation;
  const std::size_t width = turns ? 4 : 3;
  const bool is_cubic = track.interpolation == Interpolation::cubic;
  const auto row = [&](std::size_t key, std::size_t of_three = 1) {
    Eigen::Vector4d v = Eigen::Vector4d::Zero();
    for (std::size_t i = 0; i < width; ++i)
      v[static_cast<int>(i)] = track.values[(is_cubic ? 3 * key + of_three : key) * width + i];
    return v;
  };
  std::size_t key = 0;
  while (key + 1 < track.times.size() && track.times[key + 1] <= time) ++key;
  if (key + 1 == track.times.size() || time <= track.times[0] ||
      track.interpolation == Interpolation::step)
    return row(key);
  const double span = double{track.times[key + 1]} - track.times[key];
  const double t = (time - track.times[key]) / span;
  if (is_cubic) {
    return (2 * t * t * t - 3 * t * t + 1) * row(key) +
           span * (t * t * t - 2 * t * t + t) * row(key, 2) +
           (3 * t * t - 2 * t * t * t) * row(key + 1) +
           span * (t * t * t - t * t) * row(key + 1, 0);
  }
  if (turns && !nlerp)
    return Eigen::Quaterniond(row(key))
        .normalized()
        .slerp(t, Eigen::Quaterniond(row(key + 1)).normalized())
        .coeffs();
  return (1 - t) * row(key) + (turns && row(key).dot(row(key + 1)) < 0 ? -t : t) * row(key + 1);
}

inline Matrix world_of(const Document& document, const doc::Clip& clip, double time,
                       std::uint32_t index, bool nlerp = false) {
  const doc::Node& node = document.nodes[index];
  const auto& [q, p, s] = node.rest;
  std::array<Eigen::Vector4d, 3> parts{
      {{q.x, q.y, q.z, q.w}, {p.x, p.y, p.z, 0}, {s.x, s.y, s.z, 0}}};
  for (const Track& track : clip.tracks) {
    if (track.joint == index)
      parts.at(static_cast<std::size_t>(track.part)) = value_at(track, time, nlerp);
  }
  Matrix local;
  local.fromPositionOrientationScale(parts[1].head<3>(), Eigen::Quaterniond(parts[0]).normalized(),
                                     parts[2].head<3>());
  return node.parent < 0
             ? local
             : world_of(document, clip, time, static_cast<std::uint32_t>(node.parent), nlerp) *
                   local;
}

template <class Rows>
Matrix matrix_of(const Rows& m) {
  Matrix result = Matrix::Identity();
  result.affine() << m.x.x, m.y.x, m.z.x, m.origin.x, m.x.y, m.y.y, m.z.y, m.origin.y, m.x.z, m.y.z,
      m.z.z, m.origin.z;
  return result;
}

/// The first `joints` joints of the first skin, and then the first mesh's vertices. `world` gives a
/// node's matrix.
template <class World>
Points points_of(const Document& document, std::size_t joints, World world) {
  const doc::Skin& skin = document.skins.at(0);
  Points points;
  std::vector<Matrix> palette;
  for (std::size_t entry = 0; entry < skin.joints.size(); ++entry) {
    const Matrix joint = world(skin.joints[entry]);
    if (entry < joints) points.emplace_back(joint.translation());
    palette.push_back(joint * matrix_of(skin.inverse_binds[entry]));
  }
  const doc::Primitive& mesh = document.meshes.at(0).primitives.at(0);
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const Vec3f p = mesh.positions[vertex];
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    double total = 0;
    for (std::size_t i = vertex * mesh.weights_per_vertex;
         i < (vertex + 1) * mesh.weights_per_vertex; ++i) {
      sum += mesh.weights[i] * (palette[mesh.joints[i]] * Eigen::Vector3d(p.x, p.y, p.z));
      total += mesh.weights[i];
    }
    points.emplace_back(sum / total);
  }
  return points;
}

inline Points points_at(const Document& document, std::size_t clip, double time, std::size_t joints,
                        bool nlerp = false) {
  return points_of(document, joints, [&](std::uint32_t node) {
    return world_of(document, document.clips.at(clip), time, node, nlerp);
  });
}

inline double furthest(const Points& a, const Points& b) {
  double distance = 0;
  for (std::size_t i = 0; i < a.size(); ++i) distance = std::max(distance, (a[i] - b.at(i)).norm());
  return distance;
}

/// Through the first clip of each, at 240 frames a second.
inline double furthest(const Document& source, const Document& output, bool nlerp = false) {
  const std::size_t joints = source.skins.at(0).joints.size();
  double distance = 0;
  for (int frame = 0; frame <= 240.0 * source.clips.at(0).end; ++frame) {
    distance = std::max(distance, furthest(points_at(source, 0, frame / 240.0, joints),
                                           points_at(output, 0, frame / 240.0, joints, nlerp)));
  }
  return distance;
}

}  // namespace rigor::test::oracle
