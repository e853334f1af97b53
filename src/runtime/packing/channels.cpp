#include "packing/channels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

/// A dropped component is found by a square root, which magnifies errors as it nears zero.
constexpr double least_dropped = 0.35;

/// How many times the precision a channel may take on of its parent's error.
constexpr double spare_share = 4;

/// A round of improvements takes on this power of the excess, so that it seldom does too much.
constexpr double damping = 0.6;

/// The samples of one track, and what an error in each of its components does.
struct SampledTrack {
  const Track* track;
  std::vector<std::vector<float>> components;
  std::array<double, 4> levers;
  std::uint8_t dropped = PlannedJoint::none_dropped;
  bool is_uniform_scale = false;
  float spare = 0;  ///< Room in its ranges for what it takes on of its parent's error.
};

/// `v` with 0 as the fourth number of a vector, so that one piece of code serves every part.
Quatd as_four(const Vec3d& v) { return quat(v, 0.0); }
Quatd as_four(const Quatd& q) { return q; }

Quatd part_of(const VQVf& local, Part part) {
  const VQVd exact = cast<double>(local);
  if (part == Part::rotation) return exact.rotation;
  return as_four(part == Part::scale ? exact.scale : exact.translation);
}

double number_of(const Quatd& value, std::size_t index) {
  return std::bit_cast<std::array<double, 4>>(value)[index];
}

double nearest_to_zero(std::span<const float> values) {
  const auto [low, high] = std::ranges::minmax(values);
  return std::max({low, -high, 0.0F});
}

SampledTrack sample_track(const Track& track, const SampledPoses& source, const Levers& levers) {
  SampledTrack sampled{&track, std::vector<std::vector<float>>(components(track.part))};
  Quatd previous{0, 0, 0, 0};
  for (std::size_t sample = 0; sample < source.size(); ++sample) {
    const Quatd value = part_of(source[sample][track.joint], track.part);
    previous = track.part == Part::rotation ? same_hemisphere(value, previous) : value;
    for (std::size_t i = 0; i < sampled.components.size(); ++i)
      sampled.components[i].push_back(static_cast<float>(number_of(previous, i)));
  }
  for (std::size_t i = 0; i < sampled.components.size(); ++i) {
    // An angle is twice the change in its quaternion. A scale errs relative to its own size.
    sampled.levers[i] =
        track.part == Part::rotation ? 2 * levers.length
        : track.part == Part::translation
            ? levers.translation[i]
            : levers.length / std::max(nearest_to_zero(sampled.components[i]), 1e-30);
  }
  return sampled;
}

/// About how far a point moves if the track has the value `a` in place of `b`.
double move_between(const SampledTrack& sampled, const Quatd& a, const Quatd& b) {
  const bool is_rotation = sampled.track->part == Part::rotation;
  const Quatd change =
      (is_rotation ? same_hemisphere(normalize(a), b) : a) - (is_rotation ? normalize(b) : b);
  double square = 0;
  for (std::size_t i = 0; i < sampled.components.size(); ++i)
    square += std::pow(number_of(change, i) * sampled.levers[i], 2);
  return std::sqrt(square);
}

Quatd value_at(const SampledTrack& sampled, std::size_t sample) {
  const auto& c = sampled.components;
  return {c[0][sample], c[1][sample], c[2][sample], c.size() == 4 ? c[3][sample] : 0};
}

Quatd key_of(const Track& track, std::size_t key) {
  return visit_keys(track, [&](const auto& keys) { return as_four(keys.value(key)); });
}

/// Looks at the keys too, since a step or a spike may fall between samples.
bool stays_near(const SampledTrack& sampled, const Quatd& value, double distance) {
  for (std::size_t sample = 0; sample < sampled.components[0].size(); ++sample) {
    if (!(move_between(sampled, value_at(sampled, sample), value) <= distance)) return false;
  }
  for (std::size_t key = 0; key < sampled.track->times.size(); ++key) {
    if (!(move_between(sampled, key_of(*sampled.track, key), value) <= distance)) return false;
  }
  return true;
}

/// Whether the track steps, or as good as does: it moves by more than the precision between two
/// close keys, and far faster than between any two samples. A curve may have close keys without
/// that.
bool jumps(const SampledTrack& sampled, double precision, double fps) {
  const Track& track = *sampled.track;
  double fastest = 0;
  for (std::size_t i = 1; i < sampled.components[0].size(); ++i)
    fastest =
        std::max(fastest, move_between(sampled, value_at(sampled, i), value_at(sampled, i - 1)));
  for (std::size_t key = 1; key < track.times.size(); ++key) {
    const double intervals = (track.times[key] - track.times[key - 1]) * fps;
    if (intervals < 0.01 && move_between(sampled, key_of(track, key), key_of(track, key - 1)) >
                                std::max(precision, 20 * fastest * intervals)) {
      return true;
    }
  }
  return track.interpolation == Interpolation::step;
}

/// A zero must stay one to hide what it scales, and its sign decides a mirror under `aligned`.
bool reaches_zero_scale(const SampledTrack& sampled) {
  return sampled.track->part == Part::scale &&
         std::ranges::any_of(sampled.components, [](const std::vector<float>& values) {
           const auto [low, high] = std::ranges::minmax(values);
           return nearest_to_zero(values) <= 0.001 * std::max(-low, high);
         });
}

bool is_lost_in_rounding(const SampledTrack& sampled, double negligible) {
  for (std::size_t i = 0; i < sampled.components.size(); ++i) {
    const auto [low, high] = std::ranges::minmax(sampled.components[i]);
    const double size = std::max(-low, high);
    // Past this size the ends of a range would overflow.
    if (size > 1e30) return true;
    if (!(size * std::numeric_limits<float>::epsilon() * sampled.levers[i] < negligible))
      return true;
  }
  return false;
}

/// Takes out the component that stays furthest from zero, made positive, and puts w in its place.
void drop_component(SampledTrack& sampled) {
  auto& c = sampled.components;
  const auto dropped = std::ranges::max_element(c, {}, nearest_to_zero);
  if (nearest_to_zero(*dropped) < least_dropped) return;
  if (dropped->front() < 0) {
    for (std::vector<float>& values : c)
      std::ranges::transform(values, values.begin(), std::negate());
  }
  sampled.dropped = static_cast<std::uint8_t>(dropped - c.begin());
  std::swap(*dropped, c[3]);
  for (std::size_t i = 0; i < 3; ++i) {
    // An error in a kept component is also one in the dropped, by their ratio.
    double ratio = 0;
    for (std::size_t sample = 0; sample < c[i].size(); ++sample)
      ratio = std::max(ratio, std::abs(double{c[i][sample]} / c[3][sample]));
    sampled.levers[i] *= std::hypot(1.0, ratio);
  }
  c.pop_back();
}

/// Three equal channels get equal codes, so a scale that is uniform stays exactly so.
void keep_uniform(SampledTrack& sampled) {
  for (std::size_t sample = 0; sample < sampled.components[0].size(); ++sample) {
    if (!is_uniform(cast<float>(vector_part(value_at(sampled, sample))))) return;
  }
  sampled.components[1] = sampled.components[2] = sampled.components[0];
  sampled.levers.fill(sampled.levers[0]);
  sampled.is_uniform_scale = true;
}

/// Covers `values`, and `spare` on either side.
ChannelRange range_of(std::span<const float> values, float spare) {
  const float low = std::ranges::min(values) - spare;
  const float high = std::ranges::max(values) + spare;
  ChannelRange range{std::bit_cast<std::uint32_t>(low) & ChannelRange::origin_mask};
  if (range.origin() > low) range.bits += ~ChannelRange::origin_mask + 1;  // Away from zero.
  const double step = (double{high} - range.origin()) / most_steps;
  range.bits |= std::bit_cast<std::uint32_t>(static_cast<float>(step)) >> ChannelRange::step_shift;
  if (range.step() < step) ++range.bits;
  return range;
}

/// The members are of one kind, and in the order of their joints.
void add_batch(std::span<SampledTrack> members, ChannelPlan& plan) {
  const Part part = members[0].track->part;
  const auto count = static_cast<std::uint8_t>(members[0].components.size());
  const std::size_t first = plan.groups.size();
  for (std::size_t member = 0; member < members.size(); ++member) {
    const std::uint32_t joint = members[member].track->joint;
    const std::uint32_t block = joint / block_size;
    if (member == 0 || block != plan.groups.back().block)
      plan.groups.push_back({.block = block, .part = part, .components = count});
    plan.groups.back().joints |= 1U << joint % block_size;
    if (part != Part::rotation) continue;
    plan.groups[first].dropped |= members[member].dropped % 4U << 2 * member;
    plan.joints[joint].dropped = members[member].dropped;
  }
  plan.groups[first].later_members = members.size() - plan.groups[first].members();
  for (std::size_t i = 0; i < count; ++i) {
    for (SampledTrack& member : members) {
      const std::size_t component = i == member.dropped ? 3 : first_component(part) + i;
      plan.joints[member.track->joint].channels[component] = plan.channels.size();
      plan.channels.push_back({member.track->joint, static_cast<std::uint8_t>(component),
                               range_of(member.components[i], member.spare), member.levers[i],
                               std::move(member.components[i]), member.is_uniform_scale});
    }
  }
}

/// A block that two batches share is written twice. So a batch ends with a block, unless that would
/// take one more batch.
std::size_t next_batch_size(std::span<const SampledTrack> left) {
  if (left.size() <= block_size) return left.size();
  const auto block_of = [&](std::size_t i) { return left[i].track->joint / block_size; };
  std::size_t count = block_size;
  while (block_of(count - 1) == block_of(count)) --count;
  return blocks_for(left.size() - count) < blocks_for(left.size()) ? count : block_size;
}

void add_constant(const Track& track, const Quatd& value, ChannelPlan& plan) {
  Track constant{track.joint, track.part, Interpolation::step, {0}};
  append_value(constant.values, value);
  constant.values.resize(components(track.part));
  std::ranges::copy(constant.values,
                    plan.joints[track.joint].constants.begin() + first_component(track.part));
  plan.exact.push_back(std::move(constant));
}

}  // namespace

ChannelPlan plan_channels(std::span<const Track> tracks, const TrackSet& kept,
                          const SampledPoses& source, const ErrorMeter& meter, double precision,
                          double negligible, double fps) {
  ChannelPlan plan{.joints = std::vector<PlannedJoint>(source.joints)};
  std::map<std::pair<Part, std::size_t>, std::vector<SampledTrack>> kinds;
  for (const Track& track : tracks) {
    SampledTrack sampled = sample_track(track, source, meter.levers(track.joint));
    const Quatd rest = part_of(meter.skeleton().joints()[track.joint].rest, track.part);
    const Quatd first = value_at(sampled, 0);
    const bool may_change =
        !kept.contains({track.joint, track.part}) && !reaches_zero_scale(sampled);
    if (may_change && stays_near(sampled, rest, negligible)) {
      add_constant(track, rest, plan);
    } else if (may_change && stays_near(sampled, first, negligible)) {
      add_constant(track, first, plan);
    } else if (!may_change || jumps(sampled, precision, fps) ||
               is_lost_in_rounding(sampled, negligible)) {
      plan.exact.push_back(track);
    } else {
      if (track.part == Part::rotation) drop_component(sampled);
      if (track.part == Part::scale) {
        keep_uniform(sampled);
      } else {
        sampled.spare = static_cast<float>(
            spare_share * precision /
            std::max(std::ranges::max(std::span(sampled.levers).first(3)), precision));
      }
      kinds[{track.part, sampled.components.size()}].push_back(std::move(sampled));
    }
  }
  for (auto& [kind, members] : kinds) {
    std::ranges::sort(members, {}, [](const SampledTrack& member) { return member.track->joint; });
    for (std::span<SampledTrack> left = members; !left.empty();) {
      const std::size_t count = next_batch_size(left);
      add_batch(left.first(count), plan);
      left = left.subspan(count);
    }
  }
  return plan;
}

std::vector<std::size_t> channels_to_improve(const ChannelPlan& plan, const Skeleton& skeleton,
                                             std::span<const double> costs,
                                             std::span<const double> errors, double allowed) {
  const std::span<const Joint> joints = skeleton.joints();
  const std::span<const std::uint32_t> order = skeleton.depth_first();

  // The highest cost of a channel on the way from the root to each joint.
  std::vector<double> highest(errors.size());
  for (std::size_t i = 0; i < costs.size(); ++i)
    highest[plan.channels[i].joint] = std::max(highest[plan.channels[i].joint], costs[i]);
  for (const std::uint32_t joint : order) {
    if (joints[joint].parent != no_parent)
      highest[joint] = std::max(highest[joint], highest[joints[joint].parent]);
  }

  // The cost from which a channel is chosen: the lowest that any joint below it asks for.
  std::vector<double> too_high(errors.size(), std::numeric_limits<double>::infinity());
  for (auto joint = order.rbegin(); joint != order.rend(); ++joint) {
    if (!(errors[*joint] <= allowed)) {
      if (highest[*joint] == 0 || !is_finite(errors[*joint])) return {};
      too_high[*joint] =
          std::min(too_high[*joint], highest[*joint] * std::pow(allowed / errors[*joint], damping));
    }
    const std::int32_t parent = joints[*joint].parent;
    if (parent != no_parent) too_high[parent] = std::min(too_high[parent], too_high[*joint]);
  }

  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (costs[i] > 0 && costs[i] >= too_high[plan.channels[i].joint]) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace rigor::detail
