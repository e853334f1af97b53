/// A bound clip is a clip of the target with no groups. It has extras of its own, so root motion,
/// channels and events play as in any other; only sampling goes through its binding.
#include <algorithm>

#include "retarget/retargeter_data.hpp"
#include "rigor/runtime/rig.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor {
namespace detail {
namespace {

/// For each joint, a bit for each part that may differ from the rest pose in the clip.
std::vector<std::uint8_t> moving_parts(const Clip& clip) {
  const ClipData& data = Access::data(clip);
  std::vector<std::uint8_t> parts(data.skeleton.size());
  if (data.links.binding) {
    for (const Track& track : tracks_of(clip)) parts[track.joint] |= bit_of(track.part);
  }
  const auto add = [&](const auto& group) {
    for (std::size_t lane = 0; lane < block_size; ++lane) {
      if ((group.joints >> lane & 1) != 0)
        parts[group.block * block_size + lane] |= bit_of(group.part);
    }
  };
  for (const SharedGroup& group : data[data.header.shared]) add(group);
  for (const StaggeredGroup& staggered : data[data.header.staggered]) add(staggered.group);
  for (const PackedGroup& group : data[data.header.packed]) add(group);
  return parts;
}

Workload workload_for(const RetargeterData& retargeter, std::span<const std::uint8_t> moving) {
  Workload workload{.parts = std::vector<std::uint8_t>(retargeter.blocks.size()),
                    .posed = std::vector<std::uint16_t>(retargeter.blocks.size())};
  const auto add = [&](std::size_t joint, unsigned work) {
    workload.parts[joint / block_size] |= static_cast<std::uint8_t>(work);
    workload.posed[joint / block_size] |= static_cast<std::uint16_t>(1U << joint % block_size);
  };
  const Pose& rest = Access::data(retargeter.target).rest;
  for (std::size_t joint = 0; joint < retargeter.target.size(); ++joint) {
    const JointIndex partner = retargeter.pairing.source_of[joint];
    if (partner && (moving[*partner] != 0 || retargeter.still.get(joint) != rest.get(joint)))
      add(joint, moving[*partner]);
  }
  const auto moves = [&](std::uint32_t joint) { return moving[joint] != 0; };
  for (const Detour& detour : retargeter.detours) {
    if (std::ranges::none_of(detour.up, moves) && std::ranges::none_of(detour.down, moves))
      continue;
    workload.detours.push_back(&detour);
    add(detour.joint, bit_of(Part::rotation) | Workload::has_detours);
    if (retargeter.joints.travels[detour.joint]) add(detour.joint, bit_of(Part::translation));
  }
  return workload;
}

void append_part(Track& track, const VQVf& local) {
  if (track.part == Part::rotation) {
    append_value(track.values, cast<double>(local.rotation));
  } else {
    append_value(track.values,
                 cast<double>(track.part == Part::scale ? local.scale : local.translation));
  }
}

/// The maps are linear, so the keys carry over exactly. A tangent takes no offset.
Track carried_track(const Track& source, std::uint32_t joint, LocalMap map) {
  Track track{joint, source.part, source.interpolation, source.times};
  LocalMap for_tangents = map;
  for_tangents.translation.origin = for_tangents.scale.origin = {};
  const std::size_t width = components(source.part);
  for (std::size_t i = 0; i < source.values.size() / width; ++i) {
    std::array<float, float_count<VQVf>> local{};
    std::copy_n(&source.values[i * width], width, &local[first_component(source.part)]);
    const bool is_tangent = source.interpolation == Interpolation::cubic && i % 3 != 1;
    append_part(track, (is_tangent ? for_tangents : map)(std::bit_cast<VQVf>(local)));
  }
  return track;
}

/// A joint that sums the motion of several gets a linear key wherever any of them has one.
void append_summed_tracks(const ClipData& clip, const Detour& detour,
                          std::span<const Track> source_tracks, std::vector<Track>& tracks) {
  std::vector<float> times;
  for (const Track& track : source_tracks) {
    if (track.joint == detour.partner || detour.passes(track.joint))
      times.insert(times.end(), track.times.begin(), track.times.end());
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  for (const Part part : {Part::rotation, Part::translation, Part::scale})
    tracks.push_back({detour.joint, part, Interpolation::linear, times});
  Pose pose(clip.skeleton.size());
  for (const float time : times) {
    sample_clip(clip, time, pose);
    for (Track& track : std::span(tracks).last(3)) append_part(track, pose.get(detour.joint));
  }
}

}  // namespace

std::vector<Track> bound_tracks(const ClipData& clip) {
  const Binding& binding = *clip.links.binding;
  const RetargeterData& retargeter = *binding.retargeter;
  std::vector<Track> source_tracks = tracks_of(binding.source);
  if (retargeter.changes_nothing) return source_tracks;
  std::vector<std::array<const Track*, 3>> tracks_at(retargeter.source.size());
  for (const Track& track : source_tracks)
    tracks_at[track.joint][static_cast<std::size_t>(track.part)] = &track;

  std::vector<Track> tracks;
  std::vector<bool> is_summed(retargeter.target.size());
  for (const Detour* const detour : binding.workload.detours) {
    append_summed_tracks(clip, *detour, source_tracks, tracks);
    is_summed[detour->joint] = true;
  }
  for (std::uint32_t joint = 0; joint < retargeter.target.size(); ++joint) {
    const JointIndex partner = retargeter.pairing.source_of[joint];
    if (!partner || is_summed[joint]) continue;
    for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
      if (const Track* const track = tracks_at[*partner][static_cast<std::size_t>(part)]) {
        tracks.push_back(carried_track(*track, joint, retargeter.joints.maps[joint]));
      } else {
        tracks.push_back({joint, part, Interpolation::linear, {binding.source.start()}});
        append_part(tracks.back(), retargeter.still.get(joint));
      }
    }
  }
  return tracks;
}

std::optional<std::uint32_t> source_channel(const JointPairing& pairing,
                                            std::span<const Channel> source,
                                            const Channel& channel) {
  RIGOR_REQUIRE(channel.joint < pairing.source_of.size());
  const JointIndex partner = pairing.source_of[channel.joint];
  // These two say something of their own joint. A morph target is the same on a mesh of any name.
  const bool is_of_its_joint =
      channel.name == contact_channel || channel.name == visibility_channel;
  std::optional<std::uint32_t> namesake;
  for (std::uint32_t i = 0; i < source.size(); ++i) {
    if (source[i].name != channel.name) continue;
    if (source[i].joint == partner) return i;
    RIGOR_REQUIRE(source[i].joint < pairing.target_of.size());
    if (!namesake && !is_of_its_joint && (!partner || !pairing.target_of[source[i].joint]))
      namesake = i;
  }
  return namesake;
}

Result<Clip> bind_clip(const std::shared_ptr<const RetargeterData>& retargeter, const Clip& clip,
                       std::span<const std::optional<std::uint32_t>> channel_sources,
                       std::shared_ptr<const ChannelList> channels) {
  const JointPairing& pairing = retargeter->pairing;
  const Skeleton& built_for = data_for(Access::data(retargeter->source), clip).skeleton;
  const std::string name = "clip '" + std::string(clip.name()) + "'";
  // A part without keys takes the rest value of the retargeter's source.
  if (!std::ranges::equal(built_for.joints(), retargeter->source.joints(), {}, &Joint::rest,
                          &Joint::rest))
    return error_at(name, "was built for another rest pose");
  const std::vector<std::uint8_t> moving = moving_parts(clip);
  for (const std::uint32_t joint : built_for.depth_first()) {
    if (moving[joint] != 0 && !pairing.misfits[joint].empty())
      return error_at(joint_place(built_for, joint),
                      name + " moves it, but " + pairing.misfits[joint]);
  }

  UnpackedExtras extras = extras_of(clip);
  for (Track& track : extras.root_motion) {
    track.joint = pairing.target_of[track.joint].value_or(retargeter->joints.hips.value_or(0));
    if (track.part != Part::translation) continue;
    for (float& value : track.values) value *= retargeter->joints.travel_scale;
  }
  std::vector<ChannelTrack> curves;
  for (std::uint32_t i = 0; i < channel_sources.size(); ++i) {
    const auto curve =
        std::ranges::find(extras.channels, channel_sources[i], &ChannelTrack::channel);
    if (curve != extras.channels.end()) curves.emplace_back(*curve).channel = i;
  }

  const auto poses = std::make_shared<ClipData>(
      ClipData{{}, nullptr, Access::data(retargeter->target).hierarchy, retargeter->target});
  poses->header.start = clip.start();
  poses->header.end = clip.end();
  const std::size_t source_blocks = retargeter->changes_nothing ? 0 : blocks_for(built_for.size());
  poses->links = {std::make_shared<Binding>(
                      Binding{clip, retargeter, workload_for(*retargeter, moving), source_blocks}),
                  std::move(channels)};
  return Access::handle<Clip>(poses).with({clip.name(), extras.root_motion, curves, extras.events});
}

}  // namespace detail

Result<Clip> Retargeter::bind(const Clip& clip, std::span<const Channel> source_channels,
                              std::span<const Channel> target_channels) const {
  std::vector<std::optional<std::uint32_t>> sources;
  sources.reserve(target_channels.size());
  for (const Channel& channel : target_channels)
    sources.push_back(detail::source_channel(data_->pairing, source_channels, channel));
  return detail::bind_clip(data_, clip, sources, nullptr);
}

}  // namespace rigor
