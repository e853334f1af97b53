#include <algorithm>

#include "clips/clip_data.hpp"
#include "player/motion_set_data.hpp"

namespace rigor {
namespace detail {
namespace {

constexpr std::size_t most_clips_in_a_space = 64;

std::optional<std::uint32_t> find_clip_of(const MotionSetData& set, std::string_view name) {
  const auto found =
      std::ranges::find(set.clips, name, [](const MotionClip& each) { return each.clip.name(); });
  if (found == set.clips.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - set.clips.begin());
}

/// The line along which a blend space's clips travel, for placing them by their speeds.
class SpeedLine {
 public:
  SpeedLine(const MotionSetData& set, std::span<const std::uint32_t> clips) {
    const auto velocity_of = [&](std::uint32_t clip) { return level(set.clips[clip].velocity); };
    const auto speed_of = [&](std::uint32_t clip) { return length(velocity_of(clip)); };
    const Vec3f fastest = velocity_of(std::ranges::max(clips, {}, speed_of));
    ahead_ = normalize(fastest);
    slowest_ = length(fastest) / 20;
    const auto goes_back = [&](std::uint32_t clip) {
      return speed(velocity_of(clip)).value_or(0) < 0;
    };
    const float main = std::abs(ahead_.x) > std::abs(ahead_.z) ? ahead_.x : ahead_.z;
    if (main < 0 && std::ranges::any_of(clips, goes_back)) ahead_ = -ahead_;
  }

  /// Negative for a clip that goes the other way. Nothing for one that is off the line.
  [[nodiscard]] std::optional<float> speed(const Vec3f& velocity) const {
    const float own = length(level(velocity));
    if (own <= slowest_) return own;  // The drift of an idle has no direction to speak of.
    const float along = dot(velocity, ahead_);
    return std::abs(along) > 0.9F * own ? std::optional(std::copysign(own, along)) : std::nullopt;
  }

 private:
  static Vec3f level(const Vec3f& v) { return {v.x, 0, v.z}; }

  Vec3f ahead_;
  float slowest_;
};

std::optional<Error> add_space(MotionSetData& set, const BlendSpace& given, Memory memory) {
  const auto refuse = [&](const std::string& cause) {
    return error_at("blend space '" + std::string(given.name) + "'", cause);
  };
  const auto name_of = [&](std::size_t i) { return "'" + std::string(given.clips[i]) + "'"; };
  if (given.clips.empty() || given.clips.size() > most_clips_in_a_space)
    return refuse("needs from 1 to " + std::to_string(most_clips_in_a_space) + " clips");
  const bool is_measured = given.points.empty();
  if (!is_measured && given.points.size() != given.clips.size())
    return refuse("needs one point for each clip, or none");

  std::pmr::vector<std::uint32_t> clips(memory);
  for (std::size_t i = 0; i < given.clips.size(); ++i) {
    const std::optional<std::uint32_t> clip = find_clip_of(set, given.clips[i]);
    if (!clip) return refuse("no clip is called " + name_of(i));
    clips.push_back(*clip);
  }
  const SpeedLine line(set, clips);
  std::pmr::vector<BlendPoint> points(memory);
  bool has_gait = false;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const Vec3f velocity = set.clips[clips[i]].velocity;
    BlendPoint point = is_measured ? BlendPoint{velocity.x, velocity.z} : given.points[i];
    if (is_measured && given.by == BlendBy::speed) {
      const std::optional<float> speed = line.speed(velocity);
      if (!speed)
        return refuse(name_of(i) +
                      " does not travel in line with the others, so blend by velocity");
      point = {*speed};
    }
    if (!is_finite(point.x) || !is_finite(point.y))
      return refuse("the point of " + name_of(i) + " is not finite");
    for (std::size_t other = 0; other < i; ++other) {
      const float gap = std::hypot(point.x - points[other].x, point.y - points[other].y);
      if (gap > 1e-4F * std::hypot(point.x, point.y)) continue;
      return refuse(
          name_of(other) + " and " + name_of(i) +
          (is_measured ? " travel alike, so give each clip its point" : " are at the same point"));
    }
    points.push_back(point);
    has_gait = has_gait || set.clips[clips[i]].is_gait();
  }
  set.spaces.push_back({std::pmr::string(given.name, memory), std::move(clips),
                        BlendMesh(std::move(points), memory), is_measured, has_gait});
  return std::nullopt;
}

std::optional<Error> add_layer(MotionSetData& set, std::span<const float> mask) {
  const auto refuse = [&](const std::string& cause) {
    return error_at("layer " + std::to_string(set.masks.size()), cause);
  };
  if (!mask.empty() && mask.size() != set.skeleton.size())
    return refuse("its mask needs one weight for each joint, or none");
  if (!std::ranges::all_of(mask, [](float weight) { return weight >= 0 && weight <= 1; }))
    return refuse("a weight of its mask is not from 0 to 1");
  set.masks.emplace_back(mask.begin(), mask.end());
  return std::nullopt;
}

std::optional<Error> check_leg(const MotionSetData& set, const Leg& leg, std::size_t index) {
  const auto refuse = [&](const std::string& cause) {
    return error_at("leg " + std::to_string(index), cause);
  };
  const SkeletonData& skeleton = Access::data(set.skeleton);
  if (std::max({leg.hip, leg.knee, leg.ankle, leg.toe}) >= set.skeleton.size())
    return refuse("a joint is not one of the skeleton's");
  const bool is_loose =
      !skeleton.is_in_subtree(leg.ankle, leg.hip) && !skeleton.is_in_subtree(leg.hip, leg.ankle);
  if (leg.hip == leg.knee || !skeleton.is_in_subtree(leg.knee, leg.hip) ||
      !(is_loose || skeleton.is_in_subtree(leg.ankle, leg.knee)) ||
      !skeleton.is_in_subtree(leg.toe, leg.ankle) || (leg.ankle == leg.knee && leg.toe != leg.knee))
    return refuse("each of its joints must be below the one before");
  if (std::ranges::count(set.feet, leg.ankle, &Foot::joint) == 0)
    return refuse("its ankle has no channel called 'contact'");
  return std::nullopt;
}

}  // namespace
}  // namespace detail

Result<MotionSet> MotionSet::build(const Skeleton& skeleton, std::span<const Clip> clips,
                                   std::span<const Channel> channels,
                                   const MotionSetOptions& options,
                                   std::pmr::memory_resource* memory) {
  using namespace detail;
  const auto set = std::allocate_shared<MotionSetData>(std::pmr::polymorphic_allocator<>(memory),
                                                       skeleton, memory);
  set->clips.reserve(clips.size());
  for (const Clip& clip : clips) {
    if (Access::data(clip).hierarchy != Access::data(skeleton).hierarchy)
      return error_at("clip '" + std::string(clip.name()) + "'", "is of another skeleton");
    if (set->clips.emplace_back(clip, memory).root.moves())
      set->root_joint = Access::data(clip).extras().root_joint;
  }
  for (std::uint32_t i = 0; i < channels.size(); ++i) {
    const auto [name, joint, rest] = channels[i];
    if (joint >= skeleton.size())
      return error_at("channel '" + std::string(name) + "'", "its joint is not the skeleton's");
    set->channels.push_back({.joint = joint, .rest = rest});
    if (name == contact_channel) set->feet.push_back({i, joint, joint});
    for (MotionClip& clip : set->clips)
      clip.channels.push_back(channel_keys(&clip.clip, channels[i], i));
  }
  set->masks.emplace_back();
  for (const std::span<const float> mask : options.layers) {
    if (auto error = add_layer(*set, mask)) return *std::move(error);
  }
  for (std::size_t i = 0; i < options.legs.size(); ++i) {
    if (auto error = check_leg(*set, options.legs[i], i)) return *std::move(error);
  }
  find_legs(*set, options.legs, memory);
  measure_clips(*set, memory);
  for (const BlendSpace& space : options.blend_spaces) {
    if (auto error = add_space(*set, space, memory)) return *std::move(error);
  }
  return MotionSet(set);
}

Result<MotionSet> MotionSet::build(const Rig& rig, const MotionSetOptions& options,
                                   std::pmr::memory_resource* memory) {
  return build(rig.skeleton(), rig.clips(), rig.channels(), options, memory);
}

const Skeleton& MotionSet::skeleton() const { return data_->skeleton; }
std::size_t MotionSet::size() const { return data_->spaces.size() + data_->clips.size(); }
std::size_t MotionSet::layer_count() const { return data_->masks.size(); }
std::size_t MotionSet::channel_count() const { return data_->channels.size(); }
std::span<const Leg> MotionSet::legs() const { return data_->leg_joints; }

std::optional<std::uint32_t> MotionSet::find(std::string_view name) const {
  for (std::uint32_t motion = 0; motion < size(); ++motion) {
    if (this->name(motion) == name) return motion;
  }
  return std::nullopt;
}

std::string_view MotionSet::name(std::uint32_t motion) const {
  RIGOR_REQUIRE(motion < size());
  const detail::Space* const space = data_->space_of(motion);
  return space != nullptr ? space->name : data_->clips[data_->clip_of(motion)].clip.name();
}

std::span<const BlendPoint> MotionSet::points(std::uint32_t motion) const {
  RIGOR_REQUIRE(motion < size());
  const detail::Space* const space = data_->space_of(motion);
  return space != nullptr ? space->mesh.points() : std::span<const BlendPoint>{};
}

}  // namespace rigor
