#include "rigor/edit/refit.hpp"

#include <algorithm>
#include <unordered_set>

#include "refit/new_tracks.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/edit/detail/find_splits.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

std::optional<Error> check_request(const Document& document, const RefitOptions& options) {
  if (options.rules.empty() || std::ranges::count(options.rules, ScaleRule::compensate) > 0)
    return Error{"a refit is for one or more of classic, softimage and aligned"};
  if (!(options.track_tolerance > 0 && options.split_tolerance > 0))
    return Error{"a refit's tolerances must be positive"};
  for (const std::uint32_t node : options.also_split) {
    if (node >= document.nodes.size())
      return Error{"node " + std::to_string(node) + " cannot be split: there is no such node"};
  }
  return validate(document);
}

/// Why a node cannot be changed as the plan says, if it cannot.
std::optional<Error> obstacle(const Branches& branches, const SplitPlan& plan,
                              const Folding& folding, std::uint32_t index) {
  const doc::Node& node = branches.document().nodes[index];
  const bool is_split = plan.is_split(index);
  if (folding.is_for_matrices_only() && node.shear != Mat3f{} &&
      (is_split || branches.parent(index))) {
    return error_at("node " + std::to_string(index),
                    "is a sheared matrix, and cannot take on a scale without losing the shear; "
                    "bake --for any fits it");
  }
  for (const doc::ExtensionUse& use : node.extensions) {
    if (!is_split || !use.relies_on_hierarchy) continue;
    const std::string place = detail::place_of("nodes", index, node.name);
    if (use.name == "KHR_animation_pointer") {
      return error_at(use.place, "is a pointer channel aimed at " + place +
                                     ", which has to be split; export it as an ordinary channel");
    }
    return error_at(place, "has to be split, and that would change the meaning of " + use.name +
                               ", which relies on the hierarchy. Give it a uniform scale, or ask "
                               "for fewer engines");
  }
  return std::nullopt;
}

/// The rest transforms after the refit. A part that hardly changes keeps its authored numbers.
Result<std::vector<VQVd>> new_rests(const Branches& branches, const SplitPlan& plan,
                                    double tolerance, RefitCost& cost) {
  std::vector<VQVd> rests;
  for (const doc::Node& node : branches.document().nodes) rests.push_back(rest_of(node));
  std::vector<Unfolded> pose;
  std::vector<VQVd> locals;
  for (const Limb& limb : branches.limbs()) {
    if (limb.clip) break;
    branches.play(limb, 0, pose);
    plan.fold(limb, pose, locals);
    for (std::size_t i = 0; i < locals.size(); ++i) {
      if (!is_finite(cast<float>(locals[i]))) {
        return error_at("node " + std::to_string(limb.nodes[i]),
                        "its baked transform is too large for a float");
      }
      cost.lost_shear = std::max(cost.lost_shear, pose[i].shear);
      VQVd& rest = rests[limb.nodes[i]];
      // A place is cheap to get exact, and may be far larger than the object that stands there.
      const auto differs = [&](Part part, double share) {
        return difference_in(part, rest, locals[i]) > share * size_in(part, locals[i]);
      };
      if (differs(Part::rotation, tolerance / 16)) rest.rotation = locals[i].rotation;
      if (differs(Part::translation, 1e-12)) rest.translation = locals[i].translation;
      if (differs(Part::scale, tolerance / 16)) rest.scale = locals[i].scale;
    }
  }
  return rests;
}

void put_tracks(doc::Clip& clip, std::vector<Track> tracks) {
  std::map<std::pair<std::uint32_t, Part>, std::size_t> old;
  for (std::size_t i = 0; i < clip.tracks.size(); ++i)
    old[{clip.tracks[i].joint, clip.tracks[i].part}] = i;
  for (Track& track : tracks) {
    const auto found = old.find({track.joint, track.part});
    (found != old.end() ? clip.tracks[found->second] : clip.tracks.emplace_back()) =
        std::move(track);
  }
}

std::vector<Split> name_frames(std::span<const doc::Node> nodes, const SplitPlan& plan) {
  std::vector<Split> splits;
  std::unordered_set<std::string> taken;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    if (!plan.is_split(node)) continue;
    if (taken.empty()) {
      for (const doc::Node& other : nodes) taken.insert(other.name);
    }
    std::string name = label_of(nodes, node) + ".frame";
    while (!taken.insert(name).second) name += '.' + std::to_string(node);
    splits.push_back({node, static_cast<std::uint32_t>(nodes.size() + splits.size()), name});
  }
  return splits;
}

/// Gives each frame its node's place, its rotation and its translation, and the children that
/// `follows_frame` marks.
void add_frames(Document& document, std::span<const Split> splits,
                const std::vector<bool>& follows_frame) {
  std::vector<doc::Index> frames(document.nodes.size());
  for (const Split& split : splits) frames[split.node] = split.frame;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    doc::Node& node = document.nodes[i];
    if (follows_frame[i] && frames[*parent_of(node)])
      node.parent = static_cast<std::int32_t>(*frames[*parent_of(node)]);
  }
  for (const Split& split : splits) {
    doc::Node& leaf = document.nodes[split.node];
    doc::Node frame{.name = split.frame_name,
                    .parent = std::exchange(leaf.parent, static_cast<std::int32_t>(split.frame)),
                    .rule = leaf.rule,
                    .rest = {leaf.rest.rotation, leaf.rest.translation},
                    .visible = std::exchange(leaf.visible, true)};
    leaf.rest = {.scale = leaf.rest.scale};
    document.nodes.push_back(std::move(frame));
  }

  const auto move_to_frame = [&](std::uint32_t& node) { node = frames[node].value_or(node); };
  for (doc::Clip& clip : document.clips) {
    for (Track& track : clip.tracks) {
      if (track.part != Part::scale) move_to_frame(track.joint);
    }
    for (doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::visibility) move_to_frame(*channel.node);
    }
  }
  for (doc::Skin& skin : document.skins) {
    if (skin.root) move_to_frame(*skin.root);
  }
}

}  // namespace

Result<Edited<RefitCost>> refit(Document document, const RefitOptions& options) {
  if (const std::optional<Error> error = check_request(document, options)) return *error;
  const Folding folding(options);
  const Branches branches(document, folding, options);
  const SplitPlan plan(branches, folding, options);
  const std::size_t node_count = document.nodes.size();
  for (std::uint32_t node = 0; node < node_count; ++node) {
    if (const std::optional<Error> error = obstacle(branches, plan, folding, node)) return *error;
  }

  RefitCost cost{.splits = name_frames(document.nodes, plan)};
  const Result<std::vector<VQVd>> rests = new_rests(branches, plan, options.track_tolerance, cost);
  if (!rests) return rests.error();
  const std::span<const Limb> limbs = branches.limbs();
  std::vector<Result<NewTracks>> made(limbs.size(), NewTracks{});
  detail::parallel_for(limbs.size(), [&](std::size_t i) {
    if (limbs[i].clip)
      made[i] = make_new_tracks(branches, plan, limbs[i], *rests, options.track_tolerance);
  });

  // From here on the document changes, so `branches` can only say where its nodes were.
  std::vector<bool> is_refitted(node_count);
  std::vector<std::vector<Track>> tracks(document.clips.size());
  for (std::size_t i = 0; i < limbs.size(); ++i) {
    if (!made[i]) return made[i].error();
    cost.lost_shear = std::max(cost.lost_shear, made[i]->lost_shear);
    for (Track& track : made[i]->tracks) {
      is_refitted[track.joint] = true;
      ++cost.tracks_written;
      cost.keys_written += track.times.size();
      tracks[*limbs[i].clip].push_back(std::move(track));
    }
  }
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    if (!tracks[i].empty()) put_tracks(document.clips[i], std::move(tracks[i]));
  }

  std::vector<bool> follows_frame(node_count);
  for (std::uint32_t i = 0; i < node_count; ++i) {
    doc::Node& node = document.nodes[i];
    follows_frame[i] = branches.parent(i).has_value();
    node.rule = branches.contains(i) ? folding.rule() : ScaleRule::classic;
    const bool loses_shear = !folding.is_for_matrices_only() && node.shear != Mat3f{};
    if (loses_shear || (*rests)[i] != rest_of(node)) {
      is_refitted[i] = true;
      node.rest = (*rests)[i];
      node.shear = {};
    }
    if (is_refitted[i]) cost.refitted.push_back(i);
  }
  add_frames(document, cost.splits, follows_frame);
  return Edited<RefitCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit

namespace rigor::detail {

Result<std::vector<std::uint32_t>> find_splits(const Document& document,
                                               const edit::RefitOptions& options) {
  if (const std::optional<Error> error = edit::check_request(document, options)) return *error;
  const edit::Folding folding(options);
  const edit::Branches branches(document, folding, options);
  const edit::SplitPlan plan(branches, folding, options);
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t node = 0; node < document.nodes.size(); ++node) {
    if (plan.is_split(node)) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace rigor::detail
