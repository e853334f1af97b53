#include "fixture.hpp"

#include <algorithm>
#include <numeric>

namespace rigor::test {
namespace {

/// Row `row` of a track: a key, or for a cubic track a third of one.
Quatd row_of(const Track& track, std::size_t row) {
  const std::size_t size = track.part == Part::rotation ? 4 : 3;
  const float* v = &track.values[row * size];
  return {v[0], v[1], v[2], size == 4 ? v[3] : 0};
}

Quatd evaluate(const Track& track, double time) {
  const auto& times = track.times;
  time = std::clamp<double>(time, times.front(), times.back());
  const std::size_t key = std::upper_bound(times.begin(), times.end(), time) - times.begin() - 1;
  const bool cubic = track.interpolation == Interpolation::cubic;
  if (key + 1 == times.size() || track.interpolation == Interpolation::step) {
    return row_of(track, cubic ? 3 * key + 1 : key);
  }
  const double dt = double{times[key + 1]} - times[key];
  const double t = (time - times[key]) / dt;
  if (cubic) {
    const double t2 = t * t;
    const double t3 = t2 * t;
    return row_of(track, 3 * key + 1) * (2 * t3 - 3 * t2 + 1) +
           row_of(track, 3 * key + 2) * (dt * (t3 - 2 * t2 + t)) +
           row_of(track, 3 * key + 4) * (3 * t2 - 2 * t3) +
           row_of(track, 3 * key + 3) * (dt * (t3 - t2));
  }
  const Quatd a = row_of(track, key);
  const Quatd b = row_of(track, key + 1);
  return track.part == Part::rotation ? slerp(normalize(a), normalize(b), t) : a * (1 - t) + b * t;
}

}  // namespace

std::vector<Joint> random_joints(Random& random, std::size_t count, RuleChoice rule,
                                 Scales scales) {
  std::vector<std::int32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 1; i < count; ++i) std::swap(order[i], order[random.index(i + 1)]);
  std::vector<Joint> joints(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_root = i == 0 || random.index(12) == 0;
    joints[order[i]] = {.parent = is_root ? no_parent : order[random.index(i)],
                        .rule = rule.value_or(random.rule()),
                        .rest = cast<float>(random.vqv(scales))};
  }
  return joints;
}

Track random_track(Random& random, std::uint32_t joint, Part part, Interpolation interpolation,
                   std::size_t keys, Scales scales) {
  Track track{joint, part, interpolation};
  for (std::size_t key = 0; key < keys; ++key) {
    const double time =
        (static_cast<double>(key) + random.between(0, 0.9)) / static_cast<double>(keys);
    track.times.push_back(static_cast<float>(time));
    for (int row = 0; row < (interpolation == Interpolation::cubic ? 3 : 1); ++row) {
      const Vec3f v = cast<float>(part == Part::scale ? random.scale(scales) : random.vec3());
      const Quatf q = cast<float>(random.rotation());
      if (part == Part::rotation) {
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
      } else {
        track.values.insert(track.values.end(), {v.x, v.y, v.z});
      }
    }
  }
  return track;
}

std::vector<Track> dense_tracks(Random& random, std::size_t joints, Scales scales) {
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < joints; ++joint) {
    for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
      tracks.push_back(random_track(random, joint, part, Interpolation::linear, 4, scales));
      tracks.back().times = {0, 0.25F, 0.75F, 1};
    }
  }
  return tracks;
}

std::vector<VQVd> locals_of(const Pose& pose) {
  std::vector<VQVd> locals(pose.size());
  for (std::size_t i = 0; i < pose.size(); ++i) locals[i] = cast<double>(pose.get(i));
  return locals;
}

std::vector<VQVd> expected_locals(const Skeleton& skeleton, std::span<const Track> tracks,
                                  double time) {
  std::vector<VQVd> locals = locals_of(skeleton.rest_pose());
  for (const Track& track : tracks) {
    const Quatd value = evaluate(track, time);
    VQVd& local = locals[track.joint];
    if (track.part == Part::rotation) {
      local.rotation = normalize(value);
    } else {
      (track.part == Part::scale ? local.scale : local.translation) = {value.x, value.y, value.z};
    }
  }
  return locals;
}

std::vector<Affined> expected_world(std::span<const Joint> joints, std::span<const VQVd> locals) {
  std::vector<Affined> world;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    std::vector<std::size_t> path;
    for (auto at = static_cast<std::int32_t>(i); at != no_parent; at = joints[at].parent)
      path.push_back(at);
    WorldStated state;
    std::reverse(path.begin(), path.end());
    for (const std::size_t at : path) {
      state = world_from_local(normalize(locals[at]), state, joints[at].rule,
                               cast<double>(joints[at].shear));
    }
    world.push_back(to_affine(state));
  }
  return world;
}

std::vector<Affinef> world_of(const Skeleton& skeleton, const Pose& pose) {
  Workspace workspace(skeleton);
  std::vector<Affinef> world(skeleton.size());
  local_to_world(skeleton, pose, world, workspace);
  return world;
}

}  // namespace rigor::test
