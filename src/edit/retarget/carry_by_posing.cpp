#include <algorithm>

#include "retarget/carry.hpp"
#include "retarget/planting.hpp"

namespace rigor::edit::retargeting {
namespace {

/// An empty track for each part of the model that the plan may move.
std::vector<Track> tracks_for(const Plan& plan) {
  const std::vector<Animated>& animated = plan.pairing.source.animated;
  const bool may_scale = std::ranges::any_of(animated, &Animated::scale);
  std::vector<Track> tracks;
  for (std::uint32_t node = 0; node < plan.pairing.model.own_size; ++node) {
    const std::optional<Drive>& drive = plan.drives[node];
    const bool is_loose = plan.anchors.contains(node);
    if (!drive && !is_loose) continue;
    tracks.push_back({node, Part::rotation});
    if (is_loose || drive->shift != Shift::none) tracks.push_back({node, Part::translation});
    if (may_scale) tracks.push_back({node, Part::scale});
  }
  return tracks;
}

std::vector<Track> pose_clip(const Plan& plan, const ContactReader& contacts,
                             const doc::Clip& clip) {
  const std::vector<double> times = times_to_pose(clip);
  const std::vector<Footing> footings = plant_feet(plan, contacts, clip, times);
  std::vector<Track> tracks = tracks_for(plan);
  std::vector<VQVd> locals(plan.nodes.size());
  Poser poser(plan, clip);
  for (std::size_t i = 0; i < times.size(); ++i) {
    poser.pose(times[i], footings[i]);
    for (Track& track : tracks) {
      VQVd& local = locals[track.joint];
      if (track.part == Part::rotation) {
        const Quatd last = local.rotation;
        local = poser.local(track.joint);
        local.rotation = same_hemisphere(local.rotation, last);
        append_value(track.values, local.rotation);
      } else {
        append_value(track.values, track.part == Part::scale ? local.scale : local.translation);
      }
    }
  }
  for (Track& track : tracks) {
    track.times.assign(times.begin(), times.end());
    if (!varies(track))
      track = constant_track(track.joint, track.part, locals[track.joint], clip.start);
  }
  std::erase_if(tracks, [&](const Track& track) {
    return stays_at(track, plan.pairing.model.rest.locals[track.joint]);
  });
  return tracks;
}

}  // namespace

Carried carry_by_posing(const Pairing& pairing) {
  const Plan plan(pairing);
  const ContactReader contacts(pairing.source, plan.legs);
  Carried carried{
      .similarity = {.translation = plan.hips ? plan.drives[*plan.hips]->offset : Vec3d{},
                     .scale = plan.legs.scale}};
  for (const doc::Clip& clip : pairing.source.clips)
    carried.tracks.push_back(pose_clip(plan, contacts, clip));
  for (const std::optional<Drive>& drive : std::span(plan.drives).first(pairing.model.own_size)) {
    NodeSource& source = carried.sources.emplace_back();
    if (!drive) continue;
    const Follow& nearer = drive->share > 0.5 ? drive->second : drive->first;
    source = {pairing.source.in_file(nearer.node), {nearer.turn}};
  }
  return carried;
}

}  // namespace rigor::edit::retargeting
