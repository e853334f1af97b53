#include "support/motion.hpp"

#include <algorithm>

namespace rigor::edit {
namespace {

/// What exporters' rounding leaves in a track that is meant to be constant.
constexpr double rounding_share = 1e-5;

template <class Value>
std::optional<KeyData> fit_member(Value VQVd::*member, const std::function<VQVd(double)>& local,
                                  std::span<const double> knots, const Tolerance& tolerance) {
  return fit<Value>(
      {[&](double time) { return local(time).*member; }, {knots.begin(), knots.end()}}, tolerance);
}

/// Each of the times once, in order. There is at least one.
std::vector<double> in_order(std::vector<float> times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  if (times.empty()) times.push_back(0);
  return {times.begin(), times.end()};
}

}  // namespace

double difference_in(Part part, const VQVd& a, const VQVd& b) {
  if (part == Part::translation) return length(a.translation - b.translation);
  if (part == Part::scale) return length(a.scale - b.scale);
  const Quatd chord = same_hemisphere(a.rotation, b.rotation) - b.rotation;
  return 2 * std::sqrt(dot(chord, chord));
}

double size_in(Part part, const VQVd& local) {
  if (part == Part::rotation) return 1;
  return length(part == Part::scale ? local.scale : local.translation);
}

Track constant_track(std::uint32_t node, Part part, const VQVd& local, float time) {
  Track track{.joint = node, .part = part, .times = {time}};
  if (part == Part::rotation) {
    append_value(track.values, local.rotation);
  } else {
    append_value(track.values, part == Part::scale ? local.scale : local.translation);
  }
  return track;
}

bool stays_at(const Track& track, const VQVd& local, double unit) {
  const double size =
      std::max(size_in(track.part, local), track.part == Part::translation ? unit : 0);
  const auto is_there = [&](double time) {
    VQVd moved = local;
    evaluate(track, time, moved);
    return difference_in(track.part, moved, local) <= rounding_share * size;
  };
  if (!std::ranges::all_of(track.times, is_there)) return false;
  return track.interpolation != Interpolation::cubic ||
         std::ranges::all_of(with_times_between(track.times), is_there);
}

bool varies(const Track& track, double unit) {
  VQVd first;
  evaluate(track, track.times.front(), first);
  return !stays_at(track, first, unit);
}

std::optional<Track> fit_part(std::uint32_t node, Part part,
                              const std::function<VQVd(double)>& local,
                              std::span<const double> knots, const Tolerance& tolerance) {
  std::optional<KeyData> keys =
      part == Part::rotation ? fit_member(&VQVd::rotation, local, knots, tolerance)
                             : fit_member(part == Part::scale ? &VQVd::scale : &VQVd::translation,
                                          local, knots, tolerance);
  if (!keys) return std::nullopt;
  return to_track(*std::move(keys), node, part);
}

std::vector<double> with_times_between(std::span<const float> knots) {
  constexpr double least_times = 64;
  std::vector<double> times;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    times.push_back(knots[i]);
    if (i + 1 == knots.size() || knots[i + 1] <= just_after(knots[i])) continue;
    const double gap = double{knots[i + 1]} - knots[i];
    const double share = gap / (double{knots.back()} - knots.front());
    const int parts = 2 * static_cast<int>(std::ceil(share * least_times / 2));
    for (int part = 1; part < parts; ++part) times.push_back(knots[i] + gap * part / parts);
  }
  return times;
}

Motion::Motion(std::span<const doc::Node> nodes, std::vector<Track> tracks) : nodes_(nodes) {
  for (Track& track : tracks) set(std::move(track));
}

std::span<const Track> Motion::tracks_of(std::uint32_t node) const {
  const auto found = tracks_.find(node);
  return found == tracks_.end() ? std::span<const Track>() : found->second;
}

bool Motion::animates(std::uint32_t node, Part part) const {
  return std::ranges::any_of(
      tracks_of(node), [&](const Track& track) { return track.part == part && varies(track); });
}

VQVd Motion::local(std::uint32_t node, double time) const {
  VQVd result = rest_of(nodes_[node]);
  for (const Track& track : tracks_of(node)) evaluate(track, time, result);
  return result;
}

WorldStated Motion::world(doc::Index node, double time) const {
  std::vector<std::uint32_t> chain;
  for (; node; node = parent_of(nodes_[*node])) chain.push_back(*node);
  WorldStated state;
  for (std::size_t i = chain.size(); i-- > 0;) {
    const doc::Node& link = nodes_[chain[i]];
    state = world_from_local(local(chain[i], time), state, link.rule, cast<double>(link.shear));
  }
  return state;
}

std::vector<WorldStated> Motion::pose(double time) const {
  return detail::world_states(nodes_, [&](std::uint32_t node) { return local(node, time); });
}

std::vector<std::vector<Affined>> Motion::sample(std::span<const std::uint32_t> nodes,
                                                 std::span<const double> times) const {
  // Only these nodes and their ancestors are played, as a small hierarchy of their own.
  std::map<std::uint32_t, std::int32_t> index_of;
  for (doc::Index node : nodes) {
    while (node && index_of.emplace(*node, index_of.size()).second) node = parent_of(nodes_[*node]);
  }
  std::vector<doc::Node> played(index_of.size());
  std::vector<std::uint32_t> originals(played.size());
  for (const auto& [node, index] : index_of) {
    const doc::Index parent = parent_of(nodes_[node]);
    originals[index] = node;
    played[index] = {.parent = parent ? index_of.at(*parent) : no_parent,
                     .rule = nodes_[node].rule,
                     .shear = nodes_[node].shear};
  }
  std::vector<std::vector<Affined>> paths(nodes.size());
  for (const double time : times) {
    const std::vector<WorldStated> states =
        detail::world_states(played, [&](std::uint32_t i) { return local(originals[i], time); });
    for (std::size_t i = 0; i < nodes.size(); ++i)
      paths[i].push_back(to_affine(states[index_of.at(nodes[i])]));
  }
  return paths;
}

std::vector<float> Motion::knots(doc::Index node) const {
  std::vector<Track> chain;
  for (; node; node = parent_of(nodes_[*node])) {
    for (const Track& track : tracks_of(*node))
      chain.push_back({.interpolation = track.interpolation, .times = track.times});
  }
  return knots_of(chain);
}

void Motion::set(Track track) {
  std::vector<Track>& own = tracks_[track.joint];
  std::erase_if(own, [&](const Track& old) { return old.part == track.part; });
  own.push_back(std::move(track));
}

bool Motion::place(std::uint32_t node, const std::function<Affined(double)>& wanted,
                   std::vector<float> smooth_between) {
  const doc::Index parent = parent_of(nodes_[node]);
  for (const float knot : knots(parent)) smooth_between.push_back(knot);
  const std::vector<double> times = in_order(std::move(smooth_between));

  std::map<double, VQVd> solved;
  const auto solve = [&](double time) {
    const auto [entry, is_new] = solved.try_emplace(time);
    if (!is_new) return entry->second;
    const VQVd old = local(node, time);
    const std::optional<Affined> matrix =
        local_from_world(wanted(time), world(parent, time), nodes_[node].rule);
    return entry->second = matrix ? nearest_vqv(*matrix, {old.scale, old.rotation}).value : old;
  };

  std::vector<Track> made;
  for (const Part part : all_parts) {
    // A translation that cancels out is judged against the rest one, not against its own noise.
    const Tolerance tolerance{rounding_share * size_in(part, nodes_[node].rest) + 1e-9, 0,
                              rounding_share};
    std::optional<Track> track = fit_part(node, part, solve, times, tolerance);
    if (!track) return false;
    made.push_back(*std::move(track));
  }
  std::erase_if(made, [&](const Track& track) { return stays_at(track, rest_of(nodes_[node])); });
  tracks_[node] = std::move(made);
  return true;
}

bool Motion::move(std::uint32_t node, const Motion& old, const std::function<VQd(double)>& change,
                  std::vector<float> smooth_between, double unit) {
  const doc::Index parent = parent_of(nodes_[node]);
  for (const float knot : knots(parent)) smooth_between.push_back(knot);
  for (const float knot : old.knots(node)) smooth_between.push_back(knot);
  const std::vector<double> times = in_order(std::move(smooth_between));

  const auto moved = [&](double time) {
    const Affined by = to_affine(change(time));
    const WorldStated was = old.world(parent, time);
    const WorldStated now = world(parent, time);
    const auto frame = [&](const WorldStated& state) {
      return to_affine(detail::inherit(state, nodes_[node].rule).frame);
    };
    VQVd result = old.local(node, time);
    if (const auto shift = relative_to(mul(to_affine(was), by), to_affine(now)))
      result.translation = transform_point(result.translation, *shift);
    if (const auto turn = relative_to(mul(frame(was), by), frame(now)))
      result.rotation = mul(result.rotation, normalize(from_rotation_matrix(axes(*turn))));
    return result;
  };
  const double scale = longest_row(axes(to_affine(world(parent, times.back()))));
  for (const Part part : {Part::rotation, Part::translation}) {
    const double allowed = rounding_share * (part == Part::rotation ? 1 : unit / scale);
    const auto is_there = [&](double time) {
      return difference_in(part, moved(time), local(node, time)) <= allowed;
    };
    const auto is_there_halfway = [&](double a, double b) { return is_there((a + b) / 2); };
    if (std::ranges::all_of(times, is_there) &&
        std::equal(times.begin(), times.end() - 1, times.begin() + 1, is_there_halfway))
      continue;
    std::optional<Track> track = fit_part(node, part, moved, times, {allowed, 0, 1e-6});
    if (!track) return false;
    set(*std::move(track));
  }
  return true;
}

std::vector<Track> Motion::take_tracks() && {
  std::vector<Track> all;
  for (auto& [node, tracks] : tracks_) std::ranges::move(tracks, std::back_inserter(all));
  return all;
}

}  // namespace rigor::edit
