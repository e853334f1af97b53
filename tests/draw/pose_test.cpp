#include "draw/picture.hpp"
#include "rigor/runtime/detail/target_choice.hpp"

namespace rigor::test {
namespace {

TEST(PosePicture, OverlaysTheTwoRulesAndMeasuresTheGap) {
  // The elbow is at (2, 0). The forearm is 1 long under classic and 2 under softimage.
  const Picture picture(draw_pose(stretched_arm({"shoulder", "elbow", "wrist"})));
  picture.expect_tidy();
  const std::vector<std::vector<Vec3d>> classic = picture.marks(2, "dot a");
  const std::vector<std::vector<Vec3d>> softimage = picture.marks(2, "dot b");
  const Vec3d shoulder = classic.at(0)[0];
  const double unit = length(classic.at(1)[0] - shoulder) / 2;
  EXPECT_THAT((classic.at(2)[0] - shoulder) / unit, IsNear(Vec3d{2, 1}, 0.002));
  EXPECT_THAT((softimage.at(2)[0] - shoulder) / unit, IsNear(Vec3d{2, 2}, 0.002));
  EXPECT_THAT(picture.texts(2), testing::IsSupersetOf({"1 apart", "wrist, 1"}));
  EXPECT_EQ(picture.count("//text[contains(., 'The scale of shoulder is 2, 1, 1.')]"), 1);
}

TEST(PosePicture, EnlargesASmallGapAndSaysWhenThereIsNone) {
  const Picture small(draw_pose(stretched_arm({"a", "b", "c"}, 1.0625F)));
  EXPECT_THAT(small.texts(1), testing::IsSupersetOf({"Close up", "0.0625 apart"}));
  const auto gap = [&](std::size_t panel) {
    const std::vector<Vec3d> line = small.marks(panel, "gap").at(0);
    return length(line[1] - line[0]);
  };
  EXPECT_GT(gap(1), 3 * gap(0));

  const Picture none(draw_pose(stretched_arm({"a", "b", "c"}), {.first = ScaleRule::aligned}));
  EXPECT_EQ(none.texts(0).at(0), "The two rules agree in this pose");
}

TEST(PosePicture, CanShowTheAssetsOwnRules) {
  Asset asset = stretched_arm({"shoulder", "elbow", "wrist"}, 3);
  asset.skeleton = asset.skeleton.with_rule(ScaleRule::softimage);
  const Picture picture(draw_pose(asset, {.first = std::nullopt, .second = ScaleRule::classic}));
  EXPECT_THAT(picture.texts(0), testing::IsSupersetOf({"authored", "at 3, 3, 0"}));
  EXPECT_THAT(picture.texts(1), testing::IsSupersetOf({"classic", "at 3, 1, 0"}));
}

TEST(PosePicture, PlaysTheClipAndLooksAlongTheGivenAxis) {
  Asset asset = stretched_arm({"shoulder", "elbow", "wrist"});
  const std::vector tracks{
      Track{0, Part::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 5, 1, 1}}};
  add_clip(asset, {.name = "grow", .start = 0, .end = 1, .tracks = tracks});
  const Picture picture(draw_pose(asset, {.clip = 0, .time = 0.5F, .view = ViewAxis::x}));
  EXPECT_THAT(picture.texts(2), testing::Contains("2 apart"));
  EXPECT_EQ(picture.marks(0, "dot").at(0), picture.marks(0, "dot").at(1));
  EXPECT_THAT(draw_pose(asset, {.clip = 1}).error().message, testing::HasSubstr("no clip 1"));
}

TEST(PosePicture, IsTheSameOnEverySimdTarget) {
  Asset asset = stretched_arm({"shoulder", "elbow", "wrist"});
  const std::vector tracks{Track{
      1, Part::rotation, Interpolation::linear, {0, 1}, {0.1F, 0, 0.3F, 1, 0, 0.2F, 1, 0.7F}}};
  add_clip(asset, {.name = "bend", .start = 0, .end = 1, .tracks = tracks});
  const DrawPoseOptions options{.clip = 0, .time = 0.37F};
  const std::string widest = *draw_pose(asset, options);
  for (const std::string_view target : detail::runnable_targets()) {
    detail::choose_target(target);
    EXPECT_EQ(*draw_pose(asset, options), widest) << target;
  }
  detail::choose_target(detail::runnable_targets().front());
}

TEST(PosePicture, NamesStayText) {
  const Picture picture(
      draw_pose(stretched_arm({"a\x01\xff", std::string(5000, 'W'), "</text><b x='\"&amp;"})));
  picture.expect_tidy();
  EXPECT_EQ(picture.count("//b"), 0);
  EXPECT_THAT(picture.texts(0), testing::IsSupersetOf({"a��", "</text><b x='\"&amp;"}));
}

TEST(PosePicture, DrawsABoundedPartOfALongChain) {
  const Result<std::string> svg = draw_pose(stretched_arm(std::vector<std::string>(5000)));
  const Picture picture(svg);
  EXPECT_EQ(picture.marks(0, "dot").size(), 1000);
  EXPECT_EQ(picture.marks(0, "bone").at(0).size(), 2 * 999);
  EXPECT_THAT(*svg, testing::HasSubstr("Of 5000 nodes"));
}

TEST(PosePicture, TakesZeroAndHugeScalesAndRefusesAnEmptyAsset) {
  for (const float stretch : {0.0F, -1.0F, 1e-30F, 1e30F}) {
    Picture(draw_pose(stretched_arm({"a", "b", "c"}, stretch, 30))).expect_tidy();
  }
  EXPECT_THAT(draw_pose({}).error().message, testing::HasSubstr("no nodes"));
}

}  // namespace
}  // namespace rigor::test
