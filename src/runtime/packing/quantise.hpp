/// The codes of one channel in one segment: the writer's side of packed_format.hpp.
#pragma once

#include <algorithm>
#include <cmath>

#include "packing/channels.hpp"

namespace rigor::detail {

/// The samples of one segment.
struct SampleSpan {
  std::size_t first;
  std::size_t count;
};

/// Divides a channel's values in a segment into `2^width` equal bins, each coded as its middle.
class Quantiser {
 public:
  Quantiser() = default;

  /// For values from `low` to `high`, as far as `range` has them.
  Quantiser(ChannelRange range, float low, float high, unsigned width)
      : origin_(range.origin()), step_(range.step()), width_(width), last_code_((1U << width) - 1) {
    const auto in_steps = [&](float value) {
      return step_ > 0 ? std::clamp((value - origin_) / step_, 0.0, most_steps) : 0;
    };
    const double first = in_steps(low);
    const double last = in_steps(high);
    for (extent_ = std::max(std::ceil(last - first), 1.0);; ++extent_) {
      bin_ = extent_ / (last_code_ + 1);
      base_ = std::floor(first + bin_ / 2);
      if (base_ + extent_ - bin_ / 2 >= last) break;
    }
    codes_per_unit_ = step_ > 0 ? 1 / (step_ * bin_) : 0;
  }

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] std::uint8_t base() const { return static_cast<std::uint8_t>(base_); }
  [[nodiscard]] std::uint8_t extent() const { return static_cast<std::uint8_t>(extent_); }

  /// The furthest that a value is from what its code stands for.
  [[nodiscard]] double error() const { return step_ * bin_ / 2; }

  [[nodiscard]] std::uint32_t code(float value) const {
    const double exact = (value - (origin_ + step_ * base_)) * codes_per_unit_;
    return static_cast<std::uint32_t>(min(exact > 0 ? exact + 0.5 : 0, last_code_));
  }

  [[nodiscard]] float value(std::uint32_t code) const {
    return static_cast<float>(origin_ + step_ * (base_ + bin_ * code));
  }

 private:
  double origin_ = 0;
  double step_ = 0;
  unsigned width_ = 0;
  double last_code_ = 0;
  double codes_per_unit_ = 0;
  // These are in steps of the channel's range.
  double base_ = 0;
  double extent_ = 0;
  double bin_ = 0;
};

/// Appends a segment to `tables`. `codes` lie as `[sample][channel]`.
void write_segment(std::span<const Quantiser> quantisers, std::span<const std::uint32_t> codes,
                   PackedTables& tables);

}  // namespace rigor::detail
