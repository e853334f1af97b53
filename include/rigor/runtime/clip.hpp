#pragma once

#include "rigor/runtime/skeleton.hpp"
#include "rigor/tracks/track.hpp"

namespace rigor {
namespace detail {
struct ClipData;
}

/// A named moment of a clip, such as a footstep.
struct Event {
  float time = 0;
  std::string_view name{};

  friend bool operator==(const Event&, const Event&) = default;
};

/// The keys of one channel: a number that plays beside the pose. They lie as in `Track`.
struct ChannelTrack {
  std::uint32_t channel = 0;  ///< An index into your list of `Channel`s.
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times{};
  std::vector<float> values{};
};

/// What a clip may carry beside its poses. playback.hpp plays it.
struct ClipExtras {
  std::string_view name{};
  /// A translation track, a rotation track, both or neither: the character's own place over the
  /// clip. Their `joint` is the one that the motion was taken from.
  std::span<const Track> root_motion{};
  std::span<const ChannelTrack> channels{};
  std::span<const Event> events{};
};

/// An animation of one skeleton. It has no playback state, so a seek costs what playing does.
class Clip {
 public:
  /// Normalises step and linear rotations. Refuses a joint out of range, two tracks for one part,
  /// times out of order, counts that disagree, a zero rotation and a number that is not finite.
  static Result<Clip> build(const Skeleton& skeleton, std::span<const Track> tracks);

  /// The same clip with a copy of `extras`. Each member that is not empty takes the place of the
  /// clip's own, and the others are kept. The clip grows to span their times. Refuses bad keys as
  /// `build` does, and two tracks for one channel.
  Result<Clip> with(const ClipExtras& extras) const;

  /// The same poses over the same span, with no name, root motion, channels or events.
  [[nodiscard]] Clip without_extras() const;

  [[nodiscard]] std::string_view name() const;

  /// The times of the first and the last key, or 0 if there are none.
  [[nodiscard]] float start() const;
  [[nodiscard]] float end() const;

  /// The memory that the clip holds, beyond its skeleton's.
  [[nodiscard]] std::size_t size_in_bytes() const;

 private:
  friend detail::Access;
  explicit Clip(std::shared_ptr<const detail::ClipData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::ClipData> data_;
};

/// Writes the whole of `pose`, which has the skeleton's size. Each track holds its first and last
/// key outside its own times, and its first at a NaN. A part without a track has its rest value.
void sample(const Clip& clip, float time, Pose& pose);

}  // namespace rigor
