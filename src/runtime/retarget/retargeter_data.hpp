/// A retargeter as its kernel uses it, and a clip that plays through one.
#pragma once

#include <algorithm>

#include "clips/sparse_pose.hpp"
#include "retarget/local_maps.hpp"

namespace rigor::detail {

/// A bound clip samples its source's pose on the stack, at 40 bytes a joint.
inline constexpr std::size_t most_source_joints = 2048;

/// The `LocalMap`s of one block of the target's joints.
struct BlockMaps {
  Block<Quatf> first;
  Block<Quatf> last;
  Block<Quatf> last_after_detours;  ///< It first undoes each detour as that is at rest.
  Block<Affinef> translation;
  Block<Affinef> scale;
  bool changes_axes = false;  ///< Whether any `first` or `last` is not the identity.
};

/// How to bring the source's joints into the lanes of the target's, for one width of vector.
/// Neighbours mostly stay neighbours, so a shuffle or two does the work of a gather.
struct Shuffles {
  /// One gather. A vector's first is of its partners; each other is one step of its detours.
  struct Round {
    std::uint32_t first;  ///< Its shuffles.
    std::uint32_t end;
    bool is_down;
  };

  /// For each vector of the target's joints, and one past them: its first round.
  std::vector<std::uint32_t> starts;
  std::vector<Round> rounds{};
  /// For each shuffle: the source's joint at which the vector that it reads starts.
  std::vector<std::uint32_t> first_joints{};
  /// For each lane of each shuffle: the lane that it takes, or a negative number for none.
  std::vector<std::int32_t> lanes{};
};

/// The way through the source from a joint's partner to its anchor's, where that is more than one
/// step up. The motion of the joints on the way is added to the partner's own.
struct Detour {
  std::uint32_t joint;
  std::uint32_t partner;
  std::vector<std::uint32_t> up{};    ///< From the partner's parent.
  std::vector<std::uint32_t> down{};  ///< To the anchor's partner, if that is on another branch.
  Quatf unturn{};                     ///< These undo the whole way as it is at rest.
  Affinef unmove{};

  /// From the space of the partner's parent to that of the anchor's partner. `local_of(joint)` is
  /// a joint of the source. Scales on the way down are ignored, since they may be zero.
  template <class LocalOf>
  [[nodiscard]] std::pair<Quatf, Affinef> follow(LocalOf local_of) const {
    Quatf turn;
    Affinef move;
    for (const std::uint32_t step : up) {
      const VQVf local = local_of(step);
      turn = mul(turn, local.rotation);
      move = mul(move, to_affine(local));
    }
    for (const std::uint32_t step : down) {
      const VQVf local = local_of(step);
      const VQf back = inverse(VQf{local.rotation, local.translation});
      turn = mul(turn, back.rotation);
      move = mul(move, to_affine(back));
    }
    return {turn, move};
  }

  [[nodiscard]] bool passes(std::uint32_t step) const {
    return std::ranges::count(up, step) + std::ranges::count(down, step) > 0;
  }
};

/// What must be worked out in each frame. The rest is as in `RetargeterData::still`.
struct Workload {
  static constexpr std::uint8_t has_detours = 8;

  /// For each block of the target: a bit for each `Part`, and `has_detours`.
  std::vector<std::uint8_t> parts;
  std::vector<const Detour*> detours{};  ///< Those on which something moves.
  /// For each block of the target, a bit for each joint that may be out of its own rest pose.
  std::vector<std::uint16_t> posed{};
};

constexpr std::uint8_t bit_of(Part part) {
  return static_cast<std::uint8_t>(1U << static_cast<unsigned>(part));
}

struct RetargeterData {
  Skeleton source;
  Skeleton target;
  JointPairing pairing;
  LocalMaps joints;
  bool changes_nothing = false;  ///< The skeletons are the same, so poses need no carrying.

  std::vector<BlockMaps> blocks{};
  std::array<Shuffles, std::bit_width(block_size)> shuffles{};  ///< For 1, 2, 4, 8 and 16 lanes.
  std::vector<Detour> detours{};
  Workload everything{};
  Pose still{};  ///< What the source's rest pose is carried to.
};

struct Binding {
  Clip source;
  std::shared_ptr<const RetargeterData> retargeter;
  Workload workload;
  std::size_t source_blocks;  ///< What its source's pose takes, or 0 if that needs no carrying.
};

/// One pose to carry.
struct CarryJob {
  SparsePose source;
  /// The rows that the workload leaves alone are not written, unless they count as written already.
  SparsePose target;
};

/// `tracks_of`, for a clip that has a binding.
[[nodiscard]] std::vector<Track> bound_tracks(const ClipData& clip);

/// The one of `source` that plays on `channel` of the target, if any.
[[nodiscard]] std::optional<std::uint32_t> source_channel(const JointPairing& pairing,
                                                          std::span<const Channel> source,
                                                          const Channel& channel);

/// `Retargeter::bind`, given the source's channel for each of the target's. `channels` may be null.
[[nodiscard]] Result<Clip> bind_clip(const std::shared_ptr<const RetargeterData>& retargeter,
                                     const Clip& clip,
                                     std::span<const std::optional<std::uint32_t>> channel_sources,
                                     std::shared_ptr<const ChannelList> channels);

}  // namespace rigor::detail
