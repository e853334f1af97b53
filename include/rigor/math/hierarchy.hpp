/// Walking a hierarchy backwards: each function solves `world = local under parent` for another
/// unknown. An empty result means that there is no single exact answer.
#pragma once

#include "rigor/math/narrow.hpp"

namespace rigor {

/// `world` in the space of `other`, for any two types: `mul(result, other)` is `world`. For a group
/// type and its parent, that is the local transform. Empty if `other` has no inverse.
template <detail::AnyTransform World, detail::AnyTransform Other>
[[nodiscard]] constexpr auto relative_to(const World& world, const Other& other) {
  const auto back = try_inverse(other);
  return back ? std::optional(mul(world, *back)) : std::nullopt;
}

/// The parent for which `mul(local, parent)` is `world`. Empty if `local` has no inverse.
template <detail::AnyTransform World, detail::AnyTransform Local>
[[nodiscard]] constexpr auto parent_from_world(const World& world, const Local& local) {
  const auto back = try_inverse(local);
  return back ? std::optional(mul(*back, world)) : std::nullopt;
}

/// The local matrix that puts a node at `world`, under any mixture of rules. It may shear:
/// `nearest_vqv` says by how much. Empty under a parent with a zero scale.
template <std::floating_point T>
[[nodiscard]] constexpr std::optional<Affine<T>> local_from_world(const Affine<T>& world,
                                                                  const WorldState<T>& parent,
                                                                  ScaleRule rule) {
  const WorldState<T> inherited = detail::inherit(parent, rule);
  const std::optional<Mat3<T>> unframe = try_inverse(inherited.frame);
  const std::optional<Mat3<T>> unparent = try_inverse(axes(to_affine(parent)));
  if (!unframe || !unparent || !detail::has_reciprocal(inherited.carried)) return std::nullopt;
  const Mat3<T> uncarried = scale_rows(detail::splat(T(1)) / inherited.carried, axes(world));
  return detail::if_finite(to_affine(mul(uncarried, *unframe),
                                     transform_vector(world.origin - parent.origin, *unparent)));
}

/// Undoes `mul<rule>(local, parent)`, keeping signs. Empty under a zero scale, and under `classic`
/// where the local transform would have to shear.
template <std::floating_point T>
[[nodiscard]] std::optional<VQV<T>> local_from_world(const VQV<T>& world, const VQV<T>& parent,
                                                     ScaleRule rule) {
  if (!detail::has_reciprocal(parent.scale)) return std::nullopt;
  VQV<T> local{.rotation = mul(world.rotation, inverse(parent.rotation)),
               .translation = inverse_transform_point(world.translation, parent),
               .scale = rule == ScaleRule::compensate ? world.scale : world.scale / parent.scale};
  if (rule == ScaleRule::aligned || rule == ScaleRule::classic) {
    local.rotation = detail::mirror(local.rotation, parent.scale);
  }
  if (rule != ScaleRule::classic) return detail::if_finite(local);
  const Affine<T> a = to_affine(world);
  const auto undo = [&](const Vec3<T>& axis) { return inverse_transform_vector(axis, parent); };
  return try_to_vqv(Affine<T>{undo(a.x), undo(a.y), undo(a.z), local.translation},
                    {local.scale, local.rotation});
}

/// The parent's world matrix, from its child's state. Nothing is divided, so zero scales are fine.
/// Under `compensate` the child does not reveal the parent's own scale, and the result is empty
/// unless the caller gives it.
template <std::floating_point T>
[[nodiscard]] constexpr std::optional<Affine<T>> parent_from_world(
    const WorldState<T>& world, const VQV<T>& local, ScaleRule rule,
    const std::optional<Vec3<Scalar<T>>>& parent_scale = std::nullopt) {
  if (rule == ScaleRule::compensate && !parent_scale) return std::nullopt;
  const Vec3<T> scale =
      rule == ScaleRule::compensate ? world.carried * *parent_scale : world.carried;
  const Mat3<T> parent = scale_rows(scale, mul(to_mat3(inverse(local.rotation)), world.frame));
  return to_affine(parent, world.origin - transform_vector(local.translation, parent));
}

/// Undoes `mul<rule>(local, parent)`. Empty where `local` has a zero scale, under `classic` where
/// the parent would have to shear, and under `compensate` without `parent_scale`.
template <std::floating_point T>
[[nodiscard]] std::optional<VQV<T>> parent_from_world(
    const VQV<T>& world, const VQV<T>& local, ScaleRule rule,
    const std::optional<Vec3<Scalar<T>>>& parent_scale = std::nullopt) {
  const bool compensates = rule == ScaleRule::compensate;
  if (compensates ? !parent_scale : !detail::has_reciprocal(local.scale)) return std::nullopt;
  VQV<T> parent{.scale = compensates ? *parent_scale : world.scale / local.scale};
  const bool mirrors = rule == ScaleRule::aligned || rule == ScaleRule::classic;
  const Quat<T> seen = mirrors ? detail::mirror(local.rotation, parent.scale) : local.rotation;
  parent.rotation = mul(inverse(seen), world.rotation);
  if (rule == ScaleRule::classic) {
    return try_to_vqv(to_affine(mul(inverse(local), world)), {parent.scale, parent.rotation});
  }
  parent.translation = world.translation - transform_vector(local.translation, parent);
  return detail::if_finite(parent);
}

/// A local transform that keeps a node in its place.
template <std::floating_point T>
struct KeptPlace {
  Affine<T> exact{};      ///< Always right, and may shear.
  Fit<VQV<T>> nearest{};  ///< With the old scale's signs where the new parent allows them.
};

namespace detail {

template <class T>
std::optional<KeptPlace<T>> keep_place(const VQV<T>& local, const WorldState<T>& old_parent,
                                       ScaleRule old_rule, const WorldState<T>& new_parent,
                                       ScaleRule new_rule) {
  const WorldState<T> world = world_from_local(local, old_parent, old_rule);
  const std::optional<Affine<T>> exact = local_from_world(to_affine(world), new_parent, new_rule);
  if (!exact) return std::nullopt;
  // The frame survives a zero scale of the node's own, so it knows the rotation when `exact` does
  // not.
  const std::optional<Affine<T>> frame = local_from_world(
      to_affine(scale_rows(sign(world.carried), world.frame)), new_parent, new_rule);
  const Quat<T> rotation = frame ? nearest_vqv(*frame).value.rotation : local.rotation;
  return KeptPlace<T>{*exact, nearest_vqv(*exact, {local.scale, rotation})};
}

}  // namespace detail

/// Moves a node to another parent without moving it in the world. Empty if the new parent has a
/// zero scale. Its `classic` descendants stay too; others may not, since its own scale changes.
template <std::floating_point T>
[[nodiscard]] std::optional<KeptPlace<T>> reparent(const VQV<T>& local,
                                                   const WorldState<T>& old_parent,
                                                   const WorldState<T>& new_parent,
                                                   ScaleRule rule) {
  return detail::keep_place(local, old_parent, rule, new_parent, rule);
}

/// Changes a node's rule without moving it in the world. Empty if the parent has a zero scale.
template <std::floating_point T>
[[nodiscard]] std::optional<KeptPlace<T>> change_rule(const VQV<T>& local,
                                                      const WorldState<T>& parent,
                                                      ScaleRule old_rule, ScaleRule new_rule) {
  return detail::keep_place(local, parent, old_rule, parent, new_rule);
}

}  // namespace rigor
