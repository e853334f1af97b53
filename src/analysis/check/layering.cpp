/// An engine plays clips together: a squash on one layer, a bend on another. This tries the clip
/// with the most telling scales over a few poses of each of the others.
#include <algorithm>

#include "check/notes.hpp"
#include "measure/asset_facts.hpp"
#include "measure/pose_meter.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

constexpr std::size_t layered_poses_a_clip = 9;
constexpr std::size_t most_layered_poses = 288;
constexpr std::size_t most_layered_nodes = std::size_t{1} << 20;  ///< In all of the poses.

/// The key at which a node with children has the most uneven scale that any clip gives it.
std::optional<Moment> most_uneven_key(const Asset& asset, double tolerance) {
  std::vector<bool> has_children(asset.skeleton.size());
  for (std::size_t node = 0; node < has_children.size(); ++node) {
    if (const auto parent = parent_of(asset.skeleton, node)) has_children[*parent] = true;
  }
  std::optional<Moment> found;
  double most = tolerance;
  for (std::size_t clip = 0; clip < asset.clip_info.size(); ++clip) {
    for (const Track& track : asset.clip_info[clip].tracks) {
      if (track.part != Part::scale || !has_children[track.joint]) continue;
      const Keys<Vec3d> keys(track);
      for (std::size_t key = 0; key < keys.size(); ++key) {
        const double amount = unevenness(cast<float>(keys.value(key)));
        if (amount > most) found = {clip, track.times[key]};
        most = std::max(most, amount);
      }
    }
  }
  return found;
}

}  // namespace

std::optional<Note> note_layering(const CheckInput& input, EngineProduct product) {
  const Asset& asset = input.asset;
  const std::optional<Moment> scaling = most_uneven_key(asset, input.tolerance);
  if (!scaling || asset.clips.size() < 2) return std::nullopt;
  Pose scales = asset.skeleton.rest_pose();
  sample(asset.clips[*scaling->clip], scaling->time, scales);

  const Comparison comparison(asset, asset, input.itself, input.objects,
                              {input.tolerance, {.product = product}});
  PoseMeter meter(comparison);
  meter.select(nullptr);
  const std::size_t most = std::clamp(most_layered_nodes / asset.skeleton.size(),
                                      layered_poses_a_clip, most_layered_poses);
  std::vector<Moment> moments;
  std::array poses{scales, scales};
  for (std::size_t clip = 0; clip < asset.clips.size() && moments.size() < most; ++clip) {
    const doc::Clip& info = asset.clip_info[clip];
    for (std::size_t i = 0; clip != scaling->clip && i < layered_poses_a_clip; ++i) {
      const float share = static_cast<float>(i) / (layered_poses_a_clip - 1);
      const float time = std::lerp(info.start, info.end, share);
      sample(asset.clips[clip], time, poses[0]);
      for (std::size_t node = 0; node < scales.size(); ++node) {
        VQVf local = poses[0].get(node);
        local.scale = scales.get(node).scale;
        poses[0].set(node, local);
      }
      poses[1] = poses[0];
      meter.set(poses, static_cast<float>(moments.size()));
      (void)meter.measure(Search::worst_only);
      moments.push_back({clip, time});
    }
  }

  WorstCase worst = meter.worst().joint;
  worst.raise_to(meter.worst().vertex);
  if (worst.share <= input.tolerance) return std::nullopt;
  const Moment& moment = moments[static_cast<std::size_t>(worst.moment.time)];
  return Note{.kind = NoteKind::layered_clips,
              .node = worst.node,
              .moment = moment,
              .distance = worst.distance,
              .share = worst.share,
              .clips = {*scaling->clip, *moment.clip}};
}

}  // namespace rigor::detail
