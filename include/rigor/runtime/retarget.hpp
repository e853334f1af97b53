/// Plays one skeleton's clips on another, so that many characters can share one copy of them.
#pragma once

#include "rigor/runtime/playback.hpp"

namespace rigor {
namespace detail {
struct RetargeterData;
}

/// The names of a joint of the clips' skeleton, and of the character's joint that follows it.
struct JointPair {
  std::string_view source{};
  std::string_view target{};
};

struct RetargetOptions {
  /// Empty pairs joints by name, whatever their prefix, case and punctuation. Otherwise only these
  /// pair, and the motion of the source's other joints is dropped unless it moves one of these.
  std::span<const JointPair> pairs{};
  /// When pairing by name, drops the motion of joints that the target lacks instead of refusing the
  /// clip. It suits a character without fingers.
  bool skip_missing = false;
  /// A pose of each skeleton in which both stand alike, such as a T-pose. If only one is given, the
  /// other is the rest pose. With neither, the bones' axes are worked out from the rest poses.
  const Pose* source_pose = nullptr;
  const Pose* target_pose = nullptr;
};

/// Carries poses from a source skeleton to a target with other proportions, bone axes, units or
/// order of joints. Both have Y up. The target keeps its bone lengths, turns as the source does,
/// and travels in proportion to its legs. A joint without a partner keeps its rest pose. Feet are
/// not planted: that is for `reach`. It is cheap to copy, and safe to share between threads.
class Retargeter {
 public:
  /// Refuses skeletons that have no joint in common, and a source of more than 2,048 joints. Of
  /// `pairs` it refuses an unknown name, and a target that is named twice.
  static Result<Retargeter> build(const Skeleton& source, const Skeleton& target,
                                  const RetargetOptions& options = {});

  /// A clip of the target, which plays `clip` without a copy of its poses' keys. It has the same
  /// name and events, and its root motion is scaled. Each of `target_channels` plays the one of
  /// `source_channels` that has its name. Refuses a clip that moves a joint which the target lacks.
  Result<Clip> bind(const Clip& clip, std::span<const Channel> source_channels = {},
                    std::span<const Channel> target_channels = {}) const;

  /// Carries one pose, which need not come from a clip. It allocates nothing.
  void carry(const Pose& source, Pose& target) const;

  /// The length of the target's legs, as a multiple of the source's.
  [[nodiscard]] float travel_scale() const;

  /// The source's joint that a joint of the target follows.
  [[nodiscard]] std::optional<std::uint32_t> source_of(std::uint32_t joint) const;

 private:
  friend class Rig;
  explicit Retargeter(std::shared_ptr<const detail::RetargeterData> data)
      : data_(std::move(data)) {}
  std::shared_ptr<const detail::RetargeterData> data_;
};

}  // namespace rigor
