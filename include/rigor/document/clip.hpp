#pragma once

#include "rigor/document/common.hpp"
#include "rigor/tracks/track.hpp"

namespace rigor::doc {

enum class ChannelKind : std::uint8_t {
  morph_weight,  ///< The weight of morph target `index` of the node's mesh.
  visibility,    ///< The node is shown while this is not 0.
  property,      ///< The node's property called `name`.
  /// Something else that a glTF file animates, such as a material's colour. `index` is the channel
  /// in that file's animation. Its keys can be edited; it is saved only with its own file.
  other
};

/// Animated numbers that are no part of a transform.
struct Channel {
  ChannelKind kind = ChannelKind::property;
  Index node{};  ///< Only `other` can be without one.
  std::uint32_t index = 0;
  std::string name{};
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times{};  ///< As in `Track`.
  /// `width` numbers a key. A cubic key has three times as many, as in `Track`.
  std::vector<float> values{};
  std::uint32_t width = 1;  ///< 1 for a morph weight and for visibility.

  bool operator==(const Channel&) const = default;
};

/// A named moment, such as a footstep.
struct Event {
  float time = 0;
  std::string name{};

  bool operator==(const Event&) const = default;
};

struct Clip {
  std::string name{};
  /// Every time below counts from this many seconds on the file's own clock. A reader sets it where
  /// floats could not tell the keys apart, as in a take that starts at 14:00:00.
  double time_offset = 0;
  /// The span to play. glTF has no such thing: there it runs from the first key to the last.
  float start = 0;
  float end = 0;
  std::vector<Track> tracks{};  ///< `Track::joint` is a node.
  std::vector<Channel> channels{};
  std::vector<Event> events{};
  Provenance provenance{};
  double fps = 0;  ///< The frame rate that its file states, or 0. See `frame_rate`.

  bool operator==(const Clip&) const = default;
};

}  // namespace rigor::doc
