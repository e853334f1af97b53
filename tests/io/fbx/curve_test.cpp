/// Halfway along an unweighted cubic segment of length `h`, the value is the mean of its ends plus
/// `h (start slope - end slope) / 8`. The expected values here are worked from that.
#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

/// The bound that docs/fbx.md states.
constexpr double stated_tolerance = 2e-5;

Asset keyed_x(const FbxKeys& keys) {
  OneNodeFbx one({}, keys.front().seconds, keys.back().seconds);
  one.animate("Lcl Translation", "X", keys);
  return read_fbx(one.file);
}

float x_at(const Asset& asset, float time) { return local_at(asset, time).translation.x; }

/// Keys 1 and 3 at times 0 and 1, in a clip from -4 to 4.
Asset extrapolated(char type, std::int64_t repetitions = -1) {
  OneNodeFbx one({}, -4, 4);
  const auto curve = one.animate("Lcl Translation", "X", {{0, 1}, {1, 3}});
  one.file.extrapolate(curve, "Pre", type, repetitions);
  one.file.extrapolate(curve, "Post", type, repetitions);
  return read_fbx(one.file, {.ascii = repetitions > 0});
}

FbxKeys three_keys(std::int32_t flags, double second, double third, double third_time = 2) {
  return {{0, 0, flags}, {1, second, flags}, {third_time, third, flags}};
}

TEST(FbxCurve, LinearKeysStayAsTheyAre) {
  const Track track = keyed_x({{0, 1}, {1, 3}, {3, 2}}).clip_info[0].tracks.at(0);
  EXPECT_EQ(track.interpolation, Interpolation::linear);
  EXPECT_THAT(track.times, ElementsAre(0, 1, 3));
  EXPECT_THAT(track.values, ElementsAre(1, 0, 0, 3, 0, 0, 2, 0, 0));
}

TEST(FbxCurve, ConstantKeysBecomeSteps) {
  const Track track =
      keyed_x({{0, 1, key::hold}, {1, 3, key::hold}, {2, 7}}).clip_info[0].tracks.at(0);
  EXPECT_EQ(track.interpolation, Interpolation::step);
  EXPECT_THAT(track.times, ElementsAre(0, 1, 2));
  EXPECT_THAT(track.values, ElementsAre(1, 0, 0, 3, 0, 0, 7, 0, 0));
}

TEST(FbxCurve, AConstantKeyMayTakeTheNextValueJustAfterItself) {
  const Asset asset = keyed_x(three_keys(key::hold_next, 3, 7));
  EXPECT_EQ(x_at(asset, 0), 0);
  EXPECT_EQ(x_at(asset, 1e-6F), 3);
  EXPECT_EQ(x_at(asset, 1), 3);
  EXPECT_EQ(x_at(asset, std::nextafter(1.0F, 2.0F)), 7);
}

TEST(FbxCurve, AStepAmongSplinesJumpsAtItsKeyAndNotAFloatSooner) {
  const Asset asset = keyed_x({{0, 0, key::user}, {1, 2, key::hold}, {2, 9, key::user}, {3, 0}});
  EXPECT_FLOAT_EQ(x_at(asset, std::nextafter(2.0F, 0.0F)), 2);
  EXPECT_FLOAT_EQ(x_at(asset, 2), 9);
  EXPECT_NEAR(x_at(asset, 0.25), 0.3125, 1e-6);
}

TEST(FbxCurve, KeysAtOneTimeOrATickApartAreAJump) {
  for (const double gap : {0.0, 3e-11}) {
    const Asset asset = keyed_x({{0, 0}, {1, 2}, {1 + gap, 10}, {2, 12}});
    EXPECT_NEAR(x_at(asset, 0.75), 1.5, 1e-5);
    EXPECT_NEAR(x_at(asset, 1.25), 10.5, 1e-5);
  }
}

TEST(FbxCurve, UserTangentsNeedNoMoreKeys) {
  const Asset asset = keyed_x({{0, 0, key::user, {3, -1}}, {2, 4, key::user}});
  EXPECT_NEAR(x_at(asset, 1), 3, 1e-6);
  EXPECT_THAT(asset.clip_info[0].tracks[0].times, ElementsAre(0, 2));
}

TEST(FbxCurve, AutomaticTangentsFollowTheirNeighbours) {
  // The chords have slopes 1 and 4, and 3 from end to end. Blended by position they give 2.
  EXPECT_NEAR(x_at(keyed_x(three_keys(key::automatic, 1, 9, 3)), 0.5), 0.5 + (1 - 2.5) / 8, 1e-6);
  EXPECT_NEAR(x_at(keyed_x(three_keys(key::automatic | key::time_independent, 1, 9, 3)), 0.5),
              0.5 + (1 - 3.0) / 8, 1e-6);
}

TEST(FbxCurve, AClampedTangentIsFlatBesideAnEqualKey) {
  EXPECT_NEAR(x_at(keyed_x(three_keys(key::automatic | key::clamped, 4, 4)), 0.5), 2 + 4.0 / 8,
              1e-6);
}

TEST(FbxCurve, AProgressiveTangentNeverOvershoots) {
  constexpr std::int32_t flags = key::automatic | key::progressive;
  EXPECT_NEAR(x_at(keyed_x(three_keys(flags, 1, 10)), 0.5), 0.5 - 3.0 / 8, 1e-6);
  EXPECT_NEAR(x_at(keyed_x(three_keys(flags, 4, 3)), 0.5), 2, 1e-6);
}

TEST(FbxCurve, AFullBiasTakesTheChordsSlope) {
  FbxKeys keys = three_keys(key::automatic, 1, 9, 3);
  keys[1].data[0] = 100;
  EXPECT_NEAR(x_at(keyed_x(keys), 2), 5, 1e-6);
}

TEST(FbxCurve, TcbTensionFlattensTheTangents) {
  FbxKeys keys = three_keys(key::tcb, 1, 5);
  EXPECT_NEAR(x_at(keyed_x(keys), 0.5), 0.5 + (1 - 2.5) / 8, 1e-6);
  keys[1].data[0] = 1;
  EXPECT_NEAR(x_at(keyed_x(keys), 0.5), 0.5 + 1.0 / 8, 1e-6);
}

TEST(FbxCurve, WeightedTangentsAreFollowedAllAlongTheirBezier) {
  const Asset asset =
      keyed_x({{0, 0, key::user | key::weighted, {0.5, 2, pack_weights(0.8, 0.1)}}, {1, 1}});
  for (int step = 0; step <= 100; ++step) {
    const double s = step / 100.0;
    const double r = 1 - s;
    const double time = 3 * r * r * s * 0.8 + 3 * r * s * s * 0.9 + s * s * s;
    const double value = 3 * r * r * s * 0.4 + 3 * r * s * s * 0.8 + s * s * s;
    EXPECT_NEAR(x_at(asset, static_cast<float>(time)), value, stated_tolerance);
  }
}

TEST(FbxCurve, EachExtrapolationWorksOnBothSides) {
  const auto outside = [](const Asset& asset) {
    return std::array{x_at(asset, -1.25), x_at(asset, -0.25), x_at(asset, 1.25), x_at(asset, 2.25)};
  };
  const auto are = [](const std::array<float, 4>& wanted) {
    return testing::Pointwise(testing::FloatNear(1e-5F), wanted);
  };
  EXPECT_THAT(outside(extrapolated('C')), are({1, 1, 3, 3}));
  EXPECT_THAT(outside(extrapolated('K')), are({-1.5, 0.5, 3.5, 5.5}));
  EXPECT_THAT(outside(extrapolated('R')), are({2.5, 2.5, 1.5, 1.5}));
  EXPECT_THAT(outside(extrapolated('A')), are({-1.5, 0.5, 3.5, 5.5}));
  EXPECT_THAT(outside(extrapolated('M')), are({2.5, 1.5, 2.5, 1.5}));
  EXPECT_THAT(outside(extrapolated('R', 1)), are({1, 2.5, 1.5, 3}));
  EXPECT_THAT(outside(extrapolated('A', 1)), are({-1, 0.5, 3.5, 5}));
  EXPECT_THAT(outside(extrapolated('M', 1)), are({3, 1.5, 2.5, 1}));
}

TEST(FbxCurve, TurnsOfAnySizeGoTheWayTheyWereKeyed) {
  for (const double angle : {180.0, 270.0, -360.0, 720.0, 2160.0, 36000.0}) {
    OneNodeFbx one;
    one.animate("Lcl Rotation", "Z", {{0, 0}, {1, angle}});
    const Asset asset = read_fbx(one.file);
    for (int step = 0; step <= 37; ++step) {
      const float time = static_cast<float>(step) / 37;
      EXPECT_LT(angle_between(cast<double>(local_at(asset, time).rotation), about_z(angle * time)),
                stated_tolerance)
          << angle;
    }
  }
}

TEST(FbxCurve, AnglesAreInterpolatedOneByOneBetweenKeysToo) {
  OneNodeFbx one;
  const auto rotation = one.file.curve_node(one.layer, one.node, "Lcl Rotation", {0, 30, 0});
  one.file.curve(rotation, "X", {{0, 0}, {1, 120}});
  one.file.curve(rotation, "Z", {{0, 0, key::user}, {1, -200}});
  const Asset asset = read_fbx(one.file);
  for (int step = 0; step <= 256; ++step) {
    const double t = step / 256.0;
    const Quatd wanted = from_euler(Vec3d{120 * t, 30, -200 * t * t * (3 - 2 * t)} * radians(1.0));
    EXPECT_LT(angle_between(cast<double>(local_at(asset, static_cast<float>(t)).rotation), wanted),
              stated_tolerance);
  }
}

TEST(FbxCurve, TheToleranceIsRelative) {
  const auto keys_at_size = [](double size) {
    const FbxKeys keys{{0, 0, key::user | key::weighted, {0, 0, pack_weights(0.7, 0.1)}},
                       {1, size}};
    return keyed_x(keys).clip_info[0].tracks[0].times;
  };
  EXPECT_EQ(keys_at_size(0x1p-20), keys_at_size(0x1p20));
}

TEST(FbxClip, EveryStackIsAClipOverItsOwnSpan) {
  OneNodeFbx one({}, 1, 2);
  one.animate("Lcl Translation", "X", {{0, 0}, {4, 8}});
  one.file.stack("empty", 0, 3);
  const Asset asset = read_fbx(one.file);
  ASSERT_EQ(asset.clips.size(), 2);
  EXPECT_THAT(asset.clip_info[0].tracks[0].times, ElementsAre(1, 2));
  EXPECT_EQ(x_at(asset, 1.5), 3);
  EXPECT_EQ(asset.clip_info[1].name, "empty");
  EXPECT_EQ(asset.clip_info[1].end, 3);
}

TEST(FbxClip, AStackWithoutASpanPlaysItsKeys) {
  OneNodeFbx one({}, 0, 0);
  one.animate("Lcl Translation", "X", {{1, 0}, {4, 8}});
  const doc::Clip clip = read_fbx(one.file).clip_info[0];
  EXPECT_EQ(std::pair(clip.start, clip.end), std::pair(1.0F, 4.0F));
}

TEST(FbxClip, TheHeaderSaysHowLongATickIs) {
  FbxWriter file(141'120'000);
  file.stack("clip", 0, 2);
  file.root()["FBXHeaderExtension"].add("OtherFlags").add("TCDefinition", {0});
  EXPECT_EQ(read_fbx(file).clip_info[0].end, 2);
  file.root()["FBXHeaderExtension"]["FBXHeaderVersion"].fields = {1003};
  EXPECT_FLOAT_EQ(read_fbx(file).clip_info[0].end, 2 * 141'120'000.0F / 46'186'158'000.0F);
}

}  // namespace
}  // namespace rigor::test
