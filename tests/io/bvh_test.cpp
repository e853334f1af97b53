#include "support/gltf_file.hpp"
#include "support/near.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

/// In the second frame the root moves, and turns by 90° about the first two of `rotations`.
std::string walk_bvh(const std::string& rotations = "Zrotation Xrotation Yrotation") {
  return "HIERARCHY\nROOT rig:Left Hip\n{\n\tOFFSET 1 2 3\n\tCHANNELS 5 Xposition Zposition " +
         rotations +
         "\n\tJOINT knee {\n\t\tOFFSET 0 10 0\n\t\tCHANNELS 1 Xscale\n\t\tEnd Site\n\t\t{ OFFSET "
         "+2 0 0 }\n\t}\n}\n"
         "MOTION\nFrames: 2\nFrame Time: .5\n0 0 0 0 0 1\n5 6 90 90 0 3\n";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(Bvh, OffsetsAreTheRestPoseAndEndSitesAreNodes) {
  const Asset asset = must(load(ScratchFolder().write("walk.bvh", walk_bvh())));
  EXPECT_EQ(asset.skeleton.find("rig:Left Hip"), 0);
  EXPECT_EQ(asset.skeleton.find("knee_end"), 2);
  EXPECT_EQ(world_pose(asset)[2].origin, (Vec3f{3, 12, 3}));
  EXPECT_EQ(asset.clip_info[0].name, "walk");
  EXPECT_EQ(asset.clip_info[0].end, 0.5F);
}

TEST(Bvh, PositionsReplaceTheOffsetAndTheLastRotationListedComesFirst) {
  // The end site is at (6, 10, 0) from the root, which is at (5, 2, 6).
  for (const auto& [order, turned] : {std::pair{"Zrotation Xrotation Yrotation", Vec3f{0, 6, 10}},
                                      {"Xrotation Zrotation Yrotation", Vec3f{-10, 0, 6}},
                                      {"yRotation XROTATION Zrotation", Vec3f{10, 0, -6}}}) {
    EXPECT_THAT(world_pose(must(load_from_memory(walk_bvh(order))), 0.5F)[2].origin,
                IsNear(Vec3f{5, 2, 6} + turned, 1e-6))
        << order;
  }
}

TEST(Bvh, AFrameTimeOfFewDigitsIsTheWholeRateThatItStandsFor) {
  const auto clip_at = [](const std::string& frame_time) {
    std::string text =
        "HIERARCHY\nROOT hip { OFFSET 0 0 0 CHANNELS 1 Xposition }\nMOTION\nFrames: 601\nFrame "
        "Time: " +
        frame_time;
    for (int frame = 0; frame <= 600; ++frame) text += "\n0";
    return must(read_document_from_memory(text)).clips[0];
  };
  EXPECT_EQ(clip_at(".0083333").end, 5);
  EXPECT_EQ(clip_at(".0083333").fps, 120);
  EXPECT_EQ(clip_at("0.03333").end, 20);
  EXPECT_FLOAT_EQ(clip_at("0.0333667").end, 20.02002F) << "29.97 is a rate of its own";
}

TEST(Bvh, ReadsTheSameHoweverItWasSaved) {
  const Document clean = must(read_document_from_memory(walk_bvh()));
  for (const std::string& text :
       {replaced(walk_bvh(), "\n", "\r\n"), replaced(walk_bvh(), "\n", "\r"),
        replaced(walk_bvh(), "\n", " \t\n\n"), "\xEF\xBB\xBF" + walk_bvh(),
        walk_bvh().substr(0, walk_bvh().size() - 1)}) {
    const Document document = must(read_document_from_memory(text));
    EXPECT_EQ(document.nodes, clean.nodes);
    EXPECT_EQ(document.clips, clean.clips);
  }
}

TEST(Bvh, IsInCentimetresUnlessTheCallerSaysOtherwise) {
  const Asset assumed = must(load_from_memory(walk_bvh()));
  EXPECT_EQ(assumed.space.metres_per_unit, 0.01);
  EXPECT_THAT(messages(assumed.diagnostics),
              testing::ElementsAre(HasSubstr("centimetres are assumed")));

  const Document given = must(read_document_from_memory(walk_bvh(), {.metres_per_unit = 2}));
  EXPECT_THAT(given.warnings, testing::IsEmpty());
  EXPECT_EQ(world_pose(must(load_from_memory(must(to_glb(given)).bytes)))[0].origin,
            (Vec3f{2, 4, 6}));
  EXPECT_FALSE(load_from_memory(walk_bvh(), {.metres_per_unit = -1}));
}

TEST(Bvh, WithZUpItStandsAndFacesAsGltfDoes) {
  const std::string text =
      "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 1\nCHANNELS 3 Xposition Yposition Zposition\n}\n"
      "MOTION\nFrames: 2\nFrame Time: 0.041667\n0 0 1\n0 -1 1\n";
  const Document given =
      must(read_document_from_memory(text, {.metres_per_unit = 1, .up = UpAxis::z}));
  EXPECT_FALSE(given.axes_are_assumed || given.unit_is_assumed);
  EXPECT_EQ(frame_rate(given.clips.at(0)), 24);
  EXPECT_THAT(world_pose(must(load_from_memory(must(to_glb(given)).bytes)), 1)[0].origin,
              IsNear(Vec3f{0, 1, 1}, 1e-6));
  const Document assumed = must(read_document_from_memory(text));
  EXPECT_TRUE(assumed.axes_are_assumed && assumed.unit_is_assumed);
}

TEST(Bvh, ARefusalNamesTheLineAndTheCause) {
  for (const auto& [from, to, message] : std::initializer_list<std::array<const char*, 3>>{
           {"Xscale", "Wscale", "line 8: expected a channel"},
           {"OFFSET 1 2 3", "OFFSET 1,5 2 3", "line 4: expected a finite number"},
           {"5 6 90", "nan 6 90", "line 17: expected a finite number"},
           {"\n}\nMOTION", "\nMOTION", "found 'MOTION'"},
           {"Frames: 2", "Frames: 4000000000", "it promises 4000000000 frames, and has 2"},
           {"0 0 0 0 0 1\n", "0 0 0 0 0 1 0\n",
            "line 16: this frame has 7 numbers, and the joints have 6"},
           {"0 0 0 0 0 1\n", "0 0 0 0 0\n1 ", "line 16: this frame has 5 numbers"},
           {"Time: .5", "Time: 0", "Frame Time"}}) {
    EXPECT_THAT(load_from_memory(replaced(walk_bvh(), from, to)).error().message,
                HasSubstr(message));
  }
}

TEST(Bvh, AFileCutAnywhereIsRefusedUnlessItIsAWholeSkeleton) {
  const std::string whole = walk_bvh();
  for (std::size_t length = 0; length < whole.size() - 1; ++length) {
    const bool is_skeleton = length + 1 == whole.find("MOTION") || length == whole.find("MOTION");
    EXPECT_EQ(load_from_memory(whole.substr(0, length)).has_value(), is_skeleton) << length;
  }
}

}  // namespace
}  // namespace rigor::test
