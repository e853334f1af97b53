/// Bounds the error of a packed clip over a stretch of time, and not only at some moments of it.
#pragma once

#include "clips/clip_data.hpp"
#include "packing/error_meter.hpp"

namespace rigor::detail {

/// The tracks are smooth between each two of these times: their keys, and the last moment before
/// each step.
[[nodiscard]] std::vector<float> corners_of(std::span<const Track> tracks);

class IntervalMeter {
 public:
  /// Both clips as a game would play them at one time.
  struct Moment {
    float time = std::numeric_limits<float>::quiet_NaN();
    std::vector<VQVf> packed;  ///< Local transforms.
    std::vector<VQVf> source;
    std::vector<Affined> wanted;  ///< The source's world matrices.
    std::vector<Affined> change;  ///< What the packed clip adds to those.
  };

  /// `tracks` are those of `source`. `packed` has no added samples.
  IntervalMeter(const Clip& packed, const Clip& source, std::span<const Track> tracks,
                ErrorMeter& meter);

  /// From now on the packed clip plays with these added samples, whatever the interval.
  void play_with(SampleTree added);

  /// It is valid until the next call.
  [[nodiscard]] const Moment& at(float time);

  /// No point that counts is further from its place, at any time from `from` to `to`. Both lie
  /// between the same two samples, added ones included. It is at least `floor`, and the work stops
  /// once it is known to be over `ceiling`.
  [[nodiscard]] double bound(float from, float to, double floor, double ceiling);

 private:
  static constexpr std::size_t steps = 4;

  void measure(float time, Moment& moment);
  [[nodiscard]] bool source_spins() const;
  [[nodiscard]] double smooth_bound(float from, float to, double floor, double ceiling,
                                    unsigned halvings);

  const Clip& packed_;
  const Clip& source_;
  ErrorMeter& meter_;
  SampleTree added_;
  std::vector<float> corners_;
  std::vector<std::uint32_t> splined_;  ///< The joints whose rotations are cubic.

  // Scratch.
  Pose pose_;
  std::array<Moment, steps + 1> moments_;
};

}  // namespace rigor::detail
