#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rigor/base/result.hpp"
#include "rigor/runtime/pose.hpp"

namespace rigor {
namespace detail {
struct SkeletonData;
}

class Clip;

inline constexpr std::int32_t no_parent = -1;

/// The editable description of one node of a skeleton.
struct Joint {
  std::string name{};
  std::int32_t parent = no_parent;
  ScaleRule rule = ScaleRule::classic;
  VQVf rest{};
  /// Applies between the scale and the rotation, and is never animated. A local matrix that no VQV
  /// holds goes here, with only its translation in `rest`.
  Mat3f shear{};
};

/// The types that can hold a rig's world transforms, narrowest first.
enum class TransformType : std::uint8_t { vq, vqs, vqv, affine };

/// A forest of joints, each with its own scale rule. Every function keeps the caller's numbering.
class Skeleton {
 public:
  /// A skeleton with no joints.
  Skeleton();

  /// Children may come before their parents, and there may be several roots. Normalises the
  /// rotations. Refuses a parent out of range, a cycle, a zero rotation and a number that is not
  /// finite.
  static Result<Skeleton> build(std::vector<Joint> joints);

  [[nodiscard]] std::size_t size() const;
  /// For the skeleton of a `Rig`, the first call copies the names out of the file.
  [[nodiscard]] std::span<const Joint> joints() const;
  /// These two of one joint never allocate.
  [[nodiscard]] std::string_view name(std::uint32_t joint) const;
  [[nodiscard]] std::int32_t parent(std::uint32_t joint) const;
  [[nodiscard]] const Pose& rest_pose() const;

  /// The index of every joint, each after its parent and directly before its descendants.
  [[nodiscard]] std::span<const std::uint32_t> depth_first() const;

  /// The first joint of that name.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

  /// The same joints, all under one rule. This skeleton's clips and skins work with it.
  [[nodiscard]] Skeleton with_rule(ScaleRule rule) const;

  /// The narrowest type that is sure to hold every world transform, at rest and in any blend of
  /// `clips`. It goes by the rules and by which scales occur, not by how the joints turn.
  [[nodiscard]] TransformType world_type(std::span<const Clip> clips = {}) const;

 private:
  friend detail::Access;
  explicit Skeleton(std::shared_ptr<const detail::SkeletonData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::SkeletonData> data_;
};

}  // namespace rigor
