#include <algorithm>

#include "fixture.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

constexpr std::uint32_t left_leg = 4;

Document character_with_leg() {
  Document document = character();
  document.nodes.push_back(
      {.name = "Leg", .parent = hips, .rest = {.translation = {0.1, -0.1, 0}}});
  return document;
}

Track swing(std::uint32_t node) {
  return sampled_track(node, Part::rotation, 5, 1, [](double t) {
    return from_axis_angle(Vec3d{0, 0, 1}, t);
  });
}

std::vector<std::pair<std::uint32_t, Part>> keyed_parts(const doc::Clip& clip) {
  std::vector<std::pair<std::uint32_t, Part>> parts;
  parts.reserve(clip.tracks.size());
  for (const Track& track : clip.tracks) parts.emplace_back(track.joint, track.part);
  std::ranges::sort(parts);
  return parts;
}

TEST(CompleteClips, EveryClipKeysWhatAnyDoesAndMovesAsBefore) {
  Document source = character();
  source.meshes[0].morphs = {{"smile", 0.25F}};
  source.meshes[0].primitives[0].morph_targets.resize(1);
  source.clips = {{.name = "idle", .end = 1, .tracks = {swing(head)}}, walk()};
  source.clips[1].channels = {
      {doc::ChannelKind::morph_weight, body, 0, "", Interpolation::linear, {0, 1}, {0, 1}}};
  const auto [result, cost] = edited(edit::complete_clips(source));
  EXPECT_EQ(keyed_parts(result.clips[0]), keyed_parts(result.clips[1]));
  EXPECT_THAT(result.clips[0].channels.at(0).values, ElementsAre(0.25F));
  EXPECT_EQ(cost.keys_added, 4);
  EXPECT_THAT(cost.partial_clips, IsEmpty());
  EXPECT_LT(furthest_vertex(source, result), 1e-7);
}

TEST(CompleteClips, AClipOfTheUpperBodyOrOfAnotherObjectStaysPartialUnlessAskedOtherwise) {
  Document source = character_with_leg();
  source.nodes.push_back({.name = "Door"});
  source.clips = {walk(),
                  {.name = "wave", .end = 1, .tracks = {swing(spine), swing(head)}},
                  {.name = "open", .end = 1, .tracks = {swing(5)}}};
  source.clips[0].tracks.push_back(swing(left_leg));
  const Document kept = edited(edit::complete_clips(source)).document;
  EXPECT_EQ(kept.clips[0].tracks.size(), 4) << "it gains the head, and not the door";
  EXPECT_EQ(kept.clips[1], source.clips[1]);
  EXPECT_EQ(kept.clips[2], source.clips[2]);
  for (const doc::Clip& clip :
       edited(edit::complete_clips(source, edit::PartialClips::complete)).document.clips)
    EXPECT_EQ(clip.tracks.size(), 5);
}

TEST(CompleteClips, AClipThatMovesTheHipsIsWholeThoughAFootHangsFromTheRoot) {
  Document source = character();
  source.nodes.push_back({.name = "Foot"});
  add_parent(source, {.name = "Root"});
  source.clips = {walk(), walk()};
  source.clips[1].tracks.push_back(swing(4));
  EXPECT_EQ(edited(edit::complete_clips(source)).document.clips[0].tracks.size(), 3);
}

TEST(CompleteClips, AMirroredJointThatTurnsKeepsAScaleTrack) {
  Document source = character();
  source.nodes[spine].rest.scale = {-1, 1, 1};
  source.clips = {{.end = 1, .tracks = {swing(spine)}}};
  const doc::Clip clip = edited(edit::complete_clips(source)).document.clips[0];
  EXPECT_THAT(keyed_parts(clip),
              ElementsAre(Pair(spine, Part::rotation), Pair(spine, Part::scale)));
  EXPECT_THAT(clip.tracks.back().values, ElementsAre(-1, 1, 1));
}

TEST(RenameSiblings, OnlySiblingsAreNumberedAndNoNameIsTakenTwice) {
  const Document source{.nodes = {{"root"},
                                  {"leg", 0},
                                  {"foot", 1},
                                  {"leg", 0},
                                  {"foot", 3},
                                  {"leg-2", 0},
                                  {"", 0},
                                  {"", 0}}};
  const auto [result, cost] = edited(edit::rename_siblings(source));
  EXPECT_THAT(cost.nodes, ElementsAre(3));
  EXPECT_EQ(result.nodes[3].name, "leg-3");
}

TEST(RenameSiblings, CousinsAreNumberedWhereThreeJsWouldTakeAnotherNodesName) {
  const Document source{.nodes = {{"root"}, {"limb", 0}, {"limb_1", 0}, {"limb", 2}}};
  EXPECT_EQ(edited(edit::rename_siblings(source)).document.nodes[3].name, "limb-2");
}

TEST(LiftSkinnedMeshTracks, TheNodeGoesWhereItDidAndHasNoTrack) {
  Document source = character();
  source.nodes[body].rest.translation = {1, 2, 3};
  source.clips = {{.end = 1, .tracks = {swing(body), swing(spine)}}};
  const Document result = edited(edit::lift_skinned_mesh_tracks(source)).document;
  EXPECT_THAT(keyed_parts(result.clips[0]),
              ElementsAre(Pair(spine, Part::rotation), Pair(4, Part::rotation)));
  EXPECT_THAT(world_of(result, {0, 0.6})[body], IsNear(world_of(source, {0, 0.6})[body], 1e-12));
}

TEST(LiftSkinnedMeshTracks, AMeshThatIsAJointOfItsOwnSkinHandsThatToItsNewParent) {
  Document source = character();
  source.nodes[body].rest.translation = {1, 2, 3};
  source.skins[0].joints[2] = body;
  const Document result = edited(edit::lift_skinned_mesh_tracks(source)).document;
  EXPECT_THAT(result.skins[0].joints, ElementsAre(hips, spine, 4));
  EXPECT_EQ(result.nodes[body].parent, 4);
  EXPECT_LT(furthest_vertex(source, result), 1e-12);
}

TEST(RescaleSkinnedMeshes, QuantisedVerticesComeBackToTheirSizeAndStayWhereTheyAreDrawn) {
  Document source = character();
  source.clips = {walk()};
  for (Vec3f& position : source.meshes[0].primitives[0].positions) position = position * 16384.0F;
  for (Affinef& bind : source.skins[0].inverse_binds)
    bind = to_affine(diagonal(Vec3f{1, 1, 1} / 16384.0F), bind.origin);
  const Document result = edited(edit::rescale_skinned_meshes(source)).document;
  EXPECT_EQ(result.meshes, character().meshes);
  EXPECT_EQ(result.skins, character().skins);
  EXPECT_THAT(edited(edit::rescale_skinned_meshes(result)).cost.nodes, IsEmpty());
}

TEST(SkinSkeletons, AFileOfClipsGetsASkinAndKeepsThePosesThatItHolds) {
  Document source = character_with_leg();
  source.nodes[body] = {.name = "Finger", .parent = head};
  source.nodes[head].rest.rotation = from_axis_angle(Vec3d{1, 0, 0}, 0.5);
  source.meshes.clear();
  source.skins.clear();
  add_parent(source, {.name = "Armature"});
  source.clips = {walk()};
  const Document skinned = edited(edit::skin_skeletons(source)).document;
  const doc::Skin& skin = skinned.skins.at(0);
  EXPECT_THAT(skin.joints, UnorderedElementsAre(hips, spine, head, body, left_leg));
  EXPECT_THAT(skin.inverse_binds.at(1).origin, IsNear(Vec3d{0, -1.3, 0}, 1e-6));

  // Played on a model whose head rests otherwise, the clip still holds it as its own file does.
  Document model = character_with_leg();
  add_parent(model, {.name = "Armature"});
  model.clips = edited(edit::reduce_keys(skinned, 1e-5)).document.clips;
  EXPECT_THAT(world_of(model, {0, 0.3})[head], IsNear(world_of(source, {0, 0.3})[head], 1e-3));
  EXPECT_THAT(edited(edit::skin_skeletons(character())).cost.nodes, IsEmpty());
}

}  // namespace
}  // namespace rigor::test
