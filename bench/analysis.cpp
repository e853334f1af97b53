/// rigor-bench-analysis [JOB [FILE]]: how long check, compare, bake and retargeting take beside
/// loading, on generated files. The arguments choose the jobs that start with a word, and one file.
#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <stdexcept>

#include "person.hpp"
#include "rigor/analysis.hpp"
#include "rigor/io/save.hpp"
#include "rigor/tracks/keys.hpp"
#include "support/random.hpp"
#include "support/scratch_folder.hpp"

namespace rigor::test {
namespace {

constexpr std::uint32_t hero_joints = 300;
constexpr std::uint32_t hero_vertices = 100'000;
constexpr std::uint32_t hero_weights = 8;
constexpr std::uint32_t hero_clips = 100;
constexpr std::uint32_t level_nodes = 100'000;
constexpr int keys_a_second = 30;

template <class T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// A track with a key for every frame, of `value(a sine of time)`.
template <class Value>
Track swaying(std::uint32_t joint, Part part, int seconds, Random& random, Value value) {
  Track track{joint, part};
  const double speed = random.between(1, 6);
  const double phase = random.between(0, 6);
  for (int key = 0; key <= seconds * keys_a_second; ++key) {
    const double time = static_cast<double>(key) / keys_a_second;
    track.times.push_back(static_cast<float>(time));
    append_value(track.values, value(std::sin(speed * time + phase)));
  }
  return track;
}

Track turning(std::uint32_t joint, int seconds, Random& random) {
  const Vec3d axis = random.direction();
  return swaying(joint, Part::rotation, seconds, random,
                 [&](double sine) { return from_axis_angle(axis, 0.5 * sine); });
}

/// Each vertex lies near a joint, and has weights on it and on its neighbours, heaviest first.
doc::Primitive hero_skin(std::span<const Vec3d> places, Random& random) {
  doc::Primitive skin{.weights_per_vertex = hero_weights, .topology = doc::Topology::points};
  for (std::uint32_t vertex = 0; vertex < hero_vertices; ++vertex) {
    const std::size_t joint = random.index(hero_joints);
    skin.positions.push_back(cast<float>(places[joint] + random.vec3(0.06)));
    const double falloff = random.between(0.2, 0.7);
    const double total = (1 - std::pow(falloff, hero_weights)) / (1 - falloff);
    for (std::uint32_t i = 0; i < hero_weights; ++i) {
      skin.joints.push_back(static_cast<std::uint16_t>(
          joint >= hero_weights ? joint - i : (joint + i) % hero_weights));
      skin.weights.push_back(static_cast<float>(std::pow(falloff, i) / total));
    }
  }
  return skin;
}

/// Limbs of ten joints, all turning in every clip. With a `stretch_rule`, all follow it, and one
/// in ten also has an uneven scale, so that the scale rules differ in every pose.
Document hero(std::optional<ScaleRule> stretch_rule) {
  Random random;
  Document document;
  doc::Skin& skin = document.skins.emplace_back();
  std::vector<Vec3d> places;
  for (std::uint32_t joint = 0; joint < hero_joints; ++joint) {
    const std::size_t parent = joint % 10 != 0 ? joint - 1 : random.index(joint / 3 + 1);
    const Vec3d offset = random.direction() * 0.1;
    places.push_back(joint == 0 ? offset : places[parent] + offset);
    document.nodes.push_back({.name = fmt::format("joint{}", joint),
                              .parent = joint == 0 ? no_parent : static_cast<std::int32_t>(parent),
                              .rule = stretch_rule.value_or(ScaleRule::classic),
                              .rest = {.translation = offset}});
    skin.joints.push_back(joint);
    skin.inverse_binds.push_back({.origin = cast<float>(-places.back())});
  }
  document.meshes.push_back({.primitives = {hero_skin(places, random)}});
  document.nodes.push_back({.name = "body", .mesh = 0, .skin = 0});

  for (std::uint32_t index = 0; index < hero_clips; ++index) {
    doc::Clip& clip =
        document.clips.emplace_back(doc::Clip{.name = fmt::format("clip{}", index), .end = 5});
    clip.tracks.push_back(swaying(0, Part::translation, 5, random, [](double sine) {
      return Vec3d{0, 0.1 * sine, sine};
    }));
    for (std::uint32_t joint = 0; joint < hero_joints; ++joint) {
      clip.tracks.push_back(turning(joint, 5, random));
      if (!stretch_rule || joint % 10 != 5) continue;
      clip.tracks.push_back(swaying(joint, Part::scale, 5, random, [](double sine) {
        return Vec3d{1, 1 + 0.2 * sine, 1};
      }));
    }
  }
  return document;
}

/// Props in groups of a hundred, many of them scaled, and one that turns for a minute.
Document level() {
  Random random;
  Document document;
  doc::Primitive prop{.topology = doc::Topology::points};
  for (int vertex = 0; vertex < 24; ++vertex) prop.positions.push_back(cast<float>(random.vec3(1)));
  document.meshes.push_back({.primitives = {prop}});
  for (std::uint32_t node = 0; node < level_nodes; ++node) {
    const bool is_group = node % 100 == 0;
    const VQVd rest{random.rotation(), random.vec3(is_group ? 500 : 20),
                    random.scale(is_group ? Scales::one : Scales::positive)};
    document.nodes.push_back(
        {.name = fmt::format("node{}", node),
         .parent = is_group ? no_parent : static_cast<std::int32_t>(node / 100 * 100),
         .rest = rest,
         .mesh = is_group ? doc::Index{} : 0});
  }
  document.clips.push_back({.name = "windmill", .end = 60, .tracks = {turning(1, 60, random)}});
  return document;
}

struct Seconds {
  double wall = 0;
  double cpu = 0;  ///< Of all threads.
};

template <class Work>
Seconds best_of(int runs, Work work) {
  Seconds best;
  for (int run = 0; run < runs; ++run) {
    const auto wall = std::chrono::steady_clock::now();
    const std::clock_t cpu = std::clock();
    work();
    const Seconds took{
        std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count(),
        static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC};
    if (run == 0 || took.cpu < best.cpu) best = took;
  }
  return best;
}

void print_row(std::string_view name, std::string_view job, const Seconds& took,
               const Seconds& loading) {
  fmt::print("{:<18}{:<28}{:>8.2f}{:>8.2f}{:>14.1f}{:>13.1f}\n", name, job, took.wall, took.cpu,
             took.wall / loading.wall, took.cpu / loading.cpu);
  std::fflush(stdout);
}

void measure(std::string_view name, const std::filesystem::path& path, std::string_view only) {
  Asset asset;
  const Seconds loading = best_of(3, [&] { asset = value_of(load(path)); });
  const auto time = [&](std::string_view job, auto work) {
    if (job.starts_with(only)) print_row(name, job, best_of(1, [&] { value_of(work()); }), loading);
  };
  print_row(name, "load", loading, loading);
  time("check", [&] { return check(asset); });
  time("check --for three,unreal", [&] {
    return check(asset, {.engines = {Engine::three, Engine::unreal}});
  });
  const Asset copy = asset;
  time("compare, with a copy", [&] { return compare(asset, copy); });
  time("bake", [&] { return bake(asset); });
}

/// A minute of walking at 120 frames a second, put on a body of other names, axes and proportions.
void measure_retargeting_a_minute(const ScratchFolder& scratch) {
  Person actor({.spine_joints = 4, .has_fingers = true, .has_skin = false});
  actor.add_clip(
      60, [&](double time) { return actor.walking(time); }, 120);
  const Person body({.thigh = 0.3,
                     .shin = 0.36,
                     .foot = 0.2,
                     .hip_width = 0.15,
                     .spine_joints = 3,
                     .has_twist_joints = true,
                     .has_fingers = true,
                     .names = Names::unreal,
                     .arm_drop = 45,
                     .axes_seed = 1});
  const auto path = scratch.write("capture.glb", value_of(to_glb(actor.document)).bytes);
  const Seconds loading = best_of(3, [&] { value_of(load(path)); });
  print_row("capture", "load", loading, loading);
  edit::Edited<edit::MergeCost> merged;
  const auto retarget = [&] {
    merged = value_of(edit::merge_clips(body.document, actor.document));
  };
  const auto judge = [&] {
    value_of(edit::measure_retargeting(actor.document, merged.document, merged.cost.map));
  };
  print_row("capture", "retarget", best_of(3, retarget), loading);
  print_row("capture", "measure the retargeting", best_of(3, judge), loading);
}

}  // namespace
}  // namespace rigor::test

int main(int argc, char** argv) try {
  using namespace rigor::test;
  const ScratchFolder scratch;
  fmt::print("{:<18}{:<28}{:>8}{:>8}{:>14}{:>13}\n", "file", "job", "seconds", "CPU", "times load",
             "CPU / load");
  using rigor::ScaleRule;
  const std::pair<std::string, rigor::Document (*)()> files[] = {
      {"hero", [] { return hero(std::nullopt); }},
      {"hero-stretching", [] { return hero(ScaleRule::compensate); }},
      {"hero-shearing", [] { return hero(ScaleRule::classic); }},
      {"level", level}};
  for (const auto& [name, make] : files) {
    if (argc > 2 && name != argv[2]) continue;
    measure(name, scratch.write(name + ".glb", value_of(rigor::to_glb(make())).bytes),
            argc > 1 ? argv[1] : "");
  }
  if (argc <= 2 || std::string_view(argv[2]) == "capture") measure_retargeting_a_minute(scratch);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
