#include "mirror/symmetry.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "gait/body.hpp"
#include "mirror/sides.hpp"

namespace rigor::edit {
namespace {

/// Shares of the body's height: how far a joint may be from its twin's image in a pose that counts
/// as symmetric, and in a pair that has no names to go by.
constexpr double most_asymmetry = 0.06;
constexpr double most_nameless_asymmetry = 0.02;

/// The directions of a matrix's axes, made square. They are left-handed if it is.
Mat3d directions_of(const Affined& world) {
  const Mat3d rotation = to_mat3(polar(world).rotation);
  return is_mirrored(world) ? scale_rows(splat(-1.0), rotation) : rotation;
}

/// Some exporters number every joint, as in `b_LeftHand_011` and `b_RightHand_08`.
std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

class SymmetryFinder {
 public:
  explicit SymmetryFinder(const Document& document)
      : document_(document),
        nodes_(document.nodes),
        hierarchy_(nodes_),
        body_(find_body(document)),
        children_(nodes_.size() + 1) {
    for (const WorldStated& state : rest_states(nodes_)) rest_.push_back(to_affine(state));
    for (std::uint32_t node = 0; node < nodes_.size(); ++node)
      children_[parent_of(nodes_[node]).value_or(nodes_.size())].push_back(node);
  }

  [[nodiscard]] Result<Symmetry> find() const {
    const Pairing at_rest = pair_up(rest_);
    const std::vector<Affined> bind = bind_pose();
    const Pairing bound = pair_up(bind);
    const bool binds_better = bound.asymmetry + 1e-3 * body_.height < at_rest.asymmetry;
    const Pairing& best = binds_better ? bound : at_rest;
    if (best.asymmetry > most_asymmetry * body_.height) {
      return error_at("mirror", '"' + label_of(nodes_, best.worst) + "\" and \"" +
                                    label_of(nodes_, best.twins[best.worst]) +
                                    "\" are no mirror images of each other at rest. Give the "
                                    "model in a T pose or an A pose as the first file");
    }
    // Of a lopsided rest pose, only the rough way that it faces can be trusted.
    const bool is_posed = at_rest.asymmetry > most_asymmetry * body_.height;
    return describe(best, binds_better ? bind : rest_, upright(at_rest.plane, is_posed ? 7 : 1));
  }

 private:
  struct Pairing {
    Plane plane{};
    std::vector<std::uint32_t> twins{};
    double asymmetry = 0;
    std::uint32_t worst = 0;
  };

  /// The rest pose with each joint below a skin's top as it was bound.
  [[nodiscard]] std::vector<Affined> bind_pose() const {
    std::vector<std::optional<Affined>> locals(nodes_.size());
    for (const doc::Skin& skin : document_.skins) {
      std::map<std::uint32_t, Affined> binds;
      for (std::size_t i = 0; i < skin.inverse_binds.size(); ++i)
        binds[skin.joints[i]] = cast<double>(skin.inverse_binds[i]);
      for (const auto& [joint, inverse_bind] : binds) {
        const doc::Index parent = parent_of(nodes_[joint]);
        if (parent && binds.contains(*parent))
          locals[joint] = parent_from_world(binds.at(*parent), inverse_bind);
      }
    }
    return detail::pass_down(nodes_, Affined{}, [&](std::size_t node, const Affined& above) {
      const doc::Index parent = parent_of(nodes_[node]);
      if (!parent) return rest_[node];
      const auto local = locals[node] ? locals[node] : relative_to(rest_[node], rest_[*parent]);
      return local ? mul(*local, above) : rest_[node];
    });
  }

  /// Pairs the children of twins with each other, from the roots down. `choose(node, candidates)`
  /// gives a node's twin, if it has one.
  template <class Choose>
  void pair_children(std::vector<std::uint32_t>& twins, Choose choose) const {
    for (const std::uint32_t node : hierarchy_.order()) {
      if (twins[node] != node) continue;
      const doc::Index parent = parent_of(nodes_[node]);
      std::vector<std::uint32_t> free = children_[parent ? twins[*parent] : nodes_.size()];
      std::erase_if(free, [&](std::uint32_t other) { return twins[other] != other; });
      if (const doc::Index twin = choose(node, free)) std::swap(twins[node], twins[*twin]);
    }
  }

  [[nodiscard]] doc::Index twin_by_name(std::uint32_t node,
                                        std::span<const std::uint32_t> candidates) const {
    const std::string name = with_sides_swapped(nodes_[node].name);
    if (name == nodes_[node].name) return {};
    for (const bool whole : {true, false}) {
      for (const std::uint32_t other : candidates) {
        const std::string& its = nodes_[other].name;
        if (whole ? its == name : without_number(its) == without_number(name)) return other;
      }
    }
    return {};
  }

  /// The plane that is halfway between twins. Without any it goes through the hips, across the
  /// document's sideways axis.
  [[nodiscard]] Plane plane_between(std::span<const std::uint32_t> twins,
                                    std::span<const Affined> pose) const {
    Vec3d across;
    for (const std::uint32_t node : body_.joints) {
      const Vec3d gap = pose[node].origin - pose[twins[node]].origin;
      across += dot(gap, across) < 0 ? -gap : gap;
    }
    Plane plane{pose[*body_.hips].origin, normalize(across)};
    if (!(length(across) > 1e-3 * body_.height)) plane.normal = document_.space.right;
    return plane;
  }

  /// The nearest plane that stands on the ground, along an axis if it is close to one, and through
  /// the origin if it is close to that. `slack` widens what counts as close.
  [[nodiscard]] Plane upright(Plane plane, double slack = 1) const {
    plane.normal = body_.over_ground(plane.normal);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (std::abs(plane.normal[axis]) < 0.1 * slack) plane.normal[axis] = 0;
    }
    plane.normal = plane.normal == Vec3d{} ? document_.space.right : normalize(plane.normal);
    if (std::abs(dot(plane.point, plane.normal)) < 0.01 * slack * body_.height) plane.point = {};
    return plane;
  }

  [[nodiscard]] Pairing pair_up(std::span<const Affined> pose) const {
    Pairing pairing{.twins = std::vector<std::uint32_t>(nodes_.size())};
    std::vector<std::uint32_t>& twins = pairing.twins;
    std::iota(twins.begin(), twins.end(), 0U);
    pair_children(twins, [&](std::uint32_t node, std::span<const std::uint32_t> candidates) {
      return twin_by_name(node, candidates);
    });
    pairing.plane = plane_between(twins, pose);
    // A pose that stands in the world is mirrored as the world is, and one that leans as it leans.
    if (dot(upright(pairing.plane).normal, pairing.plane.normal) > 0.9995)
      pairing.plane = upright(pairing.plane);

    const Affined reflection = pairing.plane.reflection();
    const auto gap = [&](std::uint32_t a, std::uint32_t b) {
      return length(transform_point(pose[a].origin, reflection) - pose[b].origin);
    };
    // Limbs may start from one point, so the joints at their ends are compared too.
    const auto limb_gap = [&](std::uint32_t a, std::uint32_t b) {
      const std::span<const std::uint32_t> own = hierarchy_.subtree(a);
      double nearest = std::numeric_limits<double>::max();
      for (const std::uint32_t other : hierarchy_.subtree(b))
        nearest = std::min(nearest, gap(own.back(), other));
      return std::max(gap(a, b), nearest);
    };
    pair_children(twins, [&](std::uint32_t node, std::span<const std::uint32_t> candidates) {
      doc::Index twin = twin_by_name(node, candidates);
      double least = twin ? 0 : most_nameless_asymmetry * body_.height;
      // What is its own image has no twin, unless it hangs from one.
      if (std::ranges::count(candidates, node) > 0)
        least = std::min(least, limb_gap(node, node) - 1e-4 * body_.height);
      for (const std::uint32_t other : candidates) {
        if (!(least > 0) || gap(node, other) >= least || limb_gap(node, other) >= least) continue;
        least = limb_gap(node, other);
        twin = other;
      }
      return twin;
    });
    // The trunk should be its own image.
    std::vector<bool> has_twins(nodes_.size());
    for (const std::uint32_t node : body_.joints) has_twins[node] = twins[node] != node;
    mark_ancestors(nodes_, hierarchy_, has_twins);
    for (const std::uint32_t node : body_.joints) {
      if (!has_twins[node] ||
          (twins[node] == node && !hierarchy_.is_at_or_above(*body_.hips, node)) ||
          gap(node, twins[node]) <= pairing.asymmetry)
        continue;
      pairing.asymmetry = gap(node, twins[node]);
      pairing.worst = node;
    }
    return pairing;
  }

  /// `pose` is symmetric about the pairing's plane. `plane` is the mirror for the clips.
  [[nodiscard]] Symmetry describe(const Pairing& pairing, std::span<const Affined> pose,
                                  const Plane& plane) const {
    Symmetry symmetry{.plane = plane, .twins = pairing.twins, .asymmetry = pairing.asymmetry};
    std::ranges::copy_if(body_.joints, std::back_inserter(symmetry.paired_joints),
                         [&](std::uint32_t node) { return pairing.twins[node] != node; });
    symmetry.axes.resize(nodes_.size());
    symmetry.offsets.resize(nodes_.size());
    symmetry.is_lone.resize(nodes_.size());
    for (const std::uint32_t node : hierarchy_.order()) {
      const std::uint32_t twin = pairing.twins[node];
      const doc::Index parent = parent_of(nodes_[node]);
      const bool is_above_hips = node != body_.hips && hierarchy_.is_at_or_above(node, *body_.hips);
      const Mat3d reflection = axes((is_above_hips ? plane : pairing.plane).reflection());
      symmetry.axes[node] =
          mul(mul(directions_of(pose[node]), reflection), transpose(directions_of(pose[twin])));
      symmetry.is_lone[node] = twin == node && parent &&
                               (pairing.twins[*parent] != *parent || symmetry.is_lone[*parent]);

      const auto local_place = [&](std::uint32_t n) {
        const doc::Index above = parent_of(nodes_[n]);
        return above ? relative_to(pose[n], pose[*above]).value_or(Affined{}).origin
                     : pose[n].origin;
      };
      const Mat3d to_parent = parent ? transpose(symmetry.axes[*parent]) : axes(plane.reflection());
      symmetry.offsets[node] = local_place(node) - transform_vector(local_place(twin), to_parent);
      if (node != body_.hips) continue;
      // The hips have no bone to keep, and go exactly where the mirror shows them.
      const Affined above = parent ? rest_[*parent] : Affined{};
      symmetry.offsets[node] =
          relative_to(mul(above, plane.reflection()), above).value_or(Affined{}).origin;
    }
    return symmetry;
  }

  const Document& document_;
  std::span<const doc::Node> nodes_;
  Hierarchy hierarchy_;
  Body body_;
  std::vector<Affined> rest_;
  std::vector<std::vector<std::uint32_t>> children_;  ///< Of each node, and last the roots.
};

}  // namespace

Result<Symmetry> find_symmetry(const Document& document) {
  if (document.nodes.empty()) return Symmetry{};
  return SymmetryFinder(document).find();
}

}  // namespace rigor::edit
