/// Takes a built clip apart again, for tools that read a `.rig` file into something editable.
#pragma once

#include "rigor/runtime/clip.hpp"

namespace rigor::detail {

/// Tracks that move as the clip does. They may have more keys than those that it was built from.
[[nodiscard]] std::vector<Track> tracks_of(const Clip& clip);

/// The bytes of times and values that `tracks_of` would allocate, but for the keys of flicks.
/// Packed samples can take no bits at all, so the size of a clip does not bound this.
[[nodiscard]] std::uint64_t unpacked_track_bytes(const Clip& clip);

/// A copy of `ClipExtras`. The names of the events are still the clip's.
struct UnpackedExtras {
  std::vector<Track> root_motion;
  std::vector<ChannelTrack> channels;
  std::vector<Event> events;
};

[[nodiscard]] UnpackedExtras extras_of(const Clip& clip);

}  // namespace rigor::detail
