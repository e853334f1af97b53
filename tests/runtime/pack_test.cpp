#include "fixture.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "rigor/tracks/transform.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Packing);

/// A linear track with a key at each of `frames` frames, from a function of the time.
template <class Function>
Track keyed(std::uint32_t joint, Part part, int frames, double fps, Function value_at) {
  Track track{joint, part};
  for (int frame = 0; frame < frames; ++frame) {
    track.times.push_back(static_cast<float>(frame / fps));
    append_value(track.values, value_at(frame / fps));
  }
  return track;
}

/// Smooth motion. Some joints wind past a whole turn, some parts are still, and with awkward scales
/// some pass through zero.
std::vector<Track> swaying_tracks(Random& random, const Skeleton& skeleton, int frames,
                                  Scales scales) {
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    const VQVd from = cast<double>(skeleton.joints()[joint].rest);
    const VQVd to = random.vqv(scales);
    const Vec3d axis = random.direction();
    const double speed = random.index(5) == 0 ? 12 : random.between(0, 1);
    const auto wave = [phase = random.between(0, 6)](double t) {
      return std::sin(3 * t + phase) / 2 + 0.5;
    };
    if (random.index(6) != 0) {
      tracks.push_back(keyed(joint, Part::rotation, frames, 30, [&](double t) {
        return mul(from_axis_angle(axis, speed * t), from.rotation);
      }));
    }
    if (random.index(2) != 0) {
      const double swing = random.index(3) == 0 ? 0 : 1;
      tracks.push_back(keyed(joint, Part::translation, frames, 30, [&](double t) {
        return lerp(to.translation, from.translation, swing * wave(t));
      }));
    }
    if (random.index(2) != 0) {
      tracks.push_back(keyed(joint, Part::scale, frames, 30,
                             [&](double t) { return lerp(from.scale, to.scale, wave(t)); }));
    }
  }
  return tracks;
}

std::vector<Affined> played_world(const Skeleton& skeleton, const Clip& clip, float time) {
  Pose pose(skeleton.size());
  sample(clip, time, pose);
  return expected_world(skeleton.joints(), locals_of(pose));
}

/// The furthest that the clip puts a point from where the tracks do, in doubles. The points are
/// each joint, and those that are `reach` from it in the rest pose, in 26 directions.
double worst_error_at(const Skeleton& skeleton, std::span<const Track> tracks, const Clip& clip,
                      std::span<const float> times, double reach) {
  const std::vector<Affined> rest =
      expected_world(skeleton.joints(), expected_locals(skeleton, {}, 0));
  std::vector<Vec3d> points;
  for (std::size_t i = 0; i < 27 * rest.size(); ++i) {
    const auto digit = [&](std::size_t place) { return static_cast<double>(i / place % 3) - 1; };
    const Vec3d way{digit(1), digit(3), digit(9)};
    // Along the longest axis this is `reach` in the world. A joint that has collapsed has no skin.
    const Vec3d sizes = detail::row_lengths(axes(rest[i / 27]));
    const bool has_skin = way != Vec3d{} && std::min({sizes.x, sizes.y, sizes.z}) > 0.05;
    points.push_back(has_skin ? normalize(way) * (reach / detail::max_abs(sizes)) : Vec3d{});
  }
  double worst = 0;
  for (const float time : times) {
    const std::vector<Affined> got = played_world(skeleton, clip, time);
    const std::vector<Affined> wanted =
        expected_world(skeleton.joints(), expected_locals(skeleton, tracks, time));
    for (std::size_t i = 0; i < points.size(); ++i) {
      worst = worse(worst, length(transform_point(points[i], got[i / 27]) -
                                  transform_point(points[i], wanted[i / 27])));
    }
  }
  return worst;
}

std::vector<float> evenly(int count, double per_second, double from = 0) {
  std::vector<float> times(count);
  for (int i = 0; i < count; ++i) times[i] = static_cast<float>(from + i / per_second);
  return times;
}

/// At 30 frames a second.
double worst_error(const Skeleton& skeleton, std::span<const Track> tracks, const Clip& clip,
                   int frames, double reach) {
  return worst_error_at(skeleton, tracks, clip, evenly(frames, 30), reach);
}

TEST_P(Packing, HoldsItsBoundOnRandomRigsUnderEveryRule) {
  Random random(31);
  constexpr int frames = 21;
  std::size_t next = 0;
  for (const RuleChoice rule : rule_choices) {
    for (const Scales scales : {Scales::positive, Scales::awkward}) {
      const std::size_t size = std::array{1, 5, 9, 19}[next++ % 4];
      const Skeleton skeleton = built(Skeleton::build(random_joints(random, size, rule, scales)));
      const std::vector<Track> tracks = swaying_tracks(random, skeleton, frames, scales);
      const Clip exact = built(Clip::build(skeleton, tracks));
      const PackOptions options{.precision = next % 3 == 0 ? 0.02 : 0.001, .reach = 0.5};
      const Packed packed = built(pack(exact, options));

      const double error = worst_error(skeleton, tracks, packed.clip, frames, options.reach);
      EXPECT_LE(error, options.precision) << next;
      EXPECT_LE(packed.error, options.precision);
      // What it reports is an upper bound, but for the source's own rounding.
      EXPECT_GE(packed.error, error - whole_rig) << next;
      EXPECT_EQ(packed.fps, 30);
      if (size > 1) {
        EXPECT_GT(error, options.precision / 10) << "it kept more bits than it needs";
        EXPECT_LT(packed.clip.size_in_bytes(), exact.size_in_bytes()) << next;
      }
    }
  }
}

TEST_P(Packing, HoldsBothBoundsOnRandomKeysOfEveryKind) {
  Random random(33);
  std::size_t added = 0;
  for (const RuleChoice rule : rule_choices) {
    const Skeleton skeleton =
        built(Skeleton::build(random_joints(random, 4, rule, Scales::positive)));
    std::vector<Track> tracks;
    std::vector<float> times = evenly(150, 149.3);
    for (std::uint32_t i = 0; i < 3 * skeleton.size(); ++i) {
      if (random.index(2) == 0) continue;
      tracks.push_back(random_track(random, i / 3, static_cast<Part>(i % 3),
                                    static_cast<Interpolation>(random.index(3)), 3));
      for (const float time : tracks.back().times)
        times.insert(times.end(), {time, std::nextafter(time, -1.0F)});
    }
    const Clip exact = built(Clip::build(skeleton, tracks));
    const std::vector<float> frames = evenly(12, 10, exact.start());
    for (const double tolerance : {0.0, 0.03}) {
      const Packed packed =
          built(pack(exact, {.precision = 0.002, .reach = 0.3, .fps = 10, .tolerance = tolerance}));
      const double error = worst_error_at(skeleton, tracks, packed.clip, times, 0.3);
      EXPECT_LE(worst_error_at(skeleton, tracks, packed.clip, frames, 0.3), 0.002);
      EXPECT_GE(packed.error_between_samples, error);
      EXPECT_GT(packed.error, 0) << "it was not packed";
      EXPECT_EQ(error <= 0.03, tolerance > 0);
      EXPECT_EQ(packed.error_between_samples <= 0.03, tolerance > 0);
      added += packed.added_samples;
    }
  }
  EXPECT_GT(added, 0);
}

TEST(Packing, AClipThatWasPackedOnOneCpuHoldsItsBoundOnEveryOther) {
  Random random(32);
  // More channels than the decoder holds at once, and more than one segment.
  constexpr int frames = 40;
  std::vector<Joint> joints(130);
  for (std::size_t i = 0; i < joints.size(); ++i)
    joints[i] = {.parent = i < 60 ? no_parent : static_cast<std::int32_t>(i % 60)};
  const Skeleton skeleton = built(Skeleton::build(joints));
  const std::vector<Track> tracks = swaying_tracks(random, skeleton, frames, Scales::positive);
  const Packed packed = built(pack(built(Clip::build(skeleton, tracks)), {.reach = 0}));
  std::vector<std::uint32_t> every_joint(joints.size());
  std::iota(every_joint.begin(), every_joint.end(), 0U);
  const Skin skin = built(Skin::build(skeleton, every_joint));
  std::vector<Character> characters(frames);
  for (int frame = 0; frame < frames; ++frame)
    characters[frame] = {&packed.clip, static_cast<float>(frame / 30.0)};
  std::vector<Float3x4> palettes(characters.size() * skin.size());
  Workspace workspace(skeleton);
  for (const std::string_view target : detail::runnable_targets()) {
    detail::choose_target(target);
    animate(skeleton, skin, characters, palettes, workspace);  // Several are sampled together.
    for (int frame = 0; frame < frames; ++frame) {
      const float time = characters[frame].time;
      const std::vector<Affined> got = played_world(skeleton, packed.clip, time);
      const auto wanted = expected_world(joints, expected_locals(skeleton, tracks, time));
      for (std::size_t i = 0; i < got.size(); ++i) {
        ASSERT_LE(length(got[i].origin - wanted[i].origin), 1e-4) << target << ' ' << frame;
        const Vec3d together = cast<double>(to_affine(palettes[frame * got.size() + i]).origin);
        ASSERT_LE(length(together - wanted[i].origin), 1e-4) << target << ' ' << frame;
      }
    }
  }
  detail::choose_target(detail::runnable_targets().front());
}

const Skeleton& stick() {
  static const Skeleton skeleton =
      built(Skeleton::build({{}, {.parent = 0, .rest = {.translation = {1, 0, 0}}}}));
  return skeleton;
}

Track spin(int frames, double fps, double radians_per_second = 2) {
  return keyed(0, Part::rotation, frames, fps, [&](double t) {
    return from_axis_angle(Vec3d{0, 0, 1}, radians_per_second * t);
  });
}

Packed pack_tracks(const std::vector<Track>& tracks, const PackOptions& options = {}) {
  return built(pack(built(Clip::build(stick(), tracks)), options));
}

VQVf local_at(const Clip& clip, float time, std::size_t joint) {
  Pose pose(stick().size());
  sample(clip, time, pose);
  return pose.get(joint);
}

TEST_P(Packing, AWheelTurnsSmoothlyBetweenItsSamplesThroughManyTurns) {
  for (const double speed : {0.5, 6.0}) {  // With a component dropped, and with all four.
    const Packed packed = pack_tracks({spin(91, 30, speed)});
    for (int i = 0; i <= 300; ++i) {
      const double time = i * 0.01;
      const Vec3d tip = played_world(stick(), packed.clip, static_cast<float>(time))[1].origin;
      // An nlerp over 11.5° strays from the arc by 3.2e-5.
      ASSERT_LE(length(tip - Vec3d{std::cos(speed * time), std::sin(speed * time), 0}), 1.35e-4);
    }
  }
}

TEST_P(Packing, HoldsItsEndsOutsideTheClip) {
  const Clip clip = pack_tracks({spin(31, 30)}).clip;
  EXPECT_EQ(clip.start(), 0);
  EXPECT_EQ(clip.end(), 1);
  EXPECT_EQ(local_at(clip, -3, 0), local_at(clip, 0, 0));
  EXPECT_EQ(local_at(clip, NAN, 0), local_at(clip, 0, 0));
  EXPECT_EQ(local_at(clip, INFINITY, 0), local_at(clip, 1, 0));
}

TEST(Packing, StepsStayStepsAtTheirOwnTimes) {
  const float before = std::nextafter(0.71F, 0.0F);
  const Track step{1, Part::translation, Interpolation::step, {0, 0.41F}, {1, 0, 0, 2, 0, 0}};
  const Track jump{
      0, Part::translation, Interpolation::linear, {0, before, 0.71F}, {0, 0, 0, 0, 1, 0, 0, 5, 0}};
  const Clip clip = pack_tracks({spin(31, 30), step, jump}).clip;
  EXPECT_EQ(local_at(clip, 0.409F, 1).translation.x, 1);
  EXPECT_EQ(local_at(clip, 0.41F, 1).translation.x, 2);
  EXPECT_EQ(local_at(clip, before, 0).translation.y, 1);
  EXPECT_EQ(local_at(clip, 0.71F, 0).translation.y, 5);
}

TEST(Packing, AConstantTrackAddsNoKeyOutsideAClipThatStartsLate) {
  // All three share one timeline, which has the time of the constant's key too.
  const std::array tracks{
      Track{0, Part::translation, Interpolation::step, {5.41F, 6, 7}, {1, 0, 0, 2, 0, 0, 3, 0, 0}},
      Track{1, Part::translation, Interpolation::step, {5.41F, 6, 7}, {4, 0, 0, 5, 0, 0, 6, 0, 0}},
      Track{2, Part::translation, Interpolation::step, {6}, {7, 0, 0}}};
  const Clip exact = built(Clip::build(built(Skeleton::build({{}, {}, {}})), tracks));
  for (const Track& track : detail::tracks_of(exact)) ASSERT_EQ(track.times.front(), 5.41F);
  EXPECT_EQ(built(pack(exact)).error_between_samples, 0);
}

TEST(Packing, CloseKeysOnASmoothCurveAreNoJump) {
  const Track even = spin(91, 30, 6);
  std::vector<float> times = even.times;
  times.insert(times.begin() + 1, 0.0002F);
  EXPECT_EQ(pack_tracks({with_keys_at(even, times)}, {.fps = 30}).clip.size_in_bytes(),
            pack_tracks({even}).clip.size_in_bytes());
}

TEST(Packing, AZeroScaleStaysZeroAndAUniformOneStaysUniform) {
  const Track vanish = keyed(1, Part::scale, 31, 30, [](double t) { return detail::splat(1 - t); });
  const Track grow =
      keyed(0, Part::scale, 31, 30, [](double t) { return detail::splat(1 + t * t); });
  const Clip clip = pack_tracks({vanish, grow}).clip;
  EXPECT_EQ(local_at(clip, 1, 1).scale, Vec3f{});
  EXPECT_EQ(stick().world_type({&clip, 1}), TransformType::vqs);
}

TEST(Packing, TakesTheRateOfTheKeysOrAMultipleOfASlowOne) {
  for (const auto& [keys, samples] :
       {std::pair(24.0, 24.0), {25, 25}, {60, 60}, {120, 120}, {15, 30}, {7, 28}})
    EXPECT_EQ(pack_tracks({spin(50, keys)}).fps, samples);
  EXPECT_NEAR(pack_tracks({spin(500, 30 / 1.001)}).fps, 30 / 1.001, 1e-4);
  EXPECT_EQ(pack_tracks({spin(50, 60)}, {.fps = 10}).fps, 10);
}

TEST(Packing, NoTwoSamplesHaveOneTimeFarFromZero) {
  // An hour in, the last time rounds up by more than a hundredth of a frame.
  Track late = spin(65, 120);
  for (std::size_t frame = 0; frame < late.times.size(); ++frame)
    late.times[frame] = static_cast<float>(3600 + static_cast<double>(frame) / 120);
  const Packed packed = pack_tracks({late}, {.fps = 120});
  EXPECT_GT(packed.error, 0) << "it was not packed";
  EXPECT_EQ(detail::tracks_of(packed.clip)[0].times, late.times);
}

TEST(Packing, ReportsWhatTheSamplesMiss) {
  const Track spike{0,
                    Part::translation,
                    Interpolation::linear,
                    {0, 0.1F, 0.13F, 0.2F},
                    {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0}};
  const Packed packed = pack_tracks({spike}, {.fps = 10});
  EXPECT_LE(packed.error, 1e-4);
  EXPECT_GE(packed.error_between_samples, 3);
  EXPECT_LE(packed.error_between_samples, 3.3);
}

/// A slow turn with keys at 30 a second, and between two of them a flick out and back.
Track with_flick(int frames, float at) {
  Track track = spin(frames, 30, 0.2);
  std::vector<float> times = track.times;
  const auto key = std::ranges::upper_bound(times, at) - times.begin();
  times.insert(times.begin() + key, at);
  track = with_keys_at(track, times);
  std::ranges::copy(std::array{0.6F, 0.0F, 0.0F, 0.8F}, track.values.begin() + 4 * key);
  return track;
}

TEST_P(Packing, AddsSamplesOnlyAroundAFlickEvenInTheLastFrame) {
  for (const float at : {1.011F, 2.99F}) {
    const std::vector<Track> tracks{with_flick(91, at)};
    const Packed packed = pack_tracks(tracks, {.tolerance = 0.001});
    std::vector<float> times = evenly(200, 2000, at - 0.05);
    times.push_back(at);
    const double error = worst_error_at(stick(), tracks, packed.clip, times, 0.03);
    EXPECT_LE(error, packed.error_between_samples);
    EXPECT_LE(packed.error_between_samples, 0.001);
    EXPECT_EQ(packed.fps, 30);
    EXPECT_GT(packed.added_samples, 0);
    EXPECT_LT(packed.added_samples, 30);
    EXPECT_GT(worst_error_at(stick(), tracks, pack_tracks(tracks).clip, times, 0.03), 0.03);
  }
}

TEST(Packing, AddedSamplesSurviveAFileAndComeBackAsKeys) {
  const std::vector<Track> tracks{with_flick(31, 0.51F)};
  const Clip packed = pack_tracks(tracks, {.tolerance = 0.001}).clip;
  const std::vector<std::byte> bytes =
      built(write_rig({.skeleton = stick(), .clips = {&packed, 1}}));
  const Rig rig = built(Rig::open(bytes));
  const std::vector<float> times = evenly(100, 2000, 0.49);
  EXPECT_LE(worst_error_at(stick(), tracks, rig.clips()[0], times, 0.03), 0.001);
  EXPECT_LE(worst_error_at(stick(), detail::tracks_of(rig.clips()[0]), packed, times, 0.03), 3e-4);
}

TEST(Packing, ATrackThatNoSamplesCanFollowKeepsItsKeys) {
  // From a quaternion to nearly its negative, a cubic track makes a whole turn in an instant.
  Track whirl{0, Part::rotation, Interpolation::cubic, {0, 0.93F}};
  for (const Quatd& key : {Quatd{0, 0, 0, 1}, Quatd{0, 0, 0.001, -1}}) {
    for (const Quatd& value : {key * 0.0, key, key * 0.0}) append_value(whirl.values, value);
  }
  const std::vector<Track> tracks{whirl, keyed(1, Part::translation, 31, 30, [](double t) {
                                    return Vec3d{1, t * t, 0};
                                  })};
  EXPECT_GE(pack_tracks(tracks, {.fps = 30}).error_between_samples, 2);
  const Packed packed = pack_tracks(tracks, {.fps = 30, .tolerance = 0.01});
  EXPECT_GT(packed.error, 0) << "the other track was not packed";
  EXPECT_LE(worst_error_at(stick(), tracks, packed.clip, evenly(100, 5e4, 0.464), 0), 0.01);
}

TEST(Packing, AToleranceUnderThePrecisionHoldsToo) {
  const std::vector<Track> tracks{spin(31, 30, 6)};
  const Clip clip = pack_tracks(tracks, {.precision = 0.01, .tolerance = 0.0005}).clip;
  EXPECT_LE(worst_error_at(stick(), tracks, clip, evenly(200, 199), 0.03), 0.0005);
}

TEST(Packing, TheToleranceMayReachFurtherThanThePrecision) {
  Track twist = with_flick(31, 0.51F);
  twist.joint = 1;
  const std::vector<Track> tracks{twist};
  const std::vector<float> times = evenly(300, 299);
  const auto error_with = [&](double reach) {
    const Packed packed = pack_tracks(tracks, {.tolerance = 0.001, .tolerance_reach = reach});
    return worst_error_at(stick(), tracks, packed.clip, times, 1);
  };
  EXPECT_GT(error_with(0), 0.001);
  EXPECT_LE(error_with(1), 0.001);
}

TEST(Packing, AJointNeedsTheBitsOfItsOwnBoneAndNotOfTheWholeLimb) {
  Random random(34);
  constexpr int bones = 32;
  constexpr int frames = 48;
  constexpr double span = 0.02;
  std::vector<Joint> joints;
  std::vector<Track> tracks;
  double least_bits = 0;
  for (int i = 0; i < bones; ++i) {
    joints.push_back({.parent = i - 1, .rest = {.translation = {0.1F, 0, 0}}});
    tracks.push_back(keyed(i, Part::rotation, frames, 30, [&](double /*t*/) {
      return normalize(detail::quat(random.vec3(span / 2), 1.0));
    }));
    // If errors were not fed back, each of two channels could alone move the tip by the precision.
    least_bits += 2 * std::log2(span * (0.1 * (bones - 1 - i) + 0.03) / 1e-4);
    least_bits += std::log2(span * 0.03 / 1e-4);
  }
  const Skeleton skeleton = built(Skeleton::build(joints));
  const Clip clip = built(pack(built(Clip::build(skeleton, tracks)))).clip;
  EXPECT_LE(worst_error(skeleton, tracks, clip, frames, 0.03), 1e-4);
  EXPECT_LT(clip.size_in_bytes(), frames * least_bits / 8 + 7 * 3 * bones + 400);
}

TEST(Packing, FinerKeysOnOneTrackDoNotRaiseTheRate) {
  const Skeleton skeleton = built(Skeleton::build(std::vector<Joint>(8)));
  std::vector<Track> tracks(8, spin(31, 30));
  for (std::uint32_t joint = 0; joint < tracks.size(); ++joint) tracks[joint].joint = joint;
  tracks[0] = spin(121, 120);
  EXPECT_EQ(built(pack(built(Clip::build(skeleton, tracks)), {.tolerance = 0.001})).fps, 30);
}

TEST(Packing, AnArmatureThatIsScaledBy100PacksAsWellAsAnyOther) {
  const auto size_under = [](float scale) {
    const Skeleton skeleton = built(Skeleton::build({{.rest = {.scale = detail::splat(scale)}}}));
    return built(pack(built(Clip::build(skeleton, std::array{spin(301, 30)}))))
        .clip.size_in_bytes();
  };
  EXPECT_EQ(size_under(100), size_under(1));
}

TEST(Packing, HoldsItsBoundAtTheVerticesOfASkin) {
  const std::vector<Track> tracks{spin(31, 30)};
  const Skin skin = built(Skin::build(stick(), std::array{0U, 1U}));
  const std::vector<Vec3f> positions{{40, 0, 0}, {0, 1, 0}};
  const std::vector<Influences> influences{{{0}, {0.25F}}, {{1}, {0.75F}}, {{0}, {1}}, {{0}, {0}}};
  const std::array meshes{SkinnedVertices{
      &skin, {.positions = positions, .influences = influences, .influence_sets = 2}}};
  const auto error_at_the_far_vertex = [&](const Clip& clip) {
    double worst = 0;
    for (const float time : tracks[0].times) {
      const Vec3d got = transform_point(Vec3d{40.75, 0, 0}, played_world(stick(), clip, time)[0]);
      worst =
          worse(worst, length(got - Vec3d{std::cos(2.0 * time), std::sin(2.0 * time), 0} * 40.75));
    }
    return worst;
  };
  const Packed packed = pack_tracks(tracks, {.precision = 0.001, .meshes = meshes});
  EXPECT_LE(error_at_the_far_vertex(packed.clip), 0.001);
  EXPECT_NEAR(packed.error, error_at_the_far_vertex(packed.clip), 2e-5);
  EXPECT_GT(error_at_the_far_vertex(pack_tracks(tracks, {.precision = 0.001}).clip), 0.01);
}

TEST(Packing, KeepsWhatItCannotQuantiseFinelyEnough) {
  const Track distant = keyed(0, Part::translation, 31, 30, [](double t) {
    return Vec3d{5e5 + t * t, 0, 0};
  });
  const std::vector<Track> tracks{distant, spin(31, 30)};
  EXPECT_LE(worst_error(stick(), tracks, pack_tracks(tracks).clip, 31, 0.03), 1e-4);
  EXPECT_LE(pack_tracks(tracks, {.precision = 1e-12}).error, 1e-12);
}

TEST(Packing, APackedClipCanBePackedAgainAndAnEmptyOneToo) {
  const Packed fine = pack_tracks({spin(91, 30)});
  const Packed coarse = built(pack(fine.clip, {.precision = 0.02}));
  EXPECT_LT(coarse.clip.size_in_bytes(), fine.clip.size_in_bytes());
  EXPECT_LE(worst_error(stick(), std::array{spin(91, 30)}, coarse.clip, 91, 0.03), 0.0201);
  EXPECT_EQ(local_at(pack_tracks({}).clip, 0, 1), stick().joints()[1].rest);
}

TEST(Packing, RefusesBadOptionsAndTooManySamples) {
  const Clip clip = built(Clip::build(stick(), std::array{spin(31, 30)}));
  EXPECT_EQ(pack(clip, {.precision = 0}).error().place, "precision");
  EXPECT_EQ(pack(clip, {.reach = -1}).error().place, "reach");
  EXPECT_EQ(pack(clip, {.tolerance = -1}).error().place, "tolerance");
  EXPECT_EQ(pack(clip, {.fps = NAN}).error().place, "fps");
  EXPECT_EQ(pack(clip, {.fps = 1e9}).error().kind, ErrorKind::limit);
}

}  // namespace
}  // namespace rigor::test
