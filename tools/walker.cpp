#include "walker.hpp"

#include <algorithm>

#include "rigor/runtime.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::tools {

std::vector<Joint> walker_joints() {
  std::vector<Joint> joints;
  const auto chain = [&](std::int32_t parent, const std::string& side, const Vec3f& first,
                         const Vec3f& bone, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      joints.push_back({.name = side + name,
                        .parent = parent,
                        .rest = {.translation = name == *names.begin() ? first : bone}});
      parent = static_cast<std::int32_t>(joints.size() - 1);
    }
    return parent;
  };
  const std::int32_t hips = chain(no_parent, "", {0, 0.95F, 0}, {}, {"Hips"});
  const std::int32_t chest =
      chain(hips, "", {0, 0.1F, 0}, {0, 0.13F, 0}, {"Spine", "Spine1", "Spine2", "Spine3"});
  chain(chest, "", {0, 0.08F, 0}, {0, 0.1F, 0}, {"Neck", "Head"});
  for (const float x : {1.0F, -1.0F}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const std::int32_t foot =
        chain(hips, side, {0.1F * x, 0, 0}, {0, -0.44F, 0}, {"UpLeg", "Leg", "Foot"});
    chain(foot, side, {0, -0.07F, 0.12F}, {}, {"Toe"});
    const std::int32_t hand =
        chain(chest, side, {0.2F * x, 0, 0}, {0, -0.2F, 0}, {"Shoulder", "Arm", "ForeArm", "Hand"});
    for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Little"})
      chain(hand, side + finger, {0, -0.08F, 0}, {0, -0.03F, 0}, {"1", "2", "3"});
  }
  return joints;
}

namespace {

struct Gait {
  std::string_view name;
  int frames;    ///< At 30 a second.
  float stride;  ///< The metres of one loop. With none, it stands.
  float stance;  ///< The share of the loop for which a foot is planted.
  double swing;  ///< Of the arms, in radians.
};

/// Where an ankle is in the character's space, that share of a loop after it landed.
Vec3f ankle_at(const Gait& gait, float x, float share) {
  if (gait.stride == 0) return {x, 0.07F, 0};
  const float flown = std::max(share - gait.stance, 0.0F) / (1 - gait.stance);
  const float ahead = flown * flown * (3 - 2 * flown) + gait.stance / 2 - share;
  const float lift = (0.06F + 0.07F * gait.stride) * std::sin(std::numbers::pi_v<float> * flown);
  return {x, 0.07F + lift, gait.stride * ahead};
}

/// The legs step, and every other joint swings forwards and back once a loop. The right side is
/// half a loop behind.
Pose pose_at(const Skeleton& skeleton, const Gait& gait, float share, Workspace& workspace) {
  const auto wave = [&](double lag) { return std::cos(2 * std::numbers::pi * (share - lag)); };
  Pose pose = skeleton.rest_pose();
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    const std::string_view name = skeleton.name(joint);
    if (name.ends_with("Toe")) continue;
    const double angle = wave(name.starts_with("Right") ? 0.5 : 0) * gait.swing;
    VQVf local = pose.get(joint);
    const Quatd swing =
        from_axis_angle(Vec3d{1, 0.1, 0.05}, angle * (name.ends_with("Arm") ? 1 : 0.1));
    local.rotation = mul(cast<float>(swing), local.rotation);
    if (joint == 0)
      local.translation.y =
          gait.stride == 0 ? 0.93F : 0.86F - 0.05F * static_cast<float>(wave(0) * wave(0));
    pose.set(joint, local);
  }
  for (const bool is_left : {true, false}) {
    const std::uint32_t hip = *skeleton.find(is_left ? "LeftUpLeg" : "RightUpLeg");
    const Vec3f ankle =
        ankle_at(gait, is_left ? 0.1F : -0.1F, std::fmod(share + (is_left ? 0.0F : 0.5F), 1.0F));
    reach(skeleton, {hip, hip + 1, hip + 2, {1, 0, 0}},
          {.target = ankle, .pole = Vec3f{ankle.x, 0.5F, 9}, .rotation = Quatf{}}, pose, workspace);
  }
  return pose;
}

/// The contact of the foot that lands at that share of the loop: 0 or a half.
ChannelTrack contact_track(const Gait& gait, std::uint32_t channel, float landing, float seconds) {
  ChannelTrack track{channel, Interpolation::step, {0, landing}};
  const float lift = std::fmod(landing + gait.stance, 1.0F);
  track.times.push_back(lift);
  std::ranges::sort(track.times);
  track.times.erase(std::unique(track.times.begin(), track.times.end()), track.times.end());
  for (float& time : track.times) {
    const bool is_down =
        lift > landing ? time >= landing && time < lift : time >= landing || time < lift;
    track.values.push_back(is_down || gait.stride == 0 ? 1 : 0);
    time *= seconds;
  }
  return track;
}

Clip clip_of(const Skeleton& skeleton, const Gait& gait) {
  std::vector<Track> tracks;
  tracks.reserve(skeleton.size() + 1);
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint)
    tracks.push_back({joint, Part::rotation});
  tracks.push_back({0, Part::translation});
  Workspace workspace(skeleton);
  for (int frame = 0; frame <= gait.frames; ++frame) {
    const Pose pose = pose_at(
        skeleton, gait, static_cast<float>(frame) / static_cast<float>(gait.frames), workspace);
    for (Track& track : tracks) {
      track.times.push_back(static_cast<float>(frame) / 30);
      const VQVd local = cast<double>(pose.get(track.joint));
      if (track.part == Part::rotation) append_value(track.values, local.rotation);
      if (track.part == Part::translation) append_value(track.values, local.translation);
    }
  }
  const Clip clip = pack(*Clip::build(skeleton, tracks))->clip;
  const std::array contacts{contact_track(gait, 0, 0, clip.end()),
                            contact_track(gait, 1, 0.5F, clip.end())};
  if (gait.stride == 0) return *clip.with({.name = gait.name, .channels = contacts});
  const std::array travel{Track{
      0, Part::translation, Interpolation::linear, {0, clip.end()}, {0, 0, 0, 0, 0, gait.stride}}};
  const std::array steps{Event{0, "LeftFoot"}, Event{clip.end() / 2, "RightFoot"}};
  return *clip.with({gait.name, travel, contacts, steps});
}

}  // namespace

std::vector<Clip> walker_clips(const Skeleton& skeleton) {
  return {clip_of(skeleton, {"walk", 36, 1.4F, 0.6F, 0.4}),
          clip_of(skeleton, {"run", 20, 3, 0.25F, 0.7}),
          clip_of(skeleton, {"crossarms", 150, 0, 1, 0.9}),
          clip_of(skeleton, {"idle", 60, 0, 1, 0.05}),
          clip_of(skeleton, {"jog", 24, 2, 0.375F, 0.55})};
}

std::vector<Channel> walker_channels(const Skeleton& skeleton) {
  return {{"contact", *skeleton.find("LeftFoot")}, {"contact", *skeleton.find("RightFoot")}};
}

std::vector<std::byte> write_walker() {
  const Skeleton skeleton = *Skeleton::build(walker_joints());
  const std::vector<Clip> clips = walker_clips(skeleton);
  const std::vector<Channel> channels = walker_channels(skeleton);
  const std::array skins{*Skin::build(skeleton, skeleton.depth_first())};
  std::vector<Vec3f> positions;
  std::vector<Influences> influences;
  std::vector<std::uint32_t> indices;
  for (std::size_t i = 0; i < 3 * skeleton.size(); ++i) {
    positions.push_back(Mat3f{}[i % 3] * 0.04F);
    influences.push_back({{static_cast<std::uint16_t>(i / 3)}});
    indices.push_back(static_cast<std::uint32_t>(i));
  }
  const std::array meshes{
      RigMesh{.skin = 0, .vertices = {positions, {}, influences}, .indices = indices}};
  return *write_rig({skeleton, clips, skins, channels, meshes});
}

}  // namespace rigor::tools
