/// The four ways in which scale passes from a parent to its child.
#pragma once

#include <string_view>

#include "rigor/math/widen.hpp"

namespace rigor {

enum class ScaleRule : std::uint8_t {
  classic,     ///< The parent's whole matrix applies, which can shear. glTF, FBX `RSrs`.
  softimage,   ///< Scales multiply per axis and rotations multiply. FBX `RrSs`.
  aligned,     ///< As `softimage`, but a mirrored parent mirrors its children. Blender "Aligned".
  compensate,  ///< The parent's own scale moves the child but does not scale it. FBX `Rrs`.
};

inline constexpr std::array<ScaleRule, 4> scale_rules{ScaleRule::classic, ScaleRule::softimage,
                                                      ScaleRule::aligned, ScaleRule::compensate};

[[nodiscard]] constexpr std::string_view to_string(ScaleRule rule) {
  constexpr std::array<std::string_view, 4> names{"classic", "softimage", "aligned", "compensate"};
  return names[static_cast<std::size_t>(rule)];
}

[[nodiscard]] constexpr std::optional<ScaleRule> parse_scale_rule(std::string_view name) {
  for (const ScaleRule rule : scale_rules) {
    if (to_string(rule) == name) return rule;
  }
  return std::nullopt;
}

/// All that a node passes to its children. A world matrix alone is not enough when rules mix. The
/// default is the state above a root.
template <std::floating_point T>
struct WorldState {
  Mat3<T> frame{};           ///< The axes before the effective scale.
  Vec3<T> carried{1, 1, 1};  ///< The scale that came from the ancestors.
  Vec3<T> scale{1, 1, 1};    ///< The node's own scale.
  Vec3<T> origin{};

  friend constexpr bool operator==(const WorldState&, const WorldState&) = default;
};

using WorldStatef = WorldState<float>;
using WorldStated = WorldState<double>;

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> effective_scale(const WorldState<T>& state) {
  return state.scale * state.carried;
}

/// The node's world matrix.
template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const WorldState<T>& state) {
  return to_affine(scale_rows(effective_scale(state), state.frame), state.origin);
}

namespace detail {

/// The definition of the rules: the state of a child whose local transform is the identity.
template <class T>
constexpr WorldState<T> inherit(const WorldState<T>& parent, ScaleRule rule) {
  const Vec3<T> e = effective_scale(parent);
  WorldState<T> child{.frame = parent.frame, .origin = parent.origin};
  switch (rule) {
    case ScaleRule::classic: child.frame = scale_rows(e, parent.frame); break;
    case ScaleRule::softimage: child.carried = e; break;
    case ScaleRule::aligned:
      child.frame = scale_rows(sign(e), parent.frame);
      child.carried = abs(e);
      break;
    case ScaleRule::compensate: child.carried = parent.carried; break;
  }
  return child;
}

/// `D R D` for `D = diag(sign scale)`: the rotation as seen in the parent's mirror. It is its own
/// inverse.
template <class T>
constexpr Quat<T> mirror(const Quat<T>& rotation, const Vec3<T>& scale) {
  const Vec3<T> s = sign(scale);
  return quat(vector_part(rotation) * Vec3<T>{s.y * s.z, s.x * s.z, s.x * s.y}, rotation.w);
}

}  // namespace detail

/// The state of a node whose whole local matrix counts as its rotation, with a scale of 1. This is
/// how a sheared matrix enters a hierarchy.
template <std::floating_point T>
[[nodiscard]] constexpr WorldState<T> world_from_local(const Affine<T>& local,
                                                       const WorldState<T>& parent,
                                                       ScaleRule rule) {
  WorldState<T> world = detail::inherit(parent, rule);
  world.frame = mul(axes(local), world.frame);
  world.origin = transform_point(local.origin, to_affine(parent));
  return world;
}

/// One step down a hierarchy, for any mixture of rules. Nothing is divided, so zero is an ordinary
/// scale. `shear` applies between the node's scale and its rotation.
template <std::floating_point T>
[[nodiscard]] constexpr WorldState<T> world_from_local(const VQV<T>& local,
                                                       const WorldState<T>& parent, ScaleRule rule,
                                                       const Mat3<T>& shear = {}) {
  const Affine<T> unscaled = to_affine(VQM<T>{local.rotation, local.translation, shear});
  WorldState<T> world = world_from_local(unscaled, parent, rule);
  world.scale = local.scale;
  return world;
}

/// The world transform of `child` under `parent`, in a tree that follows one rule throughout. It
/// is a VQV, except under `classic`, which can shear and gives a VQM.
template <ScaleRule Rule, std::floating_point T>
[[nodiscard]] constexpr auto mul(const VQV<T>& child, const VQV<T>& parent) {
  if constexpr (Rule == ScaleRule::classic) {
    return mul(to_vqm(child), to_vqm(parent));
  } else {
    VQV<T> seen = child;
    if constexpr (Rule == ScaleRule::aligned) {
      seen.rotation = detail::mirror(child.rotation, parent.scale);
    }
    VQV<T> world = detail::mul_parts(seen, parent);
    if constexpr (Rule == ScaleRule::compensate) world.scale = child.scale;
    return world;
  }
}

/// The same for a rule that is known only at run time.
template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> mul(const VQV<T>& child, const VQV<T>& parent, ScaleRule rule) {
  switch (rule) {
    case ScaleRule::softimage: return to_vqm(mul<ScaleRule::softimage>(child, parent));
    case ScaleRule::aligned: return to_vqm(mul<ScaleRule::aligned>(child, parent));
    case ScaleRule::compensate: return to_vqm(mul<ScaleRule::compensate>(child, parent));
    case ScaleRule::classic: break;
  }
  return mul<ScaleRule::classic>(child, parent);
}

}  // namespace rigor
