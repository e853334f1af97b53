/// The keys of a clip's channels and of its root motion.
#pragma once

#include "clips/clip_data.hpp"
#include "rigor/runtime/playback.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {

/// The keys of one target of a clip, if it has any.
template <class Value>
std::optional<Keys<Value>> find_keys(const Clip* clip, std::uint32_t target) {
  if (clip == nullptr) return std::nullopt;
  const ClipData& data = Access::data(*clip);
  const std::span<const Curve> curves = data[data.extras().curves];
  const auto curve = std::ranges::lower_bound(curves, target, {}, &Curve::target);
  if (curve == curves.end() || curve->target != target) return std::nullopt;
  const auto [interpolation, times, values] = keys_of(data, *curve);
  return Keys<Value>(interpolation, times, values);
}

/// The keys of the channel that is number `index` in the caller's list. A rig's clip has its own
/// numbers for its channels, which another rig's need not share.
std::optional<Keys<double>> channel_keys(const Clip* clip, const Channel& channel,
                                         std::uint32_t index);

/// The path along which a clip carries its character. It refers to the clip's keys.
class RootPath {
 public:
  /// The clip may be null.
  explicit RootPath(const Clip* clip);

  [[nodiscard]] bool moves() const { return translation_ || rotation_; }

  /// Whether it is straight, and has one speed from the clip's start to its end.
  [[nodiscard]] bool is_steady() const;

  /// As `root_motion`.
  [[nodiscard]] VQd between(double from, double to) const;

  [[nodiscard]] VQd place_at(double time) const;

 private:
  std::optional<Keys<Vec3d>> translation_;
  std::optional<Keys<Quatd>> rotation_;
  double start_ = 0;
  double end_ = 0;
};

}  // namespace rigor::detail
