#include "rigor/analysis/detail/correspondence.hpp"

#include <algorithm>

#include "match/parts.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/io/detail/needed_extensions.hpp"

namespace rigor::detail {
namespace {

std::vector<Named> clip_names(const Asset& asset) {
  std::vector<Named> names;
  names.reserve(asset.clip_info.size());
  for (const doc::Clip& clip : asset.clip_info) names.push_back({clip.name});
  return names;
}

/// Pairs the clips that names did not, where there is little doubt. Empty takes stay out of it.
void match_clips_by_order(const Asset& source, const Asset& other, Partners& partners) {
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
  Partners partners = match_names(clip_names(source), clip_names(other));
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

}  // namespace

Correspondence match_itself(const Asset& asset) {
  Correspondence matches{.shares_times = true};
  for (std::uint32_t node = 0; node < asset.skeleton.size(); ++node)
    matches.nodes.emplace_back(node);
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh)
    matches.meshes.push_back({mesh, mesh});
  for (std::size_t clip = 0; clip < asset.clips.size(); ++clip) {
    const doc::Clip& info = asset.clip_info[clip];
    ClipPair& pair = matches.clips.emplace_back(ClipPair{clip, clip, info.start, info.end});
    // An engine plays all of the keys, whatever span the file states.
    for (const Track& track : info.tracks) {
      pair.start = std::min(pair.start, track.times.front());
      pair.end = std::max(pair.end, track.times.back());
    }
  }
  return matches;
}

Correspondence match(const Asset& source, const Asset& other, double tolerance) {
  Correspondence matches{.nodes = match_nodes(source.skeleton, other.skeleton),
                         .space = stated_space(source, other),
                         .clips = match_clips(source, other)};
  matches.judges_rest = matches.clips.empty();
  correct_space(source, other, matches);
  correct_offsets(source, other, matches);
  for (ClipPair& pair : matches.clips) span_both_clips(other, pair);
  find_turns(source, other, Turns::any, tolerance, matches);
  match_vertices(source, other, VertexOrder::unknown, matches);
  return matches;
}

Correspondence match_output(const Asset& source, const Asset& output, Correspondence known,
                            double tolerance) {
  find_turns(source, output, Turns::quarters, tolerance, known);
  known.meshes.clear();
  const bool may_be_reordered =
      output.format == "rig" ||
      (output.storage &&
       std::ranges::count(needed_extensions(*output.storage), "EXT_meshopt_compression") > 0);
  match_vertices(source, output, may_be_reordered ? VertexOrder::unknown : VertexOrder::kept,
                 known);
  return known;
}

Partners match_nodes(const Skeleton& from, const Skeleton& to) {
  return match_names(named(from.joints()), named(to.joints()));
}

bool share_skeleton(const Skeleton& a, const Skeleton& b, std::optional<double> units) {
  const Partners partners = match_nodes(a, b);
  const auto bones = [](const Skeleton& one) {
    return std::ssize(one.joints()) - std::ranges::count(one.joints(), no_parent, &Joint::parent);
  };
  std::ptrdiff_t shared = 0;
  for (std::size_t node = 0; node < partners.size(); ++node) {
    const std::optional<std::uint32_t> parent = parent_of(a, node);
    if (!parent || !partners[node] || !partners[*parent] ||
        partners[*parent] != parent_of(b, *partners[node]))
      continue;
    const double in_a = length(a.joints()[node].rest.translation);
    const double in_b = length(b.joints()[*partners[node]].rest.translation) * units.value_or(1);
    if (!units || abs(in_a - in_b) <= 0.01 * in_a) ++shared;
  }
  return 2 * shared > std::min(bones(a), bones(b));
}

}  // namespace rigor::detail
