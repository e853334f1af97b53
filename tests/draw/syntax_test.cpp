#include "draw/picture.hpp"

namespace rigor::test {
namespace {

std::string complaint(std::string_view text) { return parse_transform(text).error().message; }

Vec3d image_of_x(std::string_view text) {
  return transform_point(Vec3d{1, 0, 0}, to_affine(typed(text)));
}

TEST(Syntax, StepsApplyFromLeftToRight) {
  EXPECT_THAT(image_of_x("scale 2,1 rotate 90 translate 6,2"), IsNear(Vec3d{6, 4, 0}, 1e-12));
  EXPECT_THAT(image_of_x("rotate 90 scale 2,1 translate 6,2"), IsNear(Vec3d{6, 3, 0}, 1e-12));
  EXPECT_THAT(image_of_x("translate 6,2 rotate 90"), IsNear(Vec3d{-2, 7, 0}, 1e-12));
  EXPECT_THAT(image_of_x("translate 1,1 scale 2,0 rotate 90 translate 1,0 scale 3"),
              IsNear(Vec3d{3, 12, 0}, 1e-12));
  EXPECT_EQ(to_affine(typed("identity")), Affined{});
}

TEST(Syntax, KeepsTheAuthoredPartsAndPutsALateScaleOnTheStartGrid) {
  const DrawnTransform transform = typed("scale 1,-2 rotate 30 translate 6,2 scale 1.6,1");
  EXPECT_EQ(transform.parts.scale, (Vec3d{1, -2, 1}));
  EXPECT_EQ(transform.parts.translation, (Vec3d{6, 2, 0}));
  EXPECT_EQ(transform.afterwards, (Affined{.x = {1.6, 0, 0}}));
}

TEST(Syntax, RotatesAboutAnyAxisOrByEulerAngles) {
  EXPECT_THAT(image_of_x("rotate 90 about y"), IsNear(Vec3d{0, 0, -1}, 1e-12));
  EXPECT_THAT(image_of_x("rotate 120 about 1,1,1"), IsNear(Vec3d{0, 1, 0}, 1e-12));
  EXPECT_THAT(image_of_x("rotate 0,90,90"), IsNear(Vec3d{0, 0, -1}, 1e-12));
}

TEST(Syntax, TakesTextCopiedFromAPictureOrFromJson) {
  EXPECT_THAT(image_of_x("Scale 2, 1;\r\n\tROTATE −90°; translate +1, 0"),
              IsNear(Vec3d{1, -2, 0}, 1e-12));
  const Affined sheared{{1, 0, 0}, {0.5, -1, 0}, {0, 0.25, 2}, {3, 4, 5}};
  EXPECT_THAT(to_affine(typed("matrix [1, 0, 0, 0.5, -1, 0, 0, 0.25, 2, 3, 4, 5]")),
              IsNear(sheared, 1e-12));
  EXPECT_THAT(image_of_x("scale 2 matrix 0,1, -1,0, 5,0"), IsNear(Vec3d{5, 2, 0}, 1e-12));
}

TEST(Syntax, AnErrorPointsAtTheWord) {
  EXPECT_EQ(complaint("scale 1.6,1 rotat 30"),
            "expected scale, rotate, translate, matrix or identity\n"
            "  scale 1.6,1 rotat 30\n"
            "              ^^^^^");
  using testing::EndsWith;
  EXPECT_THAT(complaint("rotate −30° translate 6"), EndsWith("\n              ^^^^^^^^^"));
  EXPECT_THAT(complaint("scale 1,2,3,44"), EndsWith("\n              ^^"));
  EXPECT_THAT(complaint("translate 1,2x"), EndsWith("\n              ^^"));
  EXPECT_THAT(complaint("scale nan"), EndsWith("\n        ^^^"));
  EXPECT_THAT(complaint("scale 1e999"), EndsWith("\n        ^^^^^"));
  EXPECT_THAT(complaint("rotate 9 about w"), EndsWith("\n                 ^"));
  EXPECT_THAT(complaint("rotate 9 about 0,0,0"), testing::StartsWith("an axis cannot be zero"));
  EXPECT_THAT(complaint("scale 1e30 scale 1e30"), EndsWith("\n             ^^^^^"));
}

TEST(Syntax, RefusesEmptyAndEndlessTextAndQuotesNoControlCharacter) {
  EXPECT_THAT(complaint(" "), testing::HasSubstr("identity"));
  EXPECT_THAT(complaint(std::string(5000, '1')), testing::HasSubstr("4096"));
  EXPECT_THAT(complaint("\x1b[2J\xff"), testing::HasSubstr("\n  �[2J�\n"));
}

TEST(Syntax, EveryTruncationIsDrawnOrRefused) {
  const std::string text =
      "scale -1.5,2,1e-3 rotate 30° about 1,2,3 translate 6,2 matrix 1,0,1,1,0,0";
  for (std::size_t size = 0; size <= text.size(); ++size) {
    const Result<DrawnTransform> transform = parse_transform(text.substr(0, size));
    EXPECT_TRUE(transform ? bool(draw_transform(*transform)) : !transform.error().message.empty());
  }
}

}  // namespace
}  // namespace rigor::test
