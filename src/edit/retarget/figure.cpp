#include "retarget/figure.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "gait/body.hpp"

namespace rigor::edit::retargeting {
namespace {

std::vector<bool> find_skeleton(const Document& document) {
  std::vector<bool> is_joint = find_joints(document);
  if (document.skins.empty()) is_joint.flip();
  return is_joint;
}

/// Fills `animated`, and gives the rest pose the translations and scales that it stands for.
void read_tracks(Figure& figure) {
  std::vector<VQVd> first = figure.rest.locals;  // As the first clip that drives a part starts.
  std::vector<std::array<std::size_t, 3>> counts(figure.size());
  for (const doc::Clip& clip : figure.clips) {
    for (const Track& track : clip.tracks) {
      const std::uint32_t node = track.joint;
      if (counts[node][static_cast<std::size_t>(track.part)]++ == 0)
        evaluate(track, clip.start, first[node]);
      Animated& animated = figure.animated[node];
      bool& changes = track.part == Part::rotation      ? animated.rotation
                      : track.part == Part::translation ? animated.translation
                                                        : animated.scale;
      // A bone that keeps its length to a ten-thousandth is not stretched.
      changes = changes || !stays_at(track, first[node], 10 * length(first[node].translation));
    }
  }
  for (std::size_t node = 0; node < figure.size(); ++node) {
    VQVd& rest = figure.rest.locals[node];
    Animated& animated = figure.animated[node];
    const std::size_t clips = counts[node][static_cast<std::size_t>(Part::translation)];
    if (clips < figure.clips.size() &&
        length(first[node].translation - rest.translation) > 1e-4 * length(rest.translation))
      animated.translation = true;
    const bool is_bone = figure.parent(static_cast<std::uint32_t>(node)).has_value();
    if (is_bone && (!animated.translation || rest.translation == Vec3d{}))
      rest.translation = first[node].translation;
    if (animated.scale && min_abs(rest.scale) < 1e-4 * std::max(1.0, max_abs(first[node].scale)))
      rest.scale = splat(1.0);
  }
}

void link_children(Figure& figure) {
  const std::span<const std::uint32_t> order = figure.hierarchy.order();
  const bool has_skin = !figure.document.skins.empty();
  for (const std::uint32_t node : order) {
    const doc::Node& own = figure.nodes[node];
    const doc::Index parent = figure.parent(node);
    const bool is_load = (own.mesh || own.camera || own.light) &&
                         !figure.hierarchy.has_children(node) &&
                         !(figure.is_joint[node] && (has_skin || own.mesh));
    if (parent && !is_load) figure.children[*parent].push_back(node);
    if (parent && is_load && figure.moves_vertices[node]) figure.moves_vertices[*parent] = true;
  }
  for (std::size_t i = order.size(); i-- > 0;) {
    for (const std::uint32_t child : figure.children[order[i]])
      figure.reach[order[i]] =
          std::max(figure.reach[order[i]], figure.distance(order[i], child) + figure.reach[child]);
  }
}

/// The world matrices of a skin's joints when it was bound. Exporters differ in which space they
/// give those in, so this takes the one that lies best on the rest pose.
std::vector<std::pair<std::uint32_t, Affined>> bind_matrices(const Figure& figure,
                                                             std::uint32_t index) {
  const doc::Skin& skin = figure.document.skins[index];
  std::vector<std::pair<std::uint32_t, Affined>> binds;
  for (std::size_t i = 0; i < skin.inverse_binds.size(); ++i) {
    const std::uint32_t joint = skin.joints[i];
    const std::optional<Affined> bind = try_inverse(cast<double>(skin.inverse_binds[i]));
    // A joint without weights may have any matrix, and often has the identity.
    const bool is_told = figure.moves_vertices[joint] || skin.inverse_binds[i] != Affinef{};
    if (bind && is_told) binds.emplace_back(joint, *bind);
  }
  if (binds.empty()) return binds;

  const auto at_rest = [&](std::uint32_t node) { return to_affine(figure.rest.states[node]); };
  const auto top = std::ranges::min(
      binds, {}, [&](const auto& bind) { return figure.hierarchy.position(bind.first); });
  std::vector<Affined> spaces(1);
  const auto carrier = std::ranges::find(figure.nodes, doc::Index(index), &doc::Node::skin);
  if (carrier != figure.nodes.end())
    spaces.push_back(at_rest(static_cast<std::uint32_t>(carrier - figure.nodes.begin())));
  if (const doc::Index above = figure.parent(top.first)) spaces.push_back(at_rest(*above));
  // The rest pose may be anywhere along a path, so this compares shapes and not places.
  const auto misfit = [&](const Affined& space) {
    double sum = 0;
    for (const auto& bind : binds)
      sum += length(transform_vector(bind.second.origin - top.second.origin, space) -
                    line_in(figure.rest.world, top.first, bind.first));
    return sum;
  };
  const double size = misfit(to_affine(diagonal(Vec3d{})));
  Affined space = spaces[0];
  for (const Affined& other : spaces) {
    if (misfit(other) < 0.7 * misfit(space)) space = other;
  }
  const Affined through_top = mul(inverse(top.second), at_rest(top.first));
  if (misfit(through_top) <= 1e-3 * size || misfit(space) > 0.9 * size) space = through_top;
  for (auto& bind : binds) bind.second = mul(bind.second, space);
  return binds;
}

/// A node that no skin lists keeps its rest transform under its parent.
std::optional<Stance> find_bind_pose(const Figure& figure) {
  const std::vector<doc::Skin>& skins = figure.document.skins;
  std::vector<std::uint32_t> largest_first(skins.size());
  std::iota(largest_first.begin(), largest_first.end(), 0U);
  std::ranges::stable_sort(largest_first, std::greater(),
                           [&](std::uint32_t skin) { return skins[skin].joints.size(); });
  std::map<std::uint32_t, Affined> bound;
  for (const std::uint32_t skin : largest_first) {
    for (const auto& bind : bind_matrices(figure, skin)) bound.insert(bind);
  }
  if (bound.empty()) return std::nullopt;

  const Stance& rest = figure.rest.world;
  Stance stance = rest;
  for (const std::uint32_t node : figure.hierarchy.order()) {
    const doc::Index parent = figure.parent(node);
    if (const auto found = bound.find(node); found != bound.end()) {
      const Mat3d unmirrored = scale_rows(figure.rest.mirrors[node], axes(found->second));
      stance[node] = nearest_vq(to_affine(unmirrored, found->second.origin)).value;
    } else if (parent) {
      stance[node] = mul(mul(rest[node], inverse(rest[*parent])), stance[*parent]);
    }
  }

  // A skin may have been bound before its character was stood on the ground, or anywhere else.
  const auto levels_in = [&](const Stance& pose) {
    std::pair levels{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (const auto& bind : bound) {
      const double level = pose[bind.first].translation.y;
      if (figure.moves_vertices[bind.first])
        levels = {std::min(levels.first, level), std::max(levels.second, level)};
    }
    return levels;
  };
  const auto [off_ground, top] = levels_in(stance);
  const double rise = levels_in(rest).first - off_ground;
  if (top > off_ground && off_ground < 0 &&
      (std::abs(off_ground + rise) < -off_ground / 2 || off_ground < -0.15 * (top - off_ground))) {
    for (VQd& node : stance) node.translation.y += rise;
  }
  return stance;
}

void take_frames(Figure& figure) {
  constexpr std::size_t most_clips = 16;
  constexpr std::size_t most_frames = 128;
  const std::size_t clips = std::min(figure.clips.size(), most_clips);
  for (std::size_t i = 0; i < clips; ++i) {
    const doc::Clip& clip = figure.clips[i * figure.clips.size() / clips];
    Posture posture(figure.nodes);
    const std::size_t count = most_frames / clips;
    for (std::size_t k = 0; k < count; ++k) {
      const double share = static_cast<double>(k) / static_cast<double>(count);
      posture.play(clip, std::lerp(double{clip.start}, double{clip.end}, share), figure.hierarchy);
      figure.frames.push_back(posture.world);
      if (k == 0) figure.first_frames.push_back(posture.world);
    }
  }
}

}  // namespace

Quatd turn_about(const Vec3d& axis, const Vec3d& from, const Vec3d& to) {
  return from_axis_angle(
      axis, std::atan2(dot(cross(from, to), axis), dot(across(from, axis), across(to, axis))));
}

std::span<const Quatd> axis_rotations() {
  static const std::vector<Quatd> all = [] {
    const std::array<Vec3d, 6> directions{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    std::vector<Quatd> rotations;
    for (const Vec3d& x : directions) {
      for (const Vec3d& y : directions) {
        if (dot(x, y) == 0) rotations.push_back(from_rotation_matrix(Mat3d{x, y, cross(x, y)}));
      }
    }
    return rotations;
  }();
  return all;
}

Quatd nearest_axis_rotation(const Quatd& rotation) {
  return std::ranges::max(axis_rotations(), {},
                          [&](const Quatd& q) { return std::abs(dot(q, rotation)); });
}

void turn_part(Stance& stance, std::span<const std::uint32_t> part, const Quatd& turn) {
  const Vec3d pivot = stance[part[0]].translation;
  for (const std::uint32_t node : part)
    stance[node] = {normalize(mul(stance[node].rotation, turn)),
                    pivot + transform_vector(stance[node].translation - pivot, turn)};
}

Posture::Posture(std::span<const doc::Node> of_nodes)
    : nodes(of_nodes), states(nodes.size()), mirrors(nodes.size()), world(nodes.size()) {
  for (const doc::Node& node : nodes) locals.push_back(rest_of(node));
}

void Posture::place(std::uint32_t node) {
  const doc::Index parent = parent_of(nodes[node]);
  const VQVd& local = locals[node];
  const Vec3d above = parent ? mirrors[*parent] : splat(1.0);
  states[node] = world_from_local(local, parent ? states[*parent] : WorldStated{}, nodes[node].rule,
                                  cast<double>(nodes[node].shear));
  mirrors[node] = above * detail::sign(local.scale);
  const Quatd seen = detail::mirror(local.rotation, above);
  world[node] = {parent ? mul(seen, world[*parent].rotation) : seen, states[node].origin};
}

void Posture::place_all(const Hierarchy& hierarchy) {
  for (const std::uint32_t node : hierarchy.order()) place(node);
}

void Posture::play(const doc::Clip& clip, double time, const Hierarchy& hierarchy) {
  for (const Track& track : clip.tracks) evaluate(track, time, locals[track.joint]);
  place_all(hierarchy);
}

Quatd Posture::local_rotation(std::uint32_t node, const Quatd& in_world) const {
  const doc::Index parent = parent_of(nodes[node]);
  if (!parent) return in_world;
  return detail::mirror(normalize(mul(in_world, inverse(world[*parent].rotation))),
                        mirrors[*parent]);
}

Vec3d Posture::local_translation(std::uint32_t node, const Vec3d& in_world) const {
  const doc::Index parent = parent_of(nodes[node]);
  if (!parent) return in_world;
  const std::optional<Affined> back = try_inverse(to_affine(states[*parent]));
  return back ? transform_point(in_world, *back) : locals[node].translation;
}

Figure::Figure(const Document& of_document, std::span<const doc::Clip> of_clips)
    : document(of_document),
      nodes(document.nodes),
      clips(of_clips),
      own_size(nodes.size()),
      hierarchy(nodes),
      is_joint(find_skeleton(document)),
      moves_vertices(find_vertex_movers(document)),
      animated(size()),
      children(size()),
      reach(size()),
      rest(nodes) {
  read_tracks(*this);
  rest.place_all(hierarchy);
  link_children(*this);
  bind = find_bind_pose(*this);
  take_frames(*this);
}

doc::Index Figure::common_ancestor(std::uint32_t a, std::uint32_t b) const {
  doc::Index node = a;
  while (node && !hierarchy.is_at_or_above(*node, b)) node = parent(*node);
  return node;
}

std::vector<std::uint32_t> Figure::path(std::uint32_t upper, std::uint32_t lower) const {
  std::vector<std::uint32_t> chain;
  for (; is_below(lower, upper); lower = *parent(lower)) chain.push_back(lower);
  std::ranges::reverse(chain);
  return chain;
}

doc::Index Figure::main_child(std::uint32_t node) const {
  if (children[node].empty()) return std::nullopt;
  return std::ranges::max(children[node], {}, [&](std::uint32_t child) {
    return distance(node, child) + reach[child];
  });
}

}  // namespace rigor::edit::retargeting
