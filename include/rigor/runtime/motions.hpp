/// What a `Player` can play: clips, blend spaces of them, and the layers to play them on.
#pragma once

#include "rigor/runtime/rig.hpp"

namespace rigor {
namespace detail {
struct MotionSetData;
}

/// A position in a blend space. A space of one dimension has only `x`.
struct BlendPoint {
  float x = 0;
  float y = 0;
};

/// What says where each clip of a blend space lies, if you do not.
enum class BlendBy : std::uint8_t {
  speed,    ///< One dimension: how fast it travels over the ground, in units a second.
  velocity  ///< Two: its travel along the character's own x, and along its z.
};

/// Clips that play as one motion, such as an idle, a walk and a run. The two or three round a point
/// are blended, and kept in step by the contacts of their feet.
struct BlendSpace {
  std::string_view name{};
  std::pmr::vector<std::string_view> clips{};  ///< By name: from 1 to 64.
  BlendBy by = BlendBy::speed;
  /// One for each clip, in any unit. Leave it empty to have them measured: the character then
  /// travels at just the speed or velocity that it is asked for.
  std::pmr::vector<BlendPoint> points{};
};

/// The joints of a leg, each below the one before. Without a toe, `toe` is the ankle again, and
/// without a foot, both are the knee. The ankle of an IK rig may hang from outside the leg.
struct Leg {
  std::uint32_t hip = 0;
  std::uint32_t knee = 0;
  std::uint32_t ankle = 0;
  std::uint32_t toe = 0;  ///< The joint that a lock holds still.

  friend bool operator==(const Leg&, const Leg&) = default;
};

struct MotionSetOptions {
  std::pmr::vector<BlendSpace> blend_spaces{};
  /// Layer 0 is the whole body. These are the masks of layers 1, 2 and so on, as `subtree_mask`
  /// makes them. Each layer replaces those under it. An empty mask covers every joint.
  std::pmr::vector<std::span<const float>> layers{};
  /// A leg is found for each joint that has a channel called `contact`. One that is given here
  /// takes the place of the leg that has its ankle.
  std::pmr::vector<Leg> legs{};
};

/// The motions of one kind of character, measured once and shared by all its players. Motions are
/// numbered from 0: the blend spaces, then the clips. Y is up. It is immutable and cheap to copy.
class MotionSet {
 public:
  /// Keeps the clips, and copies the options into `memory`. Refuses a clip of another skeleton, a
  /// name that no clip has, two clips at one point, a mask of the wrong size and a leg that is
  /// none.
  static Result<MotionSet> build(
      const Skeleton& skeleton, std::span<const Clip> clips, std::span<const Channel> channels,
      const MotionSetOptions& options = {},
      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// The same for all that a rig has.
  static Result<MotionSet> build(
      const Rig& rig, const MotionSetOptions& options = {},
      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  [[nodiscard]] const Skeleton& skeleton() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t layer_count() const;
  [[nodiscard]] std::size_t channel_count() const;

  /// The first motion of that name.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  [[nodiscard]] std::string_view name(std::uint32_t motion) const;

  /// Where each clip of a blend space lies, as given or measured. Empty for a clip.
  [[nodiscard]] std::span<const BlendPoint> points(std::uint32_t motion) const;

  /// The legs whose feet a player locks. A foot that moves with no knee has none.
  [[nodiscard]] std::span<const Leg> legs() const;

 private:
  friend detail::Access;
  explicit MotionSet(std::shared_ptr<const detail::MotionSetData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::MotionSetData> data_;
};

}  // namespace rigor
