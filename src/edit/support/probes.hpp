/// A quick measure of what new keys do to a model: a few points for each node stand for all the
/// vertices that it moves.
#pragma once

#include "rigor/runtime.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {

/// How far an error in each part of one node carries.
struct Leverage {
  double reach = 0;         ///< The furthest point at or below the node, in world space.
  double parent_scale = 0;  ///< The longest axis of its parent.
};

class Probes {
 public:
  /// `document` must outlive it. Only its clips may change.
  explicit Probes(const Document& document);

  /// One clip of the document, played once so that others can be compared with it.
  class Reference {
   public:
    Reference(const Probes& probes, const doc::Clip& clip);

    /// The furthest that `tracks` put a point from where the clip does. Infinite if they are not
    /// valid.
    [[nodiscard]] double distance(std::span<const Track> tracks) const;

    /// The greatest at any time in the clip.
    [[nodiscard]] const Leverage& leverage(std::uint32_t node) const { return leverages_[node]; }

   private:
    enum class Turning : std::uint8_t { slerp, slerp_then_nlerp };

    /// Calls `visit` with the world matrices at each of `times_`, once for each way of turning
    /// between keys. False if they cannot be played.
    template <class Visit>
    bool play(std::span<const Track> tracks, Turning turning, Visit visit) const;

    const Probes& probes_;
    std::vector<std::uint32_t> nodes_;  ///< Those that the clip moves, and their ancestors.
    std::vector<std::uint32_t> slots_;  ///< For each node of the document, its index in `nodes_`.
    std::optional<Skeleton> skeleton_;  ///< Of `nodes_`.
    std::vector<float> times_;
    std::vector<Affinef> world_;  ///< For each time, a matrix for each of `nodes_`.
    std::vector<Leverage> leverages_;
    std::vector<float> arms_;  ///< For each of `nodes_`, its socket distance in its own space.
  };

  /// The furthest that a weight of 1 on one of the node's morph targets moves a vertex, at rest.
  [[nodiscard]] double morph_reach(std::uint32_t node, std::uint32_t target) const;

 private:
  [[nodiscard]] Affined vertex_to_node(const doc::Node& node, std::uint16_t entry) const;
  void add_vertices();
  void add_sockets();

  const Document& document_;
  Hierarchy hierarchy_;
  std::vector<WorldStated> rests_;
  std::vector<std::vector<Vec3f>> points_;  ///< In each node's own space.
  /// For each node, how far from it in the world something may yet be attached.
  std::vector<double> socket_distances_;
};

}  // namespace rigor::edit
