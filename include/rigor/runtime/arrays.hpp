/// The operations of `math`, element by element over spans of floats. The spans of a call are
/// equally long. An output may be the very span that is an input, but may not otherwise overlap it.
#pragma once

#include <span>

#include "rigor/math.hpp"

namespace rigor {

void mul(std::span<const VQf> child, std::span<const VQf> parent, std::span<VQf> out);
void mul(std::span<const VQSf> child, std::span<const VQSf> parent, std::span<VQSf> out);
void mul(std::span<const Affinef> child, std::span<const Affinef> parent, std::span<Affinef> out);

/// Matrices hold the product under every rule.
void mul(std::span<const VQVf> child, std::span<const VQVf> parent, ScaleRule rule,
         std::span<Affinef> out);

/// Requires a rule other than `classic`, which can shear.
void mul(std::span<const VQVf> child, std::span<const VQVf> parent, ScaleRule rule,
         std::span<VQVf> out);

/// Requires invertible inputs; the others give numbers that are not finite, in their own element.
void inverse(std::span<const VQf> in, std::span<VQf> out);
void inverse(std::span<const VQSf> in, std::span<VQSf> out);
void inverse(std::span<const VQVf> in, std::span<Affinef> out);
void inverse(std::span<const Affinef> in, std::span<Affinef> out);

/// `t` is from 0 to 1.
void lerp(std::span<const VQf> a, std::span<const VQf> b, float t, std::span<VQf> out);
void lerp(std::span<const VQSf> a, std::span<const VQSf> b, float t, std::span<VQSf> out);
void lerp(std::span<const VQVf> a, std::span<const VQVf> b, float t, std::span<VQVf> out);
void lerp(std::span<const Affinef> a, std::span<const Affinef> b, float t, std::span<Affinef> out);
void slerp(std::span<const VQf> a, std::span<const VQf> b, float t, std::span<VQf> out);
void slerp(std::span<const VQSf> a, std::span<const VQSf> b, float t, std::span<VQSf> out);
void slerp(std::span<const VQVf> a, std::span<const VQVf> b, float t, std::span<VQVf> out);

void to_affine(std::span<const VQf> in, std::span<Affinef> out);
void to_affine(std::span<const VQSf> in, std::span<Affinef> out);
void to_affine(std::span<const VQVf> in, std::span<Affinef> out);

/// Vectors that lie a fixed number of bytes apart, such as the positions in a vertex buffer. `Vec`
/// is `Vec3f` or `const Vec3f`. A vector, an array or a span converts to it.
template <class Vec>
struct Strided {
  Vec* first = nullptr;
  std::size_t size = 0;
  std::size_t stride = sizeof(Vec);  ///< A multiple of 4, and at least 12.

  constexpr Strided() = default;
  constexpr Strided(Vec* first_vector, std::size_t count, std::size_t bytes_apart)
      : first(first_vector), size(count), stride(bytes_apart) {}

  template <std::convertible_to<std::span<Vec>> Range>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint rules out a Strided.
  constexpr Strided(Range&& range) : first(std::data(range)), size(std::size(range)) {}

  constexpr operator Strided<const Vec>() const requires(!std::is_const_v<Vec>) {
    return {first, size, stride};
  }
};

/// Many points, vectors or normals through one transform. The bytes between them are not touched.
void transform_points(Strided<const Vec3f> in, const Affinef& transform, Strided<Vec3f> out);
void transform_vectors(Strided<const Vec3f> in, const Affinef& transform, Strided<Vec3f> out);
void transform_normals(Strided<const Vec3f> in, const Affinef& transform, Strided<Vec3f> out);

/// Any other type becomes a matrix once.
template <detail::AnyTransform Transform>
void transform_points(Strided<const Vec3f> in, const Transform& transform, Strided<Vec3f> out) {
  transform_points(in, cast<float>(to_affine(transform)), out);
}

template <detail::AnyTransform Transform>
void transform_vectors(Strided<const Vec3f> in, const Transform& transform, Strided<Vec3f> out) {
  transform_vectors(in, cast<float>(to_affine(transform)), out);
}

template <detail::AnyTransform Transform>
void transform_normals(Strided<const Vec3f> in, const Transform& transform, Strided<Vec3f> out) {
  transform_normals(in, cast<float>(to_affine(transform)), out);
}

}  // namespace rigor
