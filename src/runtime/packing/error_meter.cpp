#include "packing/error_meter.hpp"

#include <algorithm>

#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

/// A joint that shrinks counts points further out in its own space, but only until it is this share
/// of its largest size. Otherwise no number of bits would do as it collapses.
constexpr double collapsed_share = 0.01;

Vec3d larger(const Vec3d& a, const Vec3d& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

/// The square of the most that `m` lengthens any vector, which is the largest eigenvalue of `m mᵀ`.
/// It is the lesser of two bounds on that: one is exact for what a small turn adds to a matrix,
/// which has a determinant of 0, and one for what a uniform scale adds.
double greatest_square_stretch(const Mat3d& m) {
  const Mat3d gram = mul(m, transpose(m));
  const double sum = gram.x.x + gram.y.y + gram.z.z;
  if (sum == 0) return 0;
  const double squares = dot(gram.x, gram.x) + dot(gram.y, gram.y) + dot(gram.z, gram.z);
  const double product = determinant(m) * determinant(m);
  return min(sum / 2 + std::sqrt(max(squares / 2 - sum * sum / 4 + 2 * product / sum, 0.0)),
             sum / 3 + std::sqrt(max(2 * (squares / 3 - sum * sum / 9), 0.0)));
}

/// The furthest that `change` moves a point of the ellipsoid with these radii, or a little more.
double furthest_within(const Vec3d& radii, const Affined& change) {
  const Mat3d m = scale_rows(radii, axes(change));
  const Vec3d& move = change.origin;
  const Vec3d along{dot(m.x, move), dot(m.y, move), dot(m.z, move)};
  return std::sqrt(dot(move, move) + 2 * std::sqrt(dot(along, along)) + greatest_square_stretch(m));
}

Vec3d axis_sizes(const Affined& m) {
  return {std::sqrt(dot(m.x, m.x)), std::sqrt(dot(m.y, m.y)), std::sqrt(dot(m.z, m.z))};
}

}  // namespace

double ErrorMeter::Box::furthest(const Affined& transform) const {
  double square = 0;
  for (unsigned corner = 0; corner < 8 && !is_empty(); ++corner) {
    const auto end = [&](unsigned axis) { return ((corner >> axis & 1) != 0 ? high : low)[axis]; };
    const Vec3d moved = transform_point(Vec3d{end(0), end(1), end(2)}, transform);
    square = max(square, dot(moved, moved));
  }
  return std::sqrt(square);
}

ErrorMeter::ErrorMeter(const Skeleton& skeleton, const PackOptions& options,
                       const SampledPoses& source)
    : skeleton_(skeleton),
      joints_(skeleton.joints()),
      reach_(options.reach),
      meshes_(options.meshes),
      boxes_(skeleton.size()),
      levers_(skeleton.size()),
      rest_sizes_(skeleton.size()),
      least_sizes_(skeleton.size()),
      is_classic_(Access::data(skeleton).all_classic && Access::data(skeleton).shears.empty()),
      states_(skeleton.size()),
      got_(skeleton.size()),
      wanted_(skeleton.size()) {
  for (const SkinnedVertices& mesh : meshes_) add_to_boxes(mesh);
  std::vector<VQVf> rest(skeleton.size());
  Access::data(skeleton).rest.get_all(rest);
  to_world(rest, wanted_);
  std::ranges::transform(wanted_, rest_sizes_.begin(), axis_sizes);
  find_levers(source);
}

void ErrorMeter::add_to_boxes(const SkinnedVertices& mesh) {
  const std::span<const Vec3f> positions = mesh.vertices.positions;
  const std::span<const Influences> influences = mesh.vertices.influences;
  for (std::size_t i = 0; i < influences.size(); ++i) {
    const Vec3f& position = positions[i / mesh.vertices.influence_sets];
    for (std::size_t k = 0; k < 4; ++k) {
      if (influences[i].weights[k] == 0) continue;
      const std::size_t entry = influences[i].entries[k];
      const Vec3d local = cast<double>(transform_point(position, mesh.skin->inverse_bind(entry)));
      Box& box = boxes_[mesh.skin->joints()[entry]];
      box = {-larger(-box.low, -local), larger(box.high, local)};
    }
  }
  for (const std::uint32_t joint : mesh.skin->joints())
    boxes_[joint].radius = boxes_[joint].furthest({});
}

void ErrorMeter::find_levers(const SampledPoses& source) {
  const std::span<const Joint> joints = skeleton_.joints();
  const std::span<const std::uint32_t> order = skeleton_.depth_first();
  std::vector<Vec3d> longest_axes(joints.size());
  for (std::size_t sample = 0; sample < source.size(); ++sample) {
    to_world(source[sample], wanted_);
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
      longest_axes[joint] = larger(longest_axes[joint], axis_sizes(wanted_[joint]));
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const std::int32_t parent = joints[joint].parent;
    levers_[joint].translation = parent == no_parent ? splat(1.0) : longest_axes[parent];
    least_sizes_[joint] = collapsed_share * max_abs(longest_axes[joint]);
  }

  std::vector<double> lengths(joints.size());
  for (std::size_t sample = 0; sample < source.size(); ++sample) {
    to_world(source[sample], wanted_);
    std::fill(lengths.begin(), lengths.end(), 0.0);
    for (auto joint = order.rbegin(); joint != order.rend(); ++joint) {
      const Affined& world = wanted_[*joint];
      const double furthest = max(lengths[*joint], extent(*joint, world));
      levers_[*joint].length = max(levers_[*joint].length, furthest);
      const std::int32_t parent = joints[*joint].parent;
      if (parent == no_parent) continue;
      lengths[parent] =
          max(lengths[parent], furthest + length(world.origin - wanted_[parent].origin));
    }
  }
}

void ErrorMeter::to_world(std::span<const VQVf> locals, std::span<Affined> world) {
  constexpr WorldStated above_a_root;
  for (const std::uint32_t joint : skeleton_.depth_first()) {
    const std::int32_t parent = joints_[joint].parent;
    states_[joint] =
        state_of(joint, locals[joint], parent == no_parent ? above_a_root : states_[parent]);
    world[joint] = to_affine(states_[joint]);
  }
}

Vec3d ErrorMeter::radii(std::size_t joint, const Affined& wanted) const {
  Vec3d radii = axis_sizes(wanted);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = max(min(radii[axis], rest_sizes_[joint][axis]), least_sizes_[joint]);
    radii[axis] = size > 0 ? reach_ / size : reach_;
  }
  return radii;
}

double ErrorMeter::extent(std::size_t joint, const Affined& world) const {
  return std::max({reach_, max_abs(radii(joint, world) * axis_sizes(world)),
                   boxes_[joint].furthest(to_affine(axes(world)))});
}

double ErrorMeter::bound(std::size_t joint, const Affined& change, const Vec3d& radii,
                         double floor) const {
  const double move = std::sqrt(dot(change.origin, change.origin));
  const double stretch =
      std::sqrt(dot(change.x, change.x) + dot(change.y, change.y) + dot(change.z, change.z));
  if (!is_finite(move + stretch)) return std::numeric_limits<double>::infinity();
  if (move + stretch * max_abs(radii) > floor) floor = max(floor, furthest_within(radii, change));
  if (move + stretch * boxes_[joint].radius > floor)
    floor = max(floor, boxes_[joint].furthest(change));
  return floor;
}

double ErrorMeter::distance(std::span<const VQVf> got, std::span<const VQVf> wanted) {
  to_world(got, got_);
  to_world(wanted, wanted_);
  double furthest = 0;
  for (std::size_t joint = 0; joint < got_.size(); ++joint) {
    const Affined change = change_between(got_[joint], wanted_[joint]);
    furthest = max(furthest, furthest_within(radii(joint, wanted_[joint]), change));
  }

  // Skinning is linear in the palette, so the difference of two palettes gives each vertex's move.
  for (const auto& [skin, vertices] : meshes_) {
    palette_.clear();
    for (const std::uint32_t joint : skin->joints()) {
      const Affined inverse_bind = cast<double>(skin->inverse_bind(palette_.size()));
      palette_.push_back(
          to_float3x4(cast<float>(mul(inverse_bind, change_between(got_[joint], wanted_[joint])))));
    }
    moves_.resize(vertices.positions.size());
    deform(vertices, palette_, moves_);
    float square = 0;
    for (const Vec3f& move : moves_) square = max(square, dot(move, move));
    furthest = max(furthest, std::sqrt(double{square}));
  }
  return furthest;
}

}  // namespace rigor::detail
