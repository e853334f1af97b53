/// Time: loops, clips that keep step, root motion and events. None of it keeps state or allocates.
///
/// An *unwrapped* time runs on past a clip's end, and back before its start, one loop after
/// another. It is a double, so that it stays exact for as long as a game runs.
#pragma once

#include <utility>

#include "rigor/runtime/layers.hpp"

namespace rigor {

/// The time within the clip, from its start up to its end, that an unwrapped time stands for.
[[nodiscard]] float wrap(const Clip& clip, double time);

/// A looping clip, timed by its phase. Clips at one phase are at the same point of their stride,
/// however long each takes over each part of it.
class Cycle {
 public:
  /// One unit of phase is one loop, from the clip's start.
  explicit Cycle(Clip clip);

  /// One unit of phase passes each of `markers` once, at even shares of it: for two feet, the first
  /// lands at 0 and the second at 0.5. Markers are the clip's events of those names. They must take
  /// turns in that order, and one loop may hold several rounds.
  static Result<Cycle> build(Clip clip, std::span<const std::string_view> markers);

  [[nodiscard]] const Clip& clip() const { return clip_; }

  /// How long one unit of phase takes, on average.
  [[nodiscard]] double seconds() const;

  /// From a phase to a time and back. Both run on past the end of a loop.
  [[nodiscard]] double time_at(double phase) const;
  [[nodiscard]] double phase_at(double time) const;

  /// An overriding layer that plays the clip at the phase `to`. `from` is the phase of the frame
  /// before, from which `root_motion` measures. The layer points into this cycle.
  [[nodiscard]] Layer play(double from, double to, float weight = 1) const;

 private:
  Clip clip_;
  std::vector<double> times_;  ///< Of the markers of one loop, then of the first in the next.
  std::size_t per_unit_ = 1;   ///< How many markers one unit of phase passes.
};

/// How the character travels and turns between two unwrapped times, in its own space at `from`. So
/// its place becomes `mul(root_motion(clip, from, to), place)`. `to` may be before `from`.
[[nodiscard]] VQf root_motion(const Clip& clip, double from, double to);

/// Where the clip's own file had the character at its start. It is the identity unless the export
/// brought the clip from across a stage. Start the character there to play the clip as it was
/// staged.
[[nodiscard]] VQf root_start(const Clip& clip);

/// `root_motion` over the `elapsed` seconds of each of the character's clips, blended as their
/// poses are at the joint that the motion was taken from. Additive layers add none.
[[nodiscard]] VQf root_motion(const Character& character);

/// A number that clips animate beside the pose: a morph target's weight, or one of your own.
struct Channel {
  std::string_view name{};
  std::uint32_t joint = 0;  ///< The joint whose masks apply to it.
  float rest = 0;           ///< Its value where a clip has no keys for it.
};

/// Samples and blends each of `channels` into its place in `values`, as the pose is blended. An
/// additive layer adds its difference from its reference: see `Layer::channels_from`.
void sample(std::span<const Channel> channels, const Character& character, std::span<float> values);

/// Some of a clip's events, in the order that they were passed. It refers to the clip.
class PassedEvents {
 public:
  class Iterator {
   public:
    using value_type = Event;
    using difference_type = std::int64_t;

    Iterator() = default;
    Event operator*() const;
    Iterator& operator++() {
      index_ += step_;
      return *this;
    }
    Iterator operator++(int) { return {clip_, std::exchange(index_, index_ + step_), step_}; }
    bool operator==(const Iterator&) const = default;

   private:
    friend PassedEvents;
    Iterator(const Clip* clip, std::int64_t index, std::int64_t step)
        : clip_(clip), index_(index), step_(step) {}

    const Clip* clip_ = nullptr;
    std::int64_t index_ = 0;  ///< It counts on through the loops.
    std::int64_t step_ = 1;
  };

  [[nodiscard]] Iterator begin() const { return begin_; }
  [[nodiscard]] Iterator end() const { return end_; }
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>((end_.index_ - begin_.index_) * begin_.step_);
  }

  /// Requires an index under `size`.
  [[nodiscard]] Event operator[](std::size_t index) const {
    return *Iterator(begin_.clip_, begin_.index_ + static_cast<std::int64_t>(index) * begin_.step_,
                     begin_.step_);
  }

 private:
  friend PassedEvents events_between(const Clip& clip, double from, double to);
  PassedEvents(const Clip& clip, std::int64_t first, std::int64_t end, std::int64_t step)
      : begin_(&clip, first, step), end_(&clip, end, step) {}

  Iterator begin_;
  Iterator end_;
};

/// The events from one unwrapped time up to another, forwards or backwards. One at the earlier time
/// is among them and one at the later is not, so frames that follow each other get each exactly
/// once a loop. An event at the clip's very end comes when that is reached.
[[nodiscard]] PassedEvents events_between(const Clip& clip, double from, double to);

}  // namespace rigor
