#include "retarget/shoe.hpp"

#include <algorithm>
#include <limits>

namespace rigor::edit::retargeting {
namespace {

/// The points that are furthest in each of some directions. Those are closest together about
/// `down`, where a long sole meets the ground at a slight angle.
std::vector<Vec3d> outermost(std::span<const Vec3d> points, const Vec3d& down) {
  constexpr int bearings = 16;
  const Quatd to_own_space = rotation_between(Vec3d{0, -1, 0}, down);
  std::vector<Vec3d> kept;
  for (const double tilt : {0.0, 6.0, 15.0, 28.0, 45.0, 65.0, 90.0, 120.0, 155.0}) {
    for (int bearing = 0; bearing < (tilt > 0 ? bearings : 1); ++bearing) {
      const Quatd lean = mul(from_axis_angle(Vec3d{1, 0, 0}, radians(tilt)),
                             from_axis_angle(Vec3d{0, 1, 0}, radians(360.0 * bearing / bearings)));
      const Vec3d direction = transform_vector(Vec3d{0, -1, 0}, mul(lean, to_own_space));
      const Vec3d furthest =
          std::ranges::max(points, {}, [&](const Vec3d& point) { return dot(point, direction); });
      if (std::ranges::count(kept, furthest) == 0) kept.push_back(furthest);
    }
  }
  return kept;
}

}  // namespace

void for_each_vertex(const Figure& figure,
                     const std::function<void(std::uint32_t node, const Vec3d& place)>& visit) {
  const auto without_scale = [&](std::uint32_t node) {
    return mul(to_affine(figure.rest.states[node]), to_affine(inverse(figure.rest.world[node])));
  };
  for (std::uint32_t node = 0; node < figure.size(); ++node) {
    const doc::Node& own = figure.nodes[node];
    if (!own.mesh || !own.visible) continue;
    std::vector<std::uint32_t> joints{node};
    std::vector<Affined> palette{without_scale(node)};
    if (own.skin) {
      const doc::Skin& skin = figure.document.skins[*own.skin];
      joints = skin.joints;
      palette.clear();
      for (std::size_t i = 0; i < joints.size(); ++i)
        palette.push_back(
            mul(skin.inverse_binds.empty() ? Affined{} : cast<double>(skin.inverse_binds[i]),
                without_scale(joints[i])));
    }
    for (const doc::Primitive& primitive : figure.document.meshes[*own.mesh].primitives) {
      const std::size_t width = own.skin ? primitive.weights_per_vertex : 0;
      for (std::size_t v = 0; v < primitive.positions.size() && (width > 0 || !own.skin); ++v) {
        const auto weights = std::span(primitive.weights).subspan(v * width, width);
        const auto heaviest =
            static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
        const std::size_t entry = width > 0 ? primitive.joints[v * width + heaviest] : 0;
        visit(joints[entry], transform_point(cast<double>(primitive.positions[v]), palette[entry]));
      }
    }
  }
}

double Shoe::lowest(const VQd& world) const {
  const Vec3d up = inverse_transform_vector(Vec3d{0, 1, 0}, world);
  double least = std::numeric_limits<double>::infinity();
  for (const Vec3d& point : points) least = std::min(least, dot(point, up));
  return least + world.translation.y;
}

double lowest_of(std::span<const Shoe> shoes, const Stance& stance) {
  double least = std::numeric_limits<double>::infinity();
  for (const Shoe& shoe : shoes) least = std::min(least, shoe.lowest(stance[shoe.node]));
  return least;
}

std::vector<Shoe> find_shoes(const Figure& figure, std::span<const std::uint32_t> nodes) {
  std::vector<Shoe> shoes;
  shoes.reserve(nodes.size());
  std::vector<Shoe*> shoe_of(figure.size());
  for (const std::uint32_t node : nodes) shoe_of[node] = &shoes.emplace_back(Shoe{node});
  for (const std::uint32_t node : figure.hierarchy.order()) {
    if (!shoe_of[node] && figure.parent(node)) shoe_of[node] = shoe_of[*figure.parent(node)];
  }
  const Stance& rest = figure.rest.world;
  for_each_vertex(figure, [&](std::uint32_t node, const Vec3d& place) {
    if (Shoe* const shoe = shoe_of[node])
      shoe->points.push_back(
          transform_point(transform_point(place, rest[node]), inverse(rest[shoe->node])));
  });
  std::erase_if(shoes, [](const Shoe& shoe) { return shoe.points.empty(); });
  for (Shoe& shoe : shoes)
    shoe.points = outermost(
        shoe.points, inverse_transform_vector(Vec3d{0, -1, 0}, figure.reference()[shoe.node]));
  return shoes;
}

}  // namespace rigor::edit::retargeting
