/// Reading and rewriting the motion of single nodes, in doubles.
#pragma once

#include <functional>
#include <map>

#include "rigor/edit/detail/varies.hpp"
#include "rigor/tracks.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {

inline constexpr std::array<Part, 3> all_parts{Part::rotation, Part::translation, Part::scale};

/// How far one part of two transforms differs: an angle, or a distance.
[[nodiscard]] double difference_in(Part part, const VQVd& a, const VQVd& b);

/// The length of a translation or a scale. 1 for a rotation.
[[nodiscard]] double size_in(Part part, const VQVd& local);

/// One key that holds a part of `local`.
[[nodiscard]] Track constant_track(std::uint32_t node, Part part, const VQVd& local, float time);

/// Whether the track never leaves `local`, but for rounding. `unit` is the smallest size that a
/// translation is judged against.
[[nodiscard]] bool stays_at(const Track& track, const VQVd& local, double unit = 0);

/// Keys that follow one part of `local`: a spline, unless steps or lines will do.
[[nodiscard]] std::optional<Track> fit_part(std::uint32_t node, Part part,
                                            const std::function<VQVd(double time)>& local,
                                            std::span<const double> knots,
                                            const Tolerance& tolerance);

/// `knots`, with a time halfway between each two, and more where they are far apart.
[[nodiscard]] std::vector<double> with_times_between(std::span<const float> knots);

/// The tracks of one clip, by node.
class Motion {
 public:
  /// `nodes` must outlive it.
  Motion(std::span<const doc::Node> nodes, std::vector<Track> tracks);

  [[nodiscard]] std::span<const Track> tracks_of(std::uint32_t node) const;
  [[nodiscard]] std::span<const doc::Node> nodes() const { return nodes_; }

  /// Whether that part of the node changes over time.
  [[nodiscard]] bool animates(std::uint32_t node, Part part) const;

  [[nodiscard]] VQVd local(std::uint32_t node, double time) const;

  /// The state above the roots for no node. It takes time in proportion to the node's depth.
  [[nodiscard]] WorldStated world(doc::Index node, double time) const;

  /// The world state of every node.
  [[nodiscard]] std::vector<WorldStated> pose(double time) const;

  /// For each of `nodes`, its world matrix at each of `times`.
  [[nodiscard]] std::vector<std::vector<Affined>> sample(std::span<const std::uint32_t> nodes,
                                                         std::span<const double> times) const;

  /// The knots of the node's own tracks and of its ancestors'.
  [[nodiscard]] std::vector<float> knots(doc::Index node) const;

  /// Adds the track, or replaces the one that drives its part.
  void set(Track track);

  /// Gives `node` the tracks that put it at `wanted(time)` under its ancestors' present motion.
  /// That has the knots `smooth_between`. False if it moves too wildly to be followed.
  [[nodiscard]] bool place(std::uint32_t node, const std::function<Affined(double time)>& wanted,
                           std::vector<float> smooth_between);

  /// Gives `node` the rotation and translation that put it where `old` has it, followed by the
  /// rigid `change(time)`, whose knots are `smooth_between`. Its scale keeps its keys, so it may be
  /// zero. Its parent must have an inverse, and a uniform scale if the node is to turn. Errors in
  /// its place are judged against `unit`, a length in the world. False as for `place`.
  [[nodiscard]] bool move(std::uint32_t node, const Motion& old,
                          const std::function<VQd(double time)>& change,
                          std::vector<float> smooth_between, double unit);

  [[nodiscard]] std::vector<Track> take_tracks() &&;

 private:
  std::span<const doc::Node> nodes_;
  std::map<std::uint32_t, std::vector<Track>> tracks_;
};

}  // namespace rigor::edit
