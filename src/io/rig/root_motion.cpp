#include "rig/root_motion.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "rigor/runtime/detail/unpack.hpp"

namespace rigor::rig_file {
namespace {

/// A flag for each clip.
using ClipSet = std::vector<bool>;

class TravelRestorer {
 public:
  TravelRestorer(const Rig& rig, Document& document,
                 const std::function<void(std::uint64_t)>& spend)
      : rig_(rig),
        joints_(rig.skeleton().joints()),
        document_(document),
        spend_(spend),
        unsteady_(joints_.size(), ClipSet(rig.clips().size())),
        carried_(unsteady_),
        rests_(joints_.size()) {
    for (const Clip& clip : rig.clips()) motions_.push_back(detail::extras_of(clip).root_motion);
  }

  /// Joints that have one parent and travel in the same clips share their new parent.
  void run() {
    find_unsteady();
    find_carried();
    const ClipSet none(motions_.size());
    std::map<std::pair<std::int32_t, ClipSet>, std::int32_t> new_parents;
    for (const std::uint32_t joint : rig_.skeleton().depth_first()) {
      const std::int32_t parent = joints_[joint].parent;
      if (carried_[joint] == (parent == no_parent ? none : carried_[parent])) continue;
      const auto [found, is_new] = new_parents.try_emplace({parent, carried_[joint]});
      if (is_new) found->second = add_travelling_parent(parent, carried_[joint]);
      document_.nodes[joint].parent = found->second;
    }
  }

 private:
  /// What is true of a joint is true of all below it.
  void hand_down(std::vector<ClipSet>& sets) const {
    for (const std::uint32_t joint : rig_.skeleton().depth_first()) {
      const std::int32_t parent = joints_[joint].parent;
      for (std::size_t i = 0; parent != no_parent && i < motions_.size(); ++i) {
        if (sets[parent][i]) sets[joint][i] = true;
      }
    }
  }

  void find_unsteady() {
    // A node under a scale would change what the scale rules below it do, in any clip.
    std::vector<bool> is_scaled(joints_.size());
    for (std::size_t i = 0; i < motions_.size(); ++i) {
      for (const Track& track : document_.clips[i].tracks) {
        unsteady_[track.joint][i] = true;
        if (track.part == Part::scale) is_scaled[track.joint] = true;
      }
    }
    for (const std::uint32_t joint : rig_.skeleton().depth_first()) {
      const doc::Node& node = document_.nodes[joint];
      if (is_scaled[joint] || length(node.rest.scale - Vec3d{1, 1, 1}) > 1e-6 ||
          node.shear != Mat3f{})
        unsteady_[joint].assign(motions_.size(), true);
      rests_[joint] = mul(VQd{normalize(node.rest.rotation), node.rest.translation},
                          node.parent == no_parent ? VQd{} : rests_[node.parent]);
    }
    hand_down(unsteady_);
  }

  /// For a file that does not say: all that is below the still ancestors of the hips, such as an
  /// armature, and whatever slides beside it, such as the feet of an IK rig.
  [[nodiscard]] std::vector<std::uint32_t> guess_carried(std::uint32_t top) const {
    const auto ever_moves = [&](std::int32_t joint) {
      return joint != no_parent && std::ranges::count(unsteady_[joint], true) > 0;
    };
    while (ever_moves(joints_[top].parent)) top = static_cast<std::uint32_t>(joints_[top].parent);
    std::vector<std::uint32_t> carried{top};
    const std::int32_t above = joints_[top].parent;
    for (const doc::Clip& clip : document_.clips) {
      for (const Track& track : clip.tracks) {
        if (above != no_parent && track.part == Part::translation &&
            joints_[track.joint].parent == above)
          carried.push_back(track.joint);
      }
    }
    std::ranges::sort(carried);
    carried.erase(std::unique(carried.begin(), carried.end()), carried.end());
    return carried;
  }

  void find_carried() {
    std::vector<std::uint32_t> guessed;
    for (std::size_t i = 0; i < motions_.size(); ++i) {
      if (motions_[i].empty()) continue;
      const std::span<const std::uint32_t> listed = rig_.carried_joints(i);
      if (listed.empty() && guessed.empty()) guessed = guess_carried(motions_[i][0].joint);
      for (const std::uint32_t joint : listed.empty() ? guessed : listed) carried_[joint][i] = true;
    }
    hand_down(carried_);
  }

  std::int32_t add_node(doc::Node node) {
    spend_(sizeof node + node.name.size());
    document_.nodes.push_back(std::move(node));
    return static_cast<std::int32_t>(document_.nodes.size() - 1);
  }

  void add_track(std::size_t clip, Track track, std::int32_t node) {
    spend_(sizeof track + (track.times.size() + track.values.size()) * sizeof(float));
    track.joint = static_cast<std::uint32_t>(node);
    document_.clips[clip].tracks.push_back(std::move(track));
  }

  /// A node under `parent` that moves as `joint` does under its own.
  std::int32_t add_twin(std::int32_t joint, std::int32_t parent) {
    const Joint& own = joints_[joint];
    const std::int32_t twin =
        add_node({"root_motion." + own.name, parent, own.rule, cast<double>(own.rest), own.shear});
    for (std::size_t i = 0; i < motions_.size(); ++i) {
      spend_(document_.clips[i].tracks.size());
      std::vector<Track> copies;
      for (const Track& track : document_.clips[i].tracks) {
        if (std::cmp_equal(track.joint, joint)) copies.push_back(track);
      }
      for (Track& track : copies) add_track(i, std::move(track), twin);
    }
    return twin;
  }

  /// A node that is where `parent` is, moved on by the root motion in `clips`. Root motion is in
  /// world space, so it must hang from a node that stands still: the nearest such. The joints
  /// between that and `parent` stay behind, and get twins that travel.
  std::int32_t add_travelling_parent(std::int32_t parent, const ClipSet& clips) {
    std::int32_t still = parent;
    const auto needs_travel = [&](std::size_t i) {
      return clips[i] && (still == no_parent || !carried_[still][i]);
    };
    const auto is_still = [&] {
      spend_(clips.size());
      for (std::size_t i = 0; i < clips.size(); ++i) {
        if (needs_travel(i) && unsteady_[still][i]) return false;
      }
      return true;
    };
    std::vector<std::int32_t> between;
    for (; still != no_parent && !is_still(); still = joints_[still].parent)
      between.push_back(still);

    std::int32_t last = still;
    const auto hang = [&](const char* name, const VQd& local) {
      last = add_node({.name = name,
                       .parent = last,
                       .rest = {.rotation = local.rotation, .translation = local.translation}});
    };
    const VQd place = still == no_parent ? VQd{} : rests_[still];
    if (place != VQd{}) hang("root_motion.world", inverse(place));
    hang("root_motion", {});
    for (std::size_t i = 0; i < clips.size(); ++i) {
      if (!needs_travel(i)) continue;
      for (const Track& track : motions_[i]) add_track(i, track, last);
    }
    if (place != VQd{}) hang("root_motion.local", place);
    for (; !between.empty(); between.pop_back()) last = add_twin(between.back(), last);
    return last;
  }

  const Rig& rig_;
  std::span<const Joint> joints_;
  Document& document_;
  const std::function<void(std::uint64_t)>& spend_;
  std::vector<std::vector<Track>> motions_;  ///< For each clip.
  // For each joint.
  std::vector<ClipSet> unsteady_;  ///< Where its world transform is not its rigid one of `rests_`.
  std::vector<ClipSet> carried_;
  std::vector<VQd> rests_;
};

}  // namespace

void put_root_motion_back(const Rig& rig, Document& document,
                          const std::function<void(std::uint64_t)>& spend) {
  TravelRestorer(rig, document, spend).run();
}

}  // namespace rigor::rig_file
