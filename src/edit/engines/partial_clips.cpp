#include "engines/partial_clips.hpp"

#include <algorithm>
#include <set>

#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// The lowest node at or above all that the clip has tracks for, if they are in one tree.
doc::Index branch_of(const doc::Clip& clip, std::span<const doc::Node> nodes,
                     const Hierarchy& hierarchy) {
  doc::Index top = clip.tracks[0].joint;
  for (const Track& track : clip.tracks) {
    while (top && !hierarchy.is_at_or_above(*top, track.joint)) top = parent_of(nodes[*top]);
  }
  return top;
}

}  // namespace

std::vector<bool> find_partial_clips(const Document& document, const Hierarchy& hierarchy) {
  std::set<std::uint32_t> keyed;
  for (const doc::Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) keyed.insert(track.joint);
  }
  const auto is_partial = [&](const doc::Clip& clip) {
    if (clip.tracks.empty()) return !clip.channels.empty();
    const doc::Index branch = branch_of(clip, document.nodes, hierarchy);
    if (!branch) return false;
    std::size_t inside = 0;
    std::size_t beside = 0;
    for (const std::uint32_t node : keyed) {
      if (hierarchy.is_at_or_above(*branch, node)) {
        ++inside;
      } else if (!hierarchy.is_at_or_above(node, *branch)) {
        ++beside;
      }
    }
    // A clip that moves the hips is of the whole body, even if the feet hang from the root.
    const bool moves_hips =
        inside > beside && std::ranges::any_of(clip.tracks, [&](const Track& track) {
          return track.joint == *branch && track.part == Part::translation && varies(track);
        });
    return beside > 0 && !moves_hips;
  };
  std::vector<bool> partial;
  partial.reserve(document.clips.size());
  for (const doc::Clip& clip : document.clips) partial.push_back(is_partial(clip));
  return partial;
}

}  // namespace rigor::edit
