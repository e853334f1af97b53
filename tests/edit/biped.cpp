#include "biped.hpp"

#include <algorithm>
#include <numbers>

namespace rigor::test {
namespace {

constexpr double leg_bone = 0.46;
constexpr double ankle_height = 0.08;
constexpr double full_turn = 2 * std::numbers::pi;

/// The local rotations of the thigh, the shin and the foot that put the ankle at `ankle`.
std::array<Quatd, 3> bend_leg(const VQd& pelvis, double side, const VQd& ankle) {
  const Vec3d to_ankle = inverse_transform_point(ankle.translation, pelvis) - Vec3d{side, 0, 0};
  const double half = std::acos(std::min(length(to_ankle) / (2 * leg_bone), 1.0));
  const Quatd thigh =
      mul(from_axis_angle(Vec3d{1, 0, 0}, -half), rotation_between(Vec3d{0, -1, 0}, to_ankle));
  const Quatd shin = from_axis_angle(Vec3d{1, 0, 0}, 2 * half);
  return {thigh, shin, mul(ankle.rotation, inverse(mul(mul(shin, thigh), pelvis.rotation)))};
}

/// An ankle that comes down at `lands` in each second, beside where `course` is in mid-stance.
Course steps_along(const Course& course, double side, double lands) {
  return [=](double time) {
    const double stride = std::floor(time - lands);
    const auto print = [&](double k) {
      return mul(VQd{.translation = {side, ankle_height, 0}}, course(k + lands + 0.3));
    };
    const double swing = std::max(time - lands - stride - 0.6, 0.0) / 0.4;
    VQd ankle = slerp(print(stride), print(stride + 1), swing);
    const double step = length(print(stride + 1).translation - print(stride).translation);
    ankle.translation.y += std::min(step, 0.15) * std::sin(swing * std::numbers::pi);
    return ankle;
  };
}

}  // namespace

Document biped() {
  Document document;
  const auto add = [&](std::string name, std::string_view parent, const Vec3d& offset) {
    const auto above =
        parent.empty() ? no_parent : static_cast<std::int32_t>(node_called(document, parent));
    document.nodes.push_back({std::move(name), above, ScaleRule::classic, {.translation = offset}});
  };
  add("Hips", "", {0, 1, 0});
  add("Spine", "Hips", {0, 0.3, 0});
  add("Head", "Spine", {0, 0.4, 0});
  for (const std::string side : {"Left", "Right"}) {
    const double x = side == "Left" ? 1 : -1;
    add(side + "UpLeg", "Hips", {0.1 * x, 0, 0});
    add(side + "Leg", side + "UpLeg", {0, -leg_bone, 0});
    add(side + "Foot", side + "Leg", {0, -leg_bone, 0});
    add(side + "Toe", side + "Foot", {0, -ankle_height, 0.15});
    add(side + "Arm", "Spine", {0.2 * x, 0.2, 0});
    add(side + "Hand", side + "Arm", {0.5 * x, 0, 0});
  }
  doc::Skin& skin = document.skins.emplace_back();
  doc::Primitive points{.weights_per_vertex = 1, .topology = doc::Topology::points};
  for (const Affined& world : world_of(document)) {
    points.positions.push_back(cast<float>(world.origin + Vec3d{0, 0.02, 0.1}));
    points.joints.push_back(static_cast<std::uint16_t>(skin.joints.size()));
    points.weights.push_back(1);
    skin.joints.push_back(points.joints.back());
    skin.inverse_binds.push_back(cast<float>(inverse(world)));
  }
  document.meshes.push_back({.primitives = {points}});
  document.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
  return document;
}

std::uint32_t node_called(const Document& document, std::string_view name) {
  const auto found = std::ranges::find(document.nodes, name, &doc::Node::name);
  if (found == document.nodes.end()) throw std::out_of_range("no node " + std::string(name));
  return static_cast<std::uint32_t>(found - document.nodes.begin());
}

Vec3d place_of(const Document& document, std::string_view name, const When& when) {
  return world_of(document, when)[node_called(document, name)].origin;
}

doc::Clip biped_clip(std::string name, double seconds, const Course& hips_at, const Course& left,
                     const Course& right) {
  const int keys = static_cast<int>(std::lround(seconds * 30)) + 1;
  const auto track = [&](std::uint32_t node, Part part, auto at) {
    return sampled_track(node, part, keys, seconds, at);
  };
  doc::Clip clip{.name = std::move(name), .end = static_cast<float>(seconds)};
  clip.tracks = {track(hips, Part::translation, [&](double t) { return hips_at(t).translation; }),
                 track(hips, Part::rotation, [&](double t) { return hips_at(t).rotation; })};
  for (const bool is_left : {true, false}) {
    const std::uint32_t thigh = node_called(biped(), is_left ? "LeftUpLeg" : "RightUpLeg");
    for (std::uint32_t k = 0; k < 3; ++k) {
      clip.tracks.push_back(track(thigh + k, Part::rotation, [&](double t) {
        return bend_leg(hips_at(t), is_left ? 0.1 : -0.1, is_left ? left(t) : right(t))[k];
      }));
    }
  }
  return clip;
}

doc::Clip walk_along(const Course& course, double seconds) {
  const auto hips_at = [&](double t) {
    const Vec3d sway{0.03 * std::sin(full_turn * t), 0.82 + 0.01 * std::sin(2 * full_turn * t), 0};
    return mul(VQd{.translation = sway}, course(t));
  };
  return biped_clip("walk", seconds, hips_at, steps_along(course, 0.1, 0.1),
                    steps_along(course, -0.1, 0.6));
}

Course straight(double speed) {
  return [=](double t) { return VQd{.translation = {0, 0, speed * t}}; };
}

Document biped_with(doc::Clip clip) {
  Document document = biped();
  document.clips.push_back(std::move(clip));
  return document;
}

void shift_hips(doc::Clip& clip, const std::function<Vec3d(double)>& shift) {
  const Track old = clip.tracks[0];
  clip.tracks[0].values.clear();
  for (const float time : old.times)
    append_value(clip.tracks[0].values, Keys<Vec3d>(old).at(time) + shift(time));
}

double slide_of(const Document& document, std::string_view name, double from, double to,
                const Vec3d& ground) {
  double furthest = 0;
  for (int i = 1; i <= 20; ++i) {
    const double time = std::lerp(from, to, i / 20.0);
    const Vec3d moved = place_of(document, name, {0, time}) - place_of(document, name, {0, from});
    furthest = std::max(furthest, length(moved - ground * (time - from)));
  }
  return furthest;
}

}  // namespace rigor::test
