
#include "biped.hpp"
#include "support/random.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

const std::vector<edit::MirrorChoice> the_walk{{"walk"}};

/// A walk that bends to the left, with the left arm raised and stretched.
Document lopsided_walker() {
  Document document = biped_with(walk_along([](double t) {
    return VQd{from_axis_angle(Vec3d{0, 1, 0}, 0.5 * t), {0.3 * t * t, 0, t}};
  }));
  const std::uint32_t arm = node_called(document, "LeftArm");
  document.clips[0].tracks.push_back(sampled_track(arm, Part::rotation, 4, 1, [](double t) {
    return from_axis_angle(Vec3d{0.3, 0.5, 1}, t);
  }));
  return document;
}

/// Gives every joint other axes, and leaves every vertex as it moved.
void turn_axes(Document& document) {
  Random random(7);
  std::vector<Quatd> turns;
  for (const std::uint32_t joint : document.skins[0].joints) {
    turns.push_back(random.rotation());
    Affinef& bind = document.skins[0].inverse_binds[joint];
    bind = mul(bind, to_affine(cast<float>(inverse(turns.back()))));
  }
  for (const std::uint32_t joint : document.skins[0].joints) {
    doc::Node& node = document.nodes[joint];
    const Quatd back = node.parent == no_parent ? Quatd{} : inverse(turns[node.parent]);
    const auto turned = [&](const Quatd& q) { return mul(mul(turns[joint], q), back); };
    node.rest = {turned(node.rest.rotation), transform_vector(node.rest.translation, back)};
    for (Track& track : document.clips[0].tracks) {
      if (track.joint == joint && track.part == Part::rotation)
        map_keys<Quatd>(track.interpolation, track.values, turned);
    }
  }
}

/// Expects each vertex of the second clip at the image of its twin in the first.
void expect_mirror_image(const Document& result) {
  for (const double time : {0.0, 0.37, 1.0}) {
    const std::vector<Vec3d> source = vertices_of(result, {0, time});
    const std::vector<Vec3d> image = vertices_of(result, {1, time});
    for (std::size_t v = 0; v < 15; ++v) {
      const std::size_t twin = v < 3 ? v : v < 9 ? v + 6 : v - 6;
      EXPECT_THAT(image[v], IsNear(source[twin] * Vec3d{-1, 1, 1}, 1e-5)) << v << " at " << time;
    }
  }
}

TEST(MirrorClips, GivesTheImageWhateverTheAxesAndTheNames) {
  Document source = lopsided_walker();
  const Document plain = edited(edit::mirror_clips(source, the_walk)).document;
  EXPECT_EQ(plain.clips.at(1).name, "walk_mirrored");
  expect_mirror_image(plain);
  turn_axes(source);
  expect_mirror_image(edited(edit::mirror_clips(source, the_walk)).document);
  for (doc::Node& node : source.nodes) node.name.clear();
  expect_mirror_image(edited(edit::mirror_clips(source, the_walk)).document);
}

TEST(MirrorClips, GoesByTheBindPoseWhereTheRestPoseIsLopsided) {
  Document source = lopsided_walker();
  source.nodes[node_called(source, "RightArm")].rest.rotation =
      from_axis_angle(Vec3d{0, 0, 1}, 1.0);
  expect_mirror_image(edited(edit::mirror_clips(source, the_walk)).document);
  source.skins.clear();
  source.nodes.pop_back();
  EXPECT_THAT(edit::mirror_clips(source, the_walk).error().message,
              HasSubstr(R"(Hand" are no mirror images)"));
}

TEST(MirrorClips, AllowsForASideThatIsTheOtherWithANegativeScale) {
  Document source = lopsided_walker();
  const std::uint32_t arm = node_called(source, "RightArm");
  source.nodes[arm].rest.scale.x = -1;
  source.nodes[arm + 1].rest.translation.x = 0.5;
  for (const std::uint32_t joint : {arm, arm + 1})
    source.skins[0].inverse_binds[joint] = cast<float>(inverse(world_of(source)[joint]));
  source.clips[0].tracks.push_back(sampled_track(arm, Part::scale, 2, 1, [](double t) {
    return Vec3d{-1 - t, 1, 1};
  }));
  expect_mirror_image(edited(edit::mirror_clips(source, the_walk)).document);
}

TEST(MirrorClips, TwiceGivesTheClipThoughOneArmIsLonger) {
  Document source = lopsided_walker();
  source.nodes[node_called(source, "LeftHand")].rest.translation.x = 0.53;
  source.skins[0].inverse_binds[node_called(source, "LeftHand")].origin.x = -0.73F;
  turn_axes(source);
  const auto [once, cost] = edited(edit::mirror_clips(source, the_walk));
  EXPECT_NEAR(cost.asymmetry, 0.03, 1e-4);
  const When when{1, 0.5};
  EXPECT_NEAR(length(place_of(once, "LeftHand", when) - place_of(once, "LeftArm", when)), 0.53,
              1e-5);
  Document twice =
      edited(edit::mirror_clips(once, std::vector<edit::MirrorChoice>{{"*_mirrored", "again"}}))
          .document;
  twice.clips = {twice.clips.at(2)};
  EXPECT_LT(furthest_vertex(source, twice), 1e-5);
}

TEST(MirrorClips, SwapsEventsContactsAndMorphTargets) {
  Document source = lopsided_walker();
  const std::uint32_t mesh = node_called(source, "Body");
  source.meshes[0].morphs = {{"eyeBlinkLeft"}, {"Upright"}, {"eyeBlinkRight"}, {"smile_L"}};
  source.meshes[0].primitives[0].morph_targets.resize(4);
  doc::Clip& clip = source.clips[0];
  for (const std::uint32_t morph : {0, 1, 3})
    clip.channels.push_back({doc::ChannelKind::morph_weight, mesh, morph, {}, {}, {0}, {1}});
  clip.channels.push_back({.node = 5, .name = "contact", .times = {0}, .values = {1}});
  clip.events = {{0.1F, "LeftFoot"}, {0.2F, "swing_r"}, {0.3F, "Land"}};
  const doc::Clip image = edited(edit::mirror_clips(source, the_walk)).document.clips.at(1);
  EXPECT_EQ(image.channels[0].index, 2);
  EXPECT_EQ(image.channels[1].index, 1);
  EXPECT_EQ(image.channels[2].index, 3);
  EXPECT_EQ(image.channels[3].node, node_called(source, "RightFoot"));
  EXPECT_EQ(image.events,
            (std::vector<doc::Event>{{0.1F, "RightFoot"}, {0.2F, "swing_l"}, {0.3F, "Land"}}));
}

TEST(MirrorClips, RefusesANameThatIsTaken) {
  EXPECT_THAT(
      edit::mirror_clips(lopsided_walker(), std::vector<edit::MirrorChoice>{{"walk", "walk"}})
          .error()
          .message,
      HasSubstr(R"(two clips called "walk")"));
}

}  // namespace
}  // namespace rigor::test
