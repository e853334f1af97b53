#include "clip_cases.hpp"

#include <chrono>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace rigor::bench {
namespace {

constexpr std::size_t hot_characters = 128;
constexpr std::size_t cold_characters = 4096;

/// Characters that each have their own time, and move on by a sixtieth of a second at each run.
class Cast {
 public:
  /// Each character plays one of `copies` of the clip, which lie apart in memory as distinct clips
  /// do.
  Cast(const Subject& subject, const Clip& clip, std::size_t count, std::size_t copies, bool blends)
      : layers_(blends ? count : 0) {
    for (std::size_t i = 0; i < copies; ++i) clips_.push_back(*clip.with({}));
    const std::vector<float> times = scattered_times(subject, 2 * count);
    for (std::size_t i = 0; i < count; ++i) {
      characters_.push_back({&clips_[i % copies], clip.start() + times[i]});
      if (!blends) continue;
      layers_[i] = {&clips_[(i + 1) % copies], clip.start() + times[count + i], 0.4F};
      characters_[i].layers = {&layers_[i], 1};
    }
  }

  std::span<const Character> advance() {
    const auto step = [start = clips_[0].start(), end = clips_[0].end()](float& time) {
      time += 1.0F / 60;
      if (time > end) time = std::min(time - (end - start), end);
    };
    for (Character& character : characters_) step(character.time);
    for (Layer& layer : layers_) step(layer.time);
    return characters_;
  }

 private:
  std::vector<Clip> clips_;
  std::vector<Layer> layers_;
  std::vector<Character> characters_;
};

/// From clips to palettes. Packed and loaded clips differ between samples, so it has no results to
/// compare; `pack` measures those.
Contender play(std::string name, const Skeleton& skeleton, const Skin& skin,
               const std::shared_ptr<Cast>& cast, std::size_t count) {
  const auto workspace = std::make_shared<Workspace>(skeleton);
  const auto palettes = std::make_shared<std::vector<Float3x4>>(count * skin.size());
  return {std::move(name),
          [=] { animate(skeleton, skin, cast->advance(), *palettes, *workspace); }};
}

Contender play(std::string name, const Subject& subject, const Clip& clip, std::size_t count,
               std::size_t copies = 1, bool blends = false) {
  return play(std::move(name), subject.skeleton, subject.skin(),
              std::make_shared<Cast>(subject, clip, count, copies, blends), count);
}

/// As most games begin: a call for each character.
Race one_a_call_race(const Subject& subject, const Clip& packed) {
  const auto cast = std::make_shared<Cast>(subject, packed, hot_characters, 1, false);
  const auto workspace = std::make_shared<Workspace>(subject.skeleton);
  const auto palettes = std::make_shared<std::vector<Float3x4>>(hot_characters * subject.joints());
  const auto run = [=, skeleton = subject.skeleton, skin = subject.skin()] {
    std::span<Float3x4> left = *palettes;
    for (const Character& character : cast->advance()) {
      animate(skeleton, skin, {&character, 1}, left.first(skin.size()), *workspace);
      left = left.subspan(skin.size());
    }
  };
  return {0, palettes->size(), {{"rigor", run}}};
}

/// At a level of detail within 2 cm, for each joint of the whole skeleton.
Race lod_race(const Subject& subject, const Clip& packed) {
  const Skin skin = subject.skin();
  const double unit = subject.metres_per_unit;
  const Lod lod = *make_lod(subject.skeleton, {&skin, 1}, {&packed, 1},
                            {.tolerance = 0.02 / unit, .reach = 0.03 / unit});
  const auto cast = std::make_shared<Cast>(subject, lod.clips[0], hot_characters, 1, false);
  return {0,
          hot_characters * subject.joints(),
          {play("rigor", lod.skeleton, lod.skins[0], cast, hot_characters),
           play("every joint", subject, packed, hot_characters)}};
}

/// From world matrices back to a pose, as for a ragdoll.
Race to_local_race(const Subject& subject, const Clip& clip) {
  const Skeleton skeleton = subject.skeleton;
  const auto workspace = std::make_shared<Workspace>(skeleton);
  const auto pose = std::make_shared<Pose>(skeleton.size());
  const auto hints = std::make_shared<Pose>(skeleton.rest_pose());
  const auto world = std::make_shared<std::vector<Affinef>>(skeleton.size());
  sample(clip, clip.end(), *pose);
  const auto forwards = [=] { local_to_world(skeleton, *pose, *world, *workspace); };
  const auto back = [=] {
    static_cast<void>(world_to_local(skeleton, *world, *hints, *workspace));
  };
  forwards();
  return {0, skeleton.size(), {{"rigor", back}, {"local_to_world", forwards}}};
}

Race hot_race(const Subject& subject, const Clip& packed) {
  const std::size_t joints = hot_characters * subject.joints();
  Race race{0,
            joints,
            {play("rigor", subject, packed, hot_characters),
             play("as loaded", subject, subject.clip(), hot_characters)}};
#if defined(__SSE__)
  race.contenders.push_back({"caller flushes", [run = race.contenders[1].run] {
                               const unsigned mode = _mm_getcsr();
                               _mm_setcsr(mode |
                                          0x8040);  // Subnormal results and operands are zero.
                               run();
                               _mm_setcsr(mode);
                             }});
#endif
  // As many joints of the plain humanoid, as it is generated.
  const Subject plain = humanoid();
  race.contenders.push_back(play("humanoid", plain, plain.clip(), joints / plain.joints()));
  return race;
}

/// From clips to world matrices in an ordinary array, through a `Crowd` and without one.
Race matrices_race(const Subject& subject, const Clip& packed) {
  const Skeleton skeleton = subject.skeleton;
  const std::size_t joints = skeleton.size();
  const auto workspace = std::make_shared<Workspace>(skeleton);
  const auto contender = [&](std::string name, const auto& fill) {
    const auto cast = std::make_shared<Cast>(subject, packed, hot_characters, 1, false);
    const auto world = std::make_shared<std::vector<Affinef>>(hot_characters * joints);
    return Contender{std::move(name), [=] { fill(cast->advance(), std::span(*world)); },
                     [=](std::size_t i) { return (*world)[i]; }};
  };

  // A crowd of one grain, used again and again, stays in the cache.
  const auto local = std::make_shared<Crowd<VQVf>>(skeleton, crowd_grain);
  const auto crowd = std::make_shared<Crowd<Affinef>>(skeleton, crowd_grain);
  const auto through_crowd = [=](std::span<const Character> characters, std::span<Affinef> world) {
    for (std::size_t first = 0; first < characters.size(); first += crowd_grain) {
      sample(skeleton, characters.subspan(first, crowd_grain), *local, *workspace);
      local_to_world(skeleton, *local, {}, *crowd, *workspace);
      crowd->get_all(world.subspan(first * joints, crowd_grain * joints));
    }
  };
  const auto pose = std::make_shared<Pose>(joints);
  const auto one_at_a_time = [=](std::span<const Character> characters, std::span<Affinef> world) {
    for (std::size_t i = 0; i < characters.size(); ++i) {
      sample(skeleton, characters[i], *pose, *workspace);
      local_to_world(skeleton, *pose, world.subspan(i * joints, joints), *workspace);
    }
  };
  return {hot_characters * joints,
          hot_characters * joints,
          {contender("rigor", through_crowd), contender("one at a time", one_at_a_time)}};
}

}  // namespace

Result<ClipFacts> add_clip_cases(const Subject& subject, std::vector<Case>& cases) {
  const Clip loaded = subject.clip();
  const double unit = subject.metres_per_unit;
  const auto start = std::chrono::steady_clock::now();
  const Result<Packed> result =
      subject.stored ? Packed{*subject.stored}
                     : pack(loaded, {.precision = 1e-4 / unit, .reach = 0.03 / unit});
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  if (!result) return result.error();

  const Clip packed = result->clip;
  const auto add = [&](const char* workload, std::size_t count, std::function<Race()> prepare) {
    cases.push_back({workload, "characters", count, Chart::no, std::move(prepare), subject.name});
  };
  const auto both = [=, &subject](std::size_t count, std::size_t copies, bool blends) {
    return Race{0,
                count * subject.joints(),
                {play("rigor", subject, packed, count, copies, blends),
                 play("as loaded", subject, loaded, count, copies, blends)}};
  };
  add("play", hot_characters, [=, &subject] { return hot_race(subject, packed); });
  add("play-cold", cold_characters,
      [=] { return both(cold_characters, cold_characters / 4, false); });
  add("play-blend", hot_characters, [=] { return both(hot_characters, 2, true); });
  add("play-one", hot_characters, [=, &subject] { return one_a_call_race(subject, packed); });
  add("play-lod", hot_characters, [=, &subject] { return lod_race(subject, packed); });
  add("to-local", 1, [=, &subject] { return to_local_race(subject, packed); });
  add("play-crowd", hot_characters, [=, &subject] { return matrices_race(subject, packed); });
  return ClipFacts{subject.name,
                   subject.joints(),
                   loaded.size_in_bytes(),
                   packed.size_in_bytes(),
                   result->fps,
                   result->error * unit,
                   result->error_between_samples * unit,
                   seconds.count()};
}

}  // namespace rigor::bench
