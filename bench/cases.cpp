#include "cases.hpp"

#include <algorithm>

#include "ours.hpp"

namespace rigor::bench {
namespace {

constexpr std::size_t few = 128;
constexpr std::size_t many = 8192;

template <class Workload, class... Inputs>
Race against_peers(std::size_t outputs, Contender ours, Workload Peer::*workload,
                   const Inputs&... inputs) {
  Race race{outputs, outputs, {std::move(ours)}};
  for (const Peer& peer : {glm_peer(), eigen_peer(), cglm_peer()}) {
    race.contenders.push_back((peer.*workload)(inputs...));
  }
  return race;
}

/// Adds a contender whose time counts and whose results do not.
Race with_baseline(Race race, std::string name, Contender baseline) {
  race.contenders.push_back({std::move(name), std::move(baseline.run)});
  return race;
}

Race frame_race(const Rig& rig, std::size_t characters, int threads = 1) {
  const std::vector<float> times = scattered_times(rig, characters);
  return against_peers(characters * rig.joints(), ours::frame(rig, times, ours::classic, threads),
                       &Peer::frame, rig, times);
}

void add_hierarchy_cases(std::vector<Case>& cases, const Rig& rig) {
  const auto race = [&rig](std::size_t characters, Contender (*ours)(const Poses&, ours::Rules)) {
    const Poses poses = poses_of(rig, characters);
    const std::size_t joints = poses.locals.size();
    return with_baseline(against_peers(joints, ours(poses, ours::classic), &Peer::hierarchy, poses),
                         "memcpy", ours::memory_copy(joints * (sizeof(VQVf) + sizeof(Affinef))));
  };
  cases.push_back(
      {"skeleton", "characters", few, {3.5}, [=] { return race(few, ours::skeleton); }});
  cases.push_back({"crowd", "characters", few, {10}, [=] { return race(few, ours::crowd); }});
  cases.push_back(
      {"crowd", "characters", many, {0, "memcpy", 1.3}, [=] { return race(many, ours::crowd); }});
  cases.push_back({"crowd-vqs", "characters", few, {7}, [&rig] {
                     const Poses poses = poses_of(rig, few);
                     const std::size_t joints = poses.locals.size();
                     return with_baseline(against_peers(joints, ours::uniform_crowd(poses),
                                                        &Peer::uniform_hierarchy, poses),
                                          "memcpy", ours::memory_copy(joints * 2 * sizeof(VQSf)));
                   }});
}

/// No peer has these rules, so the baseline is rigor's own `classic` without mirrors or zeros.
void add_rule_cases(std::vector<Case>& cases, const Rig& rig) {
  const auto add = [&](const std::string& name, ours::Rules rules, float root_scale,
                       Contender (*ours)(const Poses&, ours::Rules)) {
    cases.push_back({name, "characters", few, {0, "classic", 1.3}, [=, &rig] {
                       const Poses plain = poses_of(rig, few);
                       Poses poses = plain;
                       for (std::size_t i = 0; i < few; ++i)
                         poses.locals[i * rig.joints()].scale.x *= root_scale;
                       const std::size_t joints = poses.locals.size();
                       return with_baseline(
                           {joints, joints, {ours(poses, rules), ours::recurrence(poses, rules)}},
                           "classic", ours(plain, ours::classic));
                     }});
  };
  for (const ScaleRule& rule : std::span(scale_rules).subspan(1)) {
    add("crowd-" + std::string(to_string(rule)), {&rule, 1}, -1, ours::crowd);
  }
  add("crowd-mixed", scale_rules, -1, ours::crowd);
  add("crowd-zero-scale", scale_rules, 0, ours::crowd);
  add("skeleton-mixed", scale_rules, -1, ours::skeleton);
}

void add_frame_cases(std::vector<Case>& cases, const Rig& rig) {
  cases.push_back({"frame", "characters", few, {8}, [&rig] { return frame_race(rig, few); }});
  cases.push_back({"frame", "characters", many, {5}, [&rig] { return frame_race(rig, many); }});
  cases.push_back(
      {"frame-2-threads", "characters", many, {0, "one thread", 1 / 1.8}, [&rig] {
         const std::vector<float> times = scattered_times(rig, many);
         const std::size_t joints = many * rig.joints();
         Contender alone = ours::frame(rig, times);
         alone.name = "one thread";
         return Race{joints, joints, {ours::frame(rig, times, ours::classic, 2), alone}};
       }});

  // Each of these does as many joints as its baseline, which is the humanoid's plain `frame`.
  const auto variant = [&](const char* name, std::size_t copies, std::size_t keys,
                           const char* baseline) {
    constexpr std::size_t characters = 130;
    cases.push_back({name, "characters", characters / copies, {0, baseline, 2}, [=] {
                       const Rig plain = humanoid();
                       return with_baseline(frame_race(humanoid(copies, keys), characters / copies),
                                            baseline,
                                            ours::frame(plain, scattered_times(plain, characters)));
                     }});
  };
  variant("frame-640-joints", 10, 61, "64 joints");
  variant("frame-610-keys", 1, 610, "61 keys");
  cases.push_back({"frame-seek", "characters", few, {0, "in order", 1.1}, [&rig] {
                     std::vector<float> times = scattered_times(rig, few);
                     std::sort(times.begin(), times.end());
                     return with_baseline(frame_race(rig, few), "in order",
                                          ours::frame(rig, times));
                   }});
}

void add_vertex_cases(std::vector<Case>& cases) {
  constexpr std::size_t count = 4096;
  cases.push_back({"points", "points", count, {2}, [] {
                     const SkinnedMesh mesh = skinned_mesh(count);
                     return with_baseline(against_peers(mesh.positions.size(), ours::points(mesh),
                                                        &Peer::points, mesh),
                                          "memcpy", ours::memory_copy(2 * count * sizeof(Vec3f)));
                   }});
  cases.push_back({"skin", "vertices", count, {3}, [] {
                     const SkinnedMesh mesh = skinned_mesh(count);
                     Race race = against_peers(2 * count, ours::skin(mesh), &Peer::skin, mesh);
                     race.units = count;
                     return race;
                   }});
}

void add_scene_cases(std::vector<Case>& cases, const Rig& rig) {
  constexpr std::size_t million = 1'000'000;
  const auto add_all_moved = [&](std::size_t count, const Goal& goal) {
    cases.push_back(
        {"scene", "nodes", count, goal, [=, &rig] {
           const Poses nodes = scene_of(rig, count);
           return with_baseline(
               against_peers(nodes.locals.size(), ours::scene(nodes, {0}), &Peer::hierarchy, nodes),
               "memcpy", ours::memory_copy(nodes.locals.size() * (sizeof(VQVf) + sizeof(Affinef))));
         }});
  };
  add_all_moved(million / 100, {});
  add_all_moved(million / 10, {});
  add_all_moved(million, {2});
  cases.push_back({"scene-leaf", "nodes", million, {0, "1,000 nodes", 2}, [&rig] {
                     const Poses large = scene_of(rig, million);
                     const Poses small = scene_of(rig, std::max(million / 1000, rig.joints()));
                     const Race race{large.locals.size(),
                                     1,
                                     {ours::scene(large, {large.locals.size() - 1}),
                                      ours::recurrence(large, ours::classic)}};
                     return with_baseline(race, "1,000 nodes",
                                          ours::scene(small, {small.locals.size() - 1}));
                   }});
}

void add_single_cases(std::vector<Case>& cases) {
  constexpr std::array names{"quat-product", "vqs-product", "matrix-product", "matrix-inverse",
                             "slerp",        "quat-point",  "matrix-point"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    cases.push_back({std::string("single-") + names[i], "operations", Operands::count, {1}, [i] {
                       const Operands inputs = operands();
                       const auto operation = static_cast<Single>(i);
                       return against_peers(Operands::count, rigor_single(inputs, operation),
                                            &Peer::single, inputs, operation);
                     }});
  }
}

}  // namespace

std::vector<Case> all_cases(const Rig& rig) {
  std::vector<Case> cases;
  add_hierarchy_cases(cases, rig);
  add_rule_cases(cases, rig);
  add_frame_cases(cases, rig);
  add_vertex_cases(cases);
  add_scene_cases(cases, rig);
  add_single_cases(cases);
  return cases;
}

}  // namespace rigor::bench
