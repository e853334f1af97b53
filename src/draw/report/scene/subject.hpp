/// What a report's viewer is asked to show. Check, compare and export each describe theirs so.
#pragma once

#include "rig/surface.hpp"
#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/analysis/playback.hpp"

namespace rigor::draw {

/// An entry of the viewer's menu of engines.
struct EngineChoice {
  std::optional<Engine> engine;  ///< Empty plays the other file as it was authored.
  std::string name;              ///< In the menu.
  std::string caption;           ///< Over the picture.
  double fps = 0;                ///< The rate at which it resamples clips. 0 keeps their keys.
};

enum class Measure : std::uint8_t { joint, vertex, axes };

/// Where the viewer looks for one finding. Nodes and clips are the source's.
struct Spot {
  Measure measure = Measure::joint;
  Moment moment{};
  std::uint32_t node = 0;
  std::optional<std::uint32_t> branch{};  ///< If given, only this node and those below it count.
  double size = 1;                        ///< Of the object that it is in, in the source's units.
  double share = 0;                       ///< Its distance, as a share of `size`.
  /// The viewer follows `node` or `vertex`, and not whichever is furthest in each frame. That would
  /// often be the doing of a worse finding.
  bool is_pinned = false;
  MeshVertex vertex{};

  std::vector<std::pair<std::uint32_t, std::string>> causes{};  ///< Nodes, and their labels.
  std::vector<std::optional<std::size_t>> clips{};  ///< To choose from. Empty is the rest pose.
  std::optional<Engine> engine{};                   ///< The one to start with.
};

/// For a check, `other` is `source` itself.
struct Subject {
  const Asset& source;
  const Asset& other;
  const detail::Correspondence& matches;
  std::string caption{};  ///< Over the picture of the source.
  double tolerance = 0;
  std::vector<EngineChoice> engines{};
  std::vector<Spot> spots{};  ///< At least one, worst first.
  /// The two are different bodies, so the distances between them mean nothing and are not shown.
  bool is_retargeted = false;
};

}  // namespace rigor::draw
