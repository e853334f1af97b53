#include "fixture.hpp"
#include "person.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

Document walker() {
  Document document = character();
  document.clips.push_back(walk());
  return document;
}

/// The walk as a file of its own, with no mesh and another prefix.
Document walk_file() {
  Document document = walker();
  document.nodes.pop_back();
  document.skins.clear();
  for (doc::Node& node : document.nodes) node.name = "mixamorig:" + node.name;
  return document;
}

void change_all(Document& document, const ChangeOfSpace& change) {
  for (doc::Node& node : document.nodes) node.rest = change_space(node.rest, change);
  for (Track& track : document.clips[0].tracks) track = change_space(track, change);
}

TEST(MergeClips, AllowsForPrefixesUnitsAndAnArmature) {
  Document in_centimetres = walk_file();
  change_all(in_centimetres, {.unit = 100});
  Document under_armature = in_centimetres;
  in_centimetres.space.metres_per_unit = 0.01;
  add_parent(under_armature, {.name = "Armature", .rest = {.scale = {0.01, 0.01, 0.01}}});
  for (const Document& source : {walk_file(), in_centimetres, under_armature}) {
    const auto [result, cost] = edited(edit::merge_clips(character(), source));
    EXPECT_LT(furthest_vertex(walker(), result), 1e-4);
    EXPECT_LT(cost.distance, 1e-4);
  }
}

TEST(MergeClips, AllowsForBonesThatLieAlongOtherAxes) {
  const Quatd to_z_up = from_axis_angle(Vec3d{1, 0, 0}, radians(90.0));
  for (const bool rests_alike : {true, false}) {
    Document source = walk_file();
    change_all(source, {.parent = {to_z_up}});
    for (doc::Node& node : source.nodes) node.rest.rotation = {};
    map_keys<Quatd>(Interpolation::linear, source.clips[0].tracks[1].values,
                    [&](const Quatd& q) { return mul(inverse(to_z_up), q); });
    source.space = {.up = {0, 0, 1}, .front = {0, -1, 0}};
    if (!rests_alike) source.nodes[spine].rest.rotation = from_axis_angle(Vec3d{1, 0, 0}, 0.5);
    // A second direction, without which a turn about the spine could not be told.
    Document model = character();
    model.nodes.push_back({.name = "Nose", .parent = head, .rest = {.translation = {0, 0, 0.3}}});
    source.nodes.push_back(
        {.name = "mixamorig:Nose", .parent = head, .rest = {.translation = {0, -0.3, 0}}});
    EXPECT_LT(furthest_vertex(walker(), edited(edit::merge_clips(model, source)).document), 1e-4);
  }
}

TEST(MergeClips, KeepsTheMotionOfAnotherRuleAndOfNodesThatTheModelLacks) {
  Document wanted = walker();
  wanted.nodes[head].rule = ScaleRule::compensate;
  wanted.clips[0].tracks.push_back(sampled_track(spine, Part::scale, 2, 1, [](double t) {
    return Vec3d{1, 1, 1} * (1 + t);
  }));
  Document source = wanted;
  source.clips[0].tracks[0] = sampled_track(4, Part::translation, 2, 1, [](double t) {
    return Vec3d{t, 0, 0};
  });
  add_parent(source, {.name = "Reference"});
  const auto [result, cost] = edited(edit::merge_clips(character(), source));
  EXPECT_LT(furthest_vertex(source, result), 1e-4);
  EXPECT_THAT(cost.unmatched_nodes, ElementsAre("Reference"));
}

/// The person with a second of the walk.
Person walking_person(const Build& build = {}) {
  Person person(build);
  person.add_clip(1, [&](double time) { return person.walking(time); });
  return person;
}

/// The same as a BVH file of these units would give it.
Document as_bvh(Person person, double metres) {
  change_all(person.document, {.unit = 1 / metres});
  person.document.format = "BVH";
  person.document.space.metres_per_unit = 0.01;
  person.document.unit_is_assumed = person.document.axes_are_assumed = true;
  return person.document;
}

/// The merge is exact, and moves the default person's vertices as its own walk does.
void expect_own_walk(const Document& source, const Build& model = {}) {
  const auto [result, cost] = edited(edit::merge_clips(Person(model).document, source));
  EXPECT_EQ(cost.kinship, edit::Kinship::own_skeleton);
  EXPECT_LT(furthest_vertex(walking_person(model).document, result), 1e-4);
  EXPECT_THAT(cost.warnings, IsEmpty());

  Document in_metres = source;
  convert_to_gltf_space(in_metres);
  const std::vector<Affined> wanted = world_of(in_metres, {0, 0.37});
  const std::vector<Affined> got = world_of(result, {0, 0.37});
  for (const edit::MappedJoint& joint : cost.map.joints) {
    const edit::NodeSource& from = cost.sources.at(joint.joint);
    EXPECT_THAT(
        got[joint.joint],
        IsNear(to_affine(from.axes) * wanted[*from.node] * to_affine(cost.similarity), 1e-4));
  }
}

TEST(MergeClips, TakesEachBonesRollFromTheBindMatrices) {
  Person rolled = walking_person({.axes_seed = 1});
  expect_own_walk(rolled.document);
  rolled.rest_in(rolled.walking(0.3));
  expect_own_walk(rolled.document, {.axes_seed = 2});
}

TEST(MergeClips, LeavesARootLevelWhenTheClipRestsWithItsHipsPitched) {
  const auto with_root = [](Person person) {
    add_parent(person.document, {.name = "Root"});
    return person.document;
  };
  Document model = with_root(Person());
  const auto root = static_cast<std::uint32_t>(model.nodes.size() - 1);
  Person runner = walking_person();
  runner.rest_in({{{"hips", turn({1, 0, 0}, 40)}}});
  Document source = with_root(runner);
  source.clips[0].tracks.push_back(sampled_track(root, Part::translation, 2, 1, [](double t) {
    return Vec3d{t, 0, 0};
  }));
  const Document result = edited(edit::merge_clips(model, source)).document;
  EXPECT_THAT(world_of(result, {0, 1})[root], IsNear(to_affine(Mat3d{}, {1, 0, 0}), 1e-5));
  EXPECT_THAT(vertices_of(result, {0, 1})[0], IsNear(vertices_of(source, {0, 1})[0], 1e-5));
}

TEST(MergeClips, TakesAxesFromTheFirstFrameOfAFileThatRestsInNoPose) {
  Person person({.axes_seed = 3, .has_skin = false});
  person.add_clip(1, [&](double time) { return time == 0 ? Stand{} : person.walking(time); });
  for (doc::Node& node : person.document.nodes) node.rest.rotation = {};
  const Person model;
  const Document result = edited(edit::merge_clips(model.document, person.document)).document;
  EXPECT_THAT(vertices_of(result, {0, 0})[model["head"]], IsNear(Vec3d{0.2, 1.64, 0}, 1e-5));
  EXPECT_THAT(vertices_of(result, {0, 0.5})[model["head"]],
              IsNear(vertices_of(walking_person().document, {0, 0.5})[model["head"]], 1e-5));
}

TEST(MergeClips, TakesAJointThatWasMovedForNoChangeOfAxes) {
  // As in a 3ds Max Biped, the collar bones and the spine sit elsewhere in each file.
  const Build build{.spine_joints = 4, .has_fingers = true, .axes_seed = 5};
  Build bare = build;
  bare.has_skin = false;
  Person source = walking_person(bare);
  source.rest_in(source.walking(0.3));
  for (const auto& [key, angle] : {std::pair{"collar.L", 20}, {"collar.R", -20}, {"spine1", 7}}) {
    Vec3d& offset = source.document.nodes[source[key]].rest.translation;
    offset = transform_vector(offset, turn(cross(offset, Vec3d{1, 2, 3}), angle));
  }
  const auto [result, cost] = edited(edit::merge_clips(Person(build).document, source.document));
  EXPECT_EQ(cost.kinship, edit::Kinship::own_skeleton);
  const std::vector<Affined> wanted = world_of(source.document, {0, 0.6});
  const std::vector<Affined> got = world_of(result, {0, 0.6});
  for (std::size_t node = 0; node < wanted.size(); ++node)
    EXPECT_THAT(got[node], IsNear(wanted[node], 1e-5)) << result.nodes[node].name;
}

TEST(MergeClips, TurnsAnArmDownForAFileWhoseOffsetsAreAnAPose) {
  Person source({.has_skin = false});
  for (const auto& [key, outwards] :
       {std::pair{"forearm.L", 1.0}, {"hand.L", 1.0}, {"forearm.R", -1.0}, {"hand.R", -1.0}}) {
    Vec3d& offset = source.document.nodes[source[key]].rest.translation;
    offset = transform_vector(offset, turn({0, 0, -outwards}, 45));
  }
  source.add_clip(1, [](double) { return Stand{}; });
  const Person model;
  const Document result = edited(edit::merge_clips(model.document, as_bvh(source, 0.01))).document;
  EXPECT_THAT(vertices_of(result, {0, 0})[model["arm.L"]], IsNear(Vec3d{0.3214, 1.3186, 0}, 1e-4));
}

TEST(MergeClips, PlaysABvhFileInAnyUnitsWithZUpOrWithNoOffsets) {
  const Person person = walking_person({.has_skin = false});
  for (const double metres : {1.0, 0.0254, 0.056444}) expect_own_walk(as_bvh(person, metres));

  Document z_up = as_bvh(person, 1);
  const ChangeOfSpace tip_over{.parent = {turn({1, 0, 0}, 90)}};
  z_up.nodes[0].rest = change_space(z_up.nodes[0].rest, tip_over);
  for (Track& track : z_up.clips[0].tracks) {
    if (track.joint == 0) track = change_space(track, tip_over);
  }
  expect_own_walk(z_up);

  Document no_offsets = as_bvh(person, 0.01);
  for (std::uint32_t node = 1; node < no_offsets.nodes.size(); ++node) {
    const Vec3d offset = std::exchange(no_offsets.nodes[node].rest.translation, {});
    no_offsets.clips[0].tracks.push_back(
        sampled_track(node, Part::translation, 2, 1, [&](double) { return offset; }));
  }
  expect_own_walk(no_offsets);
}

TEST(MergeClips, LeavesASleeperInABvhFileLyingDown) {
  Person sleeper({.has_skin = false});
  sleeper.add_clip(1, [](double) { return Stand{{{"hips", turn({1, 0, 0}, 90)}}, {0, -0.9, 1}}; });
  const Document result = edited(edit::merge_clips(Person().document, as_bvh(sleeper, 1))).document;
  EXPECT_NEAR(world_of(result, {0, 0})[sleeper["head"]].origin.y, 0.1, 1e-5);
}

TEST(MergeClips, KeepsTheModelsSizeWhenTheClipsAreOfATallerBody) {
  const Person taller = walking_person(Build{.has_skin = false}.times(1.2));
  const auto [result, cost] = edited(edit::merge_clips(Person().document, taller.document));
  EXPECT_EQ(cost.kinship, edit::Kinship::other_proportions);
  EXPECT_LT(furthest_vertex(walking_person().document, result), 1e-3);
}

TEST(MergeClips, FindsJointsThatWereRenamed) {
  Person person = walking_person();
  for (const char* key : {"arm.L", "forearm.L", "hand.L"})
    person.document.nodes[person[key]].name = std::string("new ") + key;
  expect_own_walk(person.document);
}

TEST(MergeClips, CallsMotionLostOnlyIfTheModelWouldShowIt) {
  Person person = walking_person({.has_skin = false});
  person.document.nodes[person["hand.L"]].name = "Paw";
  person.document.nodes[person["hand.L"]].rest.translation.z = 0.05;
  person.document.clips[0].tracks[person["hand.L"] + 1] =
      sampled_track(person["hand.L"], Part::rotation, 2, 1, [](double t) {
        return turn({0, 0, 1}, 40 * t);
      });
  const edit::MergeCost lost = edited(edit::merge_clips(Person().document, person.document)).cost;
  EXPECT_THAT(lost.unmatched_joints, ElementsAre("LeftHand"));
  EXPECT_THAT(lost.warnings, ElementsAre(AllOf(Field(&Warning::severity, Severity::loss),
                                               Field(&Warning::kind, WarningKind::unmatched),
                                               Field(&Warning::place, "\"Paw\""))));

  Person with_cart = walking_person();
  with_cart.document.meshes.push_back(
      {.primitives = {{.positions = {{}}, .topology = doc::Topology::points}}});
  with_cart.document.nodes.push_back({.name = "Cart", .mesh = 1});
  with_cart.document.clips[0].tracks.push_back(
      sampled_track(static_cast<std::uint32_t>(with_cart.document.nodes.size() - 1),
                    Part::translation, 2, 1, [](double t) {
                      return Vec3d{t, 0, 0};
                    }));
  EXPECT_THAT(edited(edit::merge_clips(Person().document, with_cart.document)).cost.warnings,
              ElementsAre(Field(&Warning::severity, Severity::loss)));

  Person fingers({.has_fingers = true});
  fingers.add_clip(1, [](double t) { return Stand{{{"index1.L", turn({0, 0, -1}, 60 * t)}}}; });
  EXPECT_THAT(edited(edit::merge_clips(Person().document, fingers.document)).cost.warnings,
              ElementsAre(Field(&Warning::severity, Severity::note)));
}

TEST(MergeClips, MatchesMorphTargetsByTheirNamesWhateverTheMeshIsCalled) {
  const auto with_morphs = [](std::vector<doc::Morph> morphs) {
    Document document = character();
    document.meshes[0].primitives[0].morph_targets.resize(morphs.size());
    document.meshes[0].morphs = std::move(morphs);
    return document;
  };
  Document source = with_morphs({{"smile"}, {"blink"}});
  source.nodes[body].name = "Face";
  source.clips.push_back(
      {.end = 1, .channels = {{doc::ChannelKind::morph_weight, body, 0, "", {}, {0, 1}, {0, 1}}}});
  const auto [result, cost] =
      edited(edit::merge_clips(with_morphs({{"blink"}, {"smile"}}), source));
  EXPECT_THAT(result.clips[0].channels, ElementsAre(Field(&doc::Channel::index, 1)));
  EXPECT_THAT(cost.warnings, IsEmpty());
  EXPECT_THAT(edited(edit::merge_clips(with_morphs({{"blink"}, {"grin"}}), source)).cost.warnings,
              Contains(Field(&Warning::severity, Severity::loss)));
}

TEST(MergeClips, KeepsTheShearOfANodeThatTheModelLacks) {
  Document source = character();
  source.nodes.push_back({.name = "Squash", .parent = spine});
  source.nodes[head].parent = 4;
  source.clips.push_back({.end = 1,
                          .tracks = {sampled_track(4, Part::scale, 2, 1,
                                                   [](double t) {
                                                     return Vec3d{1 + t, 1, 1};
                                                   }),
                                     sampled_track(head, Part::rotation, 2, 1, [](double t) {
                                       return turn({0, 0, 1}, 45 * t);
                                     })}});
  const Document once = edited(edit::merge_clips(character(), source)).document;
  EXPECT_LT(furthest_vertex(source, once), 1e-5);
  EXPECT_EQ(edited(edit::merge_clips(once, source)).document.nodes.size(), once.nodes.size());
}

TEST(MergeClips, RefusesASkeletonWithNothingInCommonAndSaysWhatToDo) {
  Document source = walk_file();
  source.nodes[head].name = "Skull";
  source.nodes[spine].name = "Chest";
  EXPECT_THAT(edit::merge_clips(character(), source).error().message,
              AllOf(HasSubstr("1 of the model's 3"), HasSubstr("--write-map")));
}

}  // namespace
}  // namespace rigor::test
