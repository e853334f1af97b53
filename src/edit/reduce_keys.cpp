#include <algorithm>

#include "rigor/edit/detail/parallel.hpp"
#include "rigor/edit/keys.hpp"
#include "support/channels.hpp"
#include "support/meshes.hpp"
#include "support/motion.hpp"
#include "support/probes.hpp"

namespace rigor::edit {
namespace {

/// For a number whose effect is unknown, as a share of its greatest value.
constexpr double channel_tolerance = 1e-4;

/// What one track may stray by for no point to move further than `distance` on its account.
Tolerance tolerance_for(const Track& track, const Leverage& leverage, double distance) {
  const auto over = [&](double lever) { return lever > 0 ? distance / lever : 0; };
  if (track.part == Part::translation) return {over(leverage.parent_scale)};
  const double share = std::min(over(leverage.reach), 0.05);
  return {.of_value = share, .of_peak = track.part == Part::scale ? share / 100 : 0};
}

/// Keys that do not change are one linear key, which every importer takes.
template <class Keyed>
void collapse_if_constant(Keyed& keyed, std::size_t width) {
  const std::span<const float> values = keyed.values;
  if (keyed.times.size() > 2 || !std::ranges::equal(values.first(width), values.last(width)))
    return;
  keyed.interpolation = Interpolation::linear;
  keyed.times.resize(1);
  keyed.values.resize(width);
}

/// Whether the track keeps so well within the tolerance of `rest` that it may as well hold that.
bool is_near_rest(const Track& track, const VQVd& rest, const Tolerance& tolerance) {
  const double allowed =
      std::max(tolerance.absolute, tolerance.of_value * size_in(track.part, rest)) / 8;
  return track.interpolation != Interpolation::cubic &&
         std::ranges::all_of(track.times, [&](float time) {
           VQVd local;
           evaluate(track, time, local);
           return difference_in(track.part, local, rest) <= allowed;
         });
}

Track reduced(const Track& track, const VQVd& rest, const Tolerance& tolerance) {
  if (is_near_rest(track, rest, tolerance))
    return constant_track(track.joint, track.part, rest, track.times[0]);
  Track result = rigor::reduce_keys(track, tolerance);
  const std::size_t width = components(track.part);
  if (result.times.size() == 2 && result.interpolation == Interpolation::step) {
    // Its two ends are kept even when it stays within the tolerance of the first.
    VQVd first;
    VQVd last;
    evaluate(result, result.times.front(), first);
    evaluate(result, result.times.back(), last);
    const double allowed =
        std::max(tolerance.absolute, tolerance.of_value * size_in(track.part, first));
    if (difference_in(track.part, first, last) <= allowed) result.values.resize(width);
  }
  collapse_if_constant(result, width);
  return result;
}

/// Errors add up along a chain, but seldom all at once. So each track gets one share of `distance`,
/// and that share is searched for by playing the clip. Returns the distance that it comes to.
double reduce_tracks(doc::Clip& clip, std::span<const doc::Node> nodes, const Probes& probes,
                     double distance) {
  const Probes::Reference reference(probes, clip);
  const auto reduce_all = [&](std::span<const Track> tracks, double share) {
    std::vector<Track> result;
    for (const Track& track : tracks)
      result.push_back(
          reduced(track, rest_of(nodes[track.joint]),
                  tolerance_for(track, reference.leverage(track.joint), share * distance)));
    return result;
  };

  constexpr double least_share = 1.0 / 256;
  double passing = 0;
  double failing = std::numeric_limits<double>::infinity();
  std::vector<Track> best;
  double best_error = 0;
  for (double share = 0.3; failing > 1.15 * passing;) {
    std::vector<Track> tracks = reduce_all(clip.tracks, share);
    const double error = reference.distance(tracks);
    if (error <= distance || share <= least_share) {
      best = std::move(tracks);
      best_error = error;
      passing = share;
      if (error > 0.9 * distance || share >= 1) break;
    } else {
      failing = share;
    }
    const bool is_bracketed = passing > 0 && std::isfinite(failing);
    share = is_bracketed
                ? std::sqrt(passing * failing)
                : std::clamp(0.95 * share * distance / std::max(error, 1e-30), least_share, 1.0);
  }
  clip.tracks = std::move(best);
  return best_error;
}

void reduce_channels(doc::Clip& clip, const Probes& probes, double distance) {
  for (doc::Channel& channel : clip.channels) {
    if (channel.width != 1 || channel.kind == doc::ChannelKind::other) continue;
    Tolerance tolerance{.of_peak = channel_tolerance};
    if (channel.kind == doc::ChannelKind::morph_weight) {
      // Several targets may move one vertex, and so may its joints.
      const double reach = probes.morph_reach(*channel.node, channel.index);
      tolerance.absolute = reach > 0 ? std::min(distance / (8 * reach), 0.01) : 0;
    }
    change_keys(channel,
                [&](const Keys<double>& keys) { return rigor::reduce_keys(keys, tolerance); });
    if (channel.kind != doc::ChannelKind::visibility) collapse_if_constant(channel, 1);
  }
}

/// A track that holds its rest value is still needed if another clip moves that part: some engines
/// leave a part where the last clip did. A file without meshes is played on another's model, whose
/// rest pose may differ, so it needs all but the scales.
void drop_idle_tracks(Document& document) {
  std::vector<std::array<bool, 3>> moves(document.nodes.size());
  const auto flag = [&](const Track& track) -> bool& {
    return moves[track.joint][static_cast<std::size_t>(track.part)];
  };
  const bool is_of_clips = !has_meshes(document);
  for (const doc::Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) {
      flag(track) |= (is_of_clips && track.part != Part::scale) ||
                     !stays_at(track, rest_of(document.nodes[track.joint]));
    }
  }
  for (doc::Clip& clip : document.clips)
    std::erase_if(clip.tracks, [&](const Track& track) { return !flag(track); });
}

}  // namespace

Result<Edited<KeysCost>> reduce_keys(Document document, double distance) {
  if (!(distance > 0 && std::isfinite(distance)))
    return Error{"the distance that keys may stray by must be positive"};
  if (const std::optional<Error> error = validate(document)) return *error;
  KeysCost cost{.keys_before = count_keys(document)};
  const Probes probes(document);
  std::vector<double> errors(document.clips.size());
  detail::parallel_for(errors.size(), [&](std::size_t i) {
    errors[i] = reduce_tracks(document.clips[i], document.nodes, probes, distance);
    reduce_channels(document.clips[i], probes, distance);
  });
  drop_idle_tracks(document);
  for (const double error : errors) cost.distance = std::max(cost.distance, error);
  cost.keys_after = count_keys(document);
  return Edited<KeysCost>{std::move(document), cost};
}

}  // namespace rigor::edit
