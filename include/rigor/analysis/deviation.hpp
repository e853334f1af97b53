/// How far one motion is from another. Check, compare, bake and both exports all answer with this.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "rigor/analysis/engines.hpp"
#include "rigor/base/warning.hpp"

namespace rigor {

/// A pose of an asset.
struct Moment {
  std::optional<std::size_t> clip{};  ///< Empty for the rest pose.
  float time = 0;

  friend bool operator==(const Moment&, const Moment&) = default;
};

/// Told how much of a long job is done, from 0 to 1. It may be called from any thread, but from
/// one at a time.
using Progress = std::function<void(double)>;

/// A node's axes are judged by how far they would move a point that hangs on it, this share of its
/// object's size away. At the default tolerance, that lets a node turn by about one degree.
inline constexpr float attachment_reach = 0.05F;

/// The worst case of one kind of error.
struct WorstCase {
  float share = 0;  ///< `distance`, as a share of the size of its object.
  float distance = 0;
  Moment moment{};
  std::uint32_t node = 0;  ///< For a vertex, the node that has most of its weight.
  /// For a vertex: an index into `Asset::meshes`, and one into that mesh's positions.
  std::uint32_t mesh = 0;
  std::uint32_t vertex = 0;
  std::uint32_t other_mesh = 0;  ///< The same in the file that it was measured beside.
  std::uint32_t other_vertex = 0;

  /// Of cases that are equal but for rounding it keeps the first, which is the simplest to look at.
  void raise_to(const WorstCase& other) {
    if (other.share > share * (1 + 1e-5F)) *this = other;
  }
};

struct Deviation {
  WorstCase joint{};
  WorstCase axes{};
  WorstCase vertex{};
  /// The furthest that any joint and any vertex is. In a file of several objects these may be more
  /// than the distances of the worst cases, which go by shares.
  double joint_distance = 0;
  double vertex_distance = 0;
  /// The furthest that the tip of an axis moves, as a share of its node's longest: 1% is 0.6°.
  double axis_error = 0;

  [[nodiscard]] const WorstCase& worst() const {
    const WorstCase& point = vertex.share >= joint.share ? vertex : joint;
    return axes.share > point.share ? axes : point;
  }
  /// What the tolerance bounds.
  [[nodiscard]] float share() const { return worst().share; }

  void raise_to(const Deviation& other) {
    joint.raise_to(other.joint);
    axes.raise_to(other.axes);
    vertex.raise_to(other.vertex);
    joint_distance = (std::max)(joint_distance, other.joint_distance);
    vertex_distance = (std::max)(vertex_distance, other.vertex_distance);
    axis_error = (std::max)(axis_error, other.axis_error);
  }
};

/// How one engine plays a file, with all its limits at once, at all times.
struct EngineResult : Deviation {
  Engine engine = Engine::classic;
  bool passed = true;

  /// For an engine that resamples clips on import, the rate to set there: the lowest that stays
  /// within the tolerance, or else the best. The figures above are taken at that rate.
  std::optional<double> import_fps{};
  Deviation at_default_fps{};  ///< What its default rate would lose.
  /// Where no rate stays within the tolerance at all times: the deviation at the source's own
  /// frames.
  std::optional<Deviation> at_frames{};

  /// What the tolerance is held against.
  [[nodiscard]] const Deviation& judged() const { return at_frames ? *at_frames : *this; }
};

/// A list with commas, such as "motion,material", for the `accept` of an options struct.
Result<std::vector<WarningKind>> parse_kinds(std::string_view list);

/// The kinds of the losses among `diagnostics` that are not in `accepted`, each once.
[[nodiscard]] std::vector<WarningKind> lost_kinds(const std::vector<Warning>& diagnostics,
                                                  const std::vector<WarningKind>& accepted);

}  // namespace rigor
