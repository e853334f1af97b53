/// A retargeter as its kernel uses it, and a clip that plays through one.
#pragma once

#include "clips/clip_data.hpp"
#include "retarget/joint_maps.hpp"

namespace rigor::detail {

/// A bound clip samples its source's pose on the stack, at 40 bytes a joint.
inline constexpr std::size_t most_source_joints = 2048;

/// The `JointMap`s of one block of the target's joints.
struct BlockMaps {
  Block<Quatf> first;
  Block<Quatf> last;
  Block<Affinef> translation;
  Block<Affinef> scale;
};

/// How to bring the source's joints into the lanes of their followers, for one width of vector.
/// Neighbours mostly stay neighbours, so a shuffle or two does the work of a gather.
struct Shuffles {
  /// For each vector of the target's joints, and one past them: its first shuffle.
  std::vector<std::uint32_t> starts;
  /// For each shuffle: where the vector that it reads starts in the source's pose, in floats.
  std::vector<std::uint32_t> offsets;
  /// For each lane of each shuffle: the lane that it takes, or a negative number for none.
  std::vector<std::int32_t> lanes;
};

/// A joint whose partner is further down from its anchor's partner than one step, so that the
/// motion of the source's joints between them must be added to its own.
struct Shortcut {
  std::uint32_t joint;
  std::uint32_t partner;
  std::vector<std::uint32_t> between;  ///< Upwards.
  Quatf unturn;                        ///< These undo those joints as they are at rest.
  Affinef unmove;
};

/// What must be worked out in each frame. The rest is copied from `RetargeterData::still`.
struct Workload {
  std::vector<std::uint8_t> parts;  ///< For each block of the target, a bit for each `Part`.
  std::vector<const Shortcut*> shortcuts;
};

constexpr std::uint8_t bit_of(Part part) {
  return static_cast<std::uint8_t>(1U << static_cast<unsigned>(part));
}

struct RetargeterData {
  Skeleton source;
  Skeleton target;
  Pairing pairing;
  JointMaps joints;
  bool changes_nothing = false;  ///< The skeletons are the same, so poses need no carrying.

  std::vector<BlockMaps> blocks{};
  std::array<Shuffles, std::bit_width(block_size)> shuffles{};  ///< For 1, 2, 4, 8 and 16 lanes.
  std::vector<Shortcut> shortcuts{};
  Workload everything{};
  Pose still{};  ///< What the source's rest pose is carried to.
};

struct Binding {
  Clip source;
  std::shared_ptr<const RetargeterData> retargeter;
  Workload workload;
};

void carry_pose(const RetargeterData& retargeter, const Workload& workload,
                const Block<VQVf>* source, Block<VQVf>* target);

/// `sample_blocks` and `tracks_of`, for a clip that has a binding.
void sample_bound(const Binding& binding, float time, Block<VQVf>* pose);
[[nodiscard]] std::vector<Track> bound_tracks(const Binding& binding);

/// The one of `source` that plays on `channel` of the target, if any.
[[nodiscard]] std::optional<std::uint32_t> source_channel(const Pairing& pairing,
                                                          std::span<const Channel> source,
                                                          const Channel& channel);

/// `Retargeter::bind`, given the source's channel for each of the target's. `channels` may be null.
[[nodiscard]] Result<Clip> bind_clip(const std::shared_ptr<const RetargeterData>& retargeter,
                                     const Clip& clip,
                                     std::span<const std::optional<std::uint32_t>> channel_sources,
                                     std::shared_ptr<const ChannelList> channels);

}  // namespace rigor::detail
