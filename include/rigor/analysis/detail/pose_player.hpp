/// World matrices at any moment, at a cost that follows what the clip moves.
#pragma once

#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/analysis/detail/simulation.hpp"
#include "rigor/analysis/playback.hpp"

namespace rigor::detail {

/// `node 3 "hip"`, for messages.
[[nodiscard]] std::string describe_node(const Skeleton& skeleton, std::size_t node);

/// A point of the rest pose. Floats are coarse far from the origin, so poses are measured from
/// here.
[[nodiscard]] Vec3d find_anchor(const Asset& asset);

/// Plays an asset as a simulation says. It starts at the rest pose. Each thread needs its own.
/// Where a clip moves a small part of a large file, only that part is computed again.
class PosePlayer {
 public:
  /// World matrices are relative to `anchor`. A pose that overflows throws a `Refusal`.
  PosePlayer(const Asset& asset, const Simulation& simulation, const Vec3d& anchor);

  /// Makes `moving` right for `clip`, without computing a pose. Until another clip is selected,
  /// `travel` is put back into each pose.
  void select(std::optional<std::size_t> clip, const edit::RootMotion* travel = nullptr);
  void seek(const Moment& moment);
  /// Takes a local pose of the whole skeleton, instead of a moment.
  void set(const Pose& local);

  [[nodiscard]] const Moment& moment() const { return moment_; }
  [[nodiscard]] std::span<const Affinef> world() const { return world_; }
  [[nodiscard]] VQVf local(std::uint32_t node) const;

  /// The nodes that this clip can move, in increasing order. For the rest pose, all of them.
  [[nodiscard]] std::span<const std::uint32_t> moving() const {
    return branches_ ? branches_->moving : all_nodes_;
  }

 private:
  /// A skeleton under the simulation's rule, with the memory to play it.
  struct Rig {
    explicit Rig(Skeleton from);
    Skeleton skeleton;
    Pose local;
    Workspace workspace;
  };

  /// The nodes that a clip moves and their ancestors, as a rig of their own.
  struct Branches {
    std::vector<std::uint32_t> moving;
    std::vector<std::uint32_t> nodes;  ///< The asset's index of each joint, in increasing order.
    Rig rig;
    Clip clip;
    std::vector<Affinef> world;
  };

  [[nodiscard]] std::optional<Branches> cut_branches(std::size_t clip);
  void play(Rig& rig, Character character, std::span<Affinef> world);
  void put_travel_back();
  void refuse_overflow() const;

  const Asset& asset_;
  Simulation simulation_;
  Vec3d anchor_;
  Moment moment_;
  const edit::RootMotion* travel_ = nullptr;
  std::optional<Clip> imported_;  ///< The selected clip, if the simulation changes its keys.
  Rig whole_;
  std::optional<Branches> branches_;
  std::vector<std::uint32_t> all_nodes_;
  std::vector<Affinef> world_;
  std::vector<Affinef> rest_world_;
  bool whole_is_at_rest_ = true;

  std::vector<VQVf> unreal_world_;
  std::vector<std::uint32_t> ranks_;          ///< Each node's place in the depth-first order.
  std::vector<std::uint32_t> subtree_sizes_;  ///< Each node and its descendants.
  std::vector<bool> taken_;
};

}  // namespace rigor::detail
