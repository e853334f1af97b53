#include "rigor/analysis/detail/correspondence.hpp"

#include <algorithm>

#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::detail {
namespace {

using ClipPartners = std::vector<std::optional<std::uint32_t>>;

std::vector<Named> clip_names(const Asset& asset) {
  std::vector<Named> names;
  names.reserve(asset.clip_info.size());
  for (const doc::Clip& clip : asset.clip_info) names.push_back({clip.name});
  return names;
}

/// Pairs the clips that names did not, where there is little doubt. Empty takes stay out of it.
void match_clips_by_order(const Asset& source, const Asset& other, ClipPartners& partners) {
  std::vector<bool> taken(other.clips.size());
  std::vector<std::uint32_t> from;
  std::vector<std::uint32_t> to;
  for (std::uint32_t clip = 0; clip < partners.size(); ++clip) {
    if (partners[clip]) taken[*partners[clip]] = true;
    if (!partners[clip] && has_motion(source, clip)) from.push_back(clip);
  }
  for (std::uint32_t clip = 0; clip < taken.size(); ++clip) {
    if (!taken[clip] && has_motion(other, clip)) to.push_back(clip);
  }

  // An export names a file's only take after the file.
  const std::string stem = to_utf8(source.path.stem());
  const auto namesake = std::ranges::find_if(
      to, [&](std::uint32_t clip) { return other.clip_info[clip].name == stem; });
  if (from.size() == 1 && namesake != to.end()) {
    partners[from[0]] = *namesake;
  } else if (from.size() == to.size() || std::ranges::count(taken, true) == 0) {
    for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) partners[from[i]] = to[i];
  }
}

std::vector<ClipPair> match_clips(const Asset& source, const Asset& other) {
  ClipPartners partners = match_names(clip_names(source), clip_names(other));
  match_clips_by_order(source, other, partners);
  std::vector<ClipPair> pairs;
  for (std::size_t clip = 0; clip < partners.size(); ++clip) {
    if (!partners[clip]) continue;
    const doc::Clip& from = source.clip_info[clip];
    const doc::Clip& to = other.clip_info[*partners[clip]];
    pairs.push_back({clip, *partners[clip], from.start, from.end, double{to.start} - from.start});
  }
  return pairs;
}

/// Motion that only the other clip has is a difference too.
void span_both_clips(const Asset& other, ClipPair& pair) {
  const doc::Clip& to = other.clip_info[pair.other];
  pair.start = std::min(pair.start, static_cast<float>(to.start - pair.offset));
  pair.end = std::max(pair.end, static_cast<float>(to.end - pair.offset));
}

Correspondence match_indices(const Asset& source, const Asset& other) {
  Correspondence matches{.nodes = std::vector<std::optional<std::uint32_t>>(source.skeleton.size()),
                         .shares_times = true};
  for (std::uint32_t node = 0; node < std::min(source.skeleton.size(), other.skeleton.size());
       ++node) {
    matches.nodes[node] = node;
  }
  for (std::size_t clip = 0; clip < std::min(source.clips.size(), other.clips.size()); ++clip) {
    const doc::Clip& info = source.clip_info[clip];
    ClipPair& pair = matches.clips.emplace_back(ClipPair{clip, clip, info.start, info.end});
    // An engine plays all of the keys, whatever span the file states.
    for (const Track& track : info.tracks) {
      pair.start = std::min(pair.start, track.times.front());
      pair.end = std::max(pair.end, track.times.back());
    }
  }
  return matches;
}

}  // namespace

Correspondence match_itself(const Asset& asset) {
  Correspondence matches = match_indices(asset, asset);
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    matches.meshes.push_back({mesh, mesh});
  }
  return matches;
}

Correspondence match(const Asset& source, const Asset& other, const MatchOptions& options) {
  Correspondence matches;
  if (options.by_index) {
    matches = match_indices(source, other);
  } else {
    matches.nodes = match_names(named(source.skeleton.joints()), named(other.skeleton.joints()));
    if (!options.clips) matches.clips = match_clips(source, other);
  }
  if (options.clips) {
    matches.clips = *options.clips;
    for (const ClipPair& pair : matches.clips) matches.shares_times &= pair.offset == 0;
  }

  matches.space = stated_space(source, other);
  if (!options.by_index) correct_space(source, other, matches);
  if (!options.by_index && !options.clips) {
    correct_offsets(source, other, matches);
    for (ClipPair& pair : matches.clips) span_both_clips(other, pair);
  }
  if (!options.by_index || matches.space != Mat3d{}) {
    find_turns(source, other, options.by_index, matches);
  }
  match_vertices(source, other, matches);
  return matches;
}

}  // namespace rigor::detail
