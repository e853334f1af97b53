#include "draw/picture.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

/// What a ruler can tell at a tenth of a pixel.
constexpr double by_ruler = 0.01;

Affined plane(Vec3d x, Vec3d y, Vec3d origin) { return {.x = x, .y = y, .origin = origin}; }

TEST(TransformPicture, PutsTheEndGridWhereTheMatrixSays) {
  const Picture picture(draw_transform(typed("scale 1.6,1 rotate 30 translate 6,2")));
  EXPECT_THAT(picture.end_space(0),
              IsNear(plane({1.38564, 0.8}, {-0.5, 0.86603}, {6, 2}), by_ruler));
  const std::vector<Vec3d> stick = picture.marks(0, "stick").at(0);
  EXPECT_EQ(stick.at(0), picture.marks(0, "dot start").at(0).at(0));
  EXPECT_EQ(stick.at(1), picture.marks(0, "dot end").at(0).at(0));
  EXPECT_THAT(picture.texts(0),
              IsSupersetOf({"1.6, 1", "30°", "6, 2", "1.39, 0.8", "−0.5, 0.866"}));
  EXPECT_TRUE(picture.marks(0, "axis z").empty());
}

TEST(TransformPicture, ALateScaleStretchesTheStartGridAndShearsTheEnd) {
  const Picture picture(draw_transform(typed("rotate 45 translate 5,0 scale 2,1")));
  EXPECT_THAT(picture.end_space(0),
              IsNear(plane({1.41421, 0.70711}, {-1.41421, 0.70711}, {10, 0}), by_ruler));
  const std::vector<std::vector<Vec3d>> start = picture.marks(0, "axis start");
  EXPECT_NEAR(length(start[0][1] - start[0][0]) / length(start[1][1] - start[1][0]), 2, by_ruler);
  EXPECT_THAT(picture.texts(0), Contains("sheared to 126.9°"));

  // The marked angle is warped too: it ends on the x axis, which is at 26.57°.
  const std::vector<Vec3d> sector = picture.marks(0, "wedge").at(0);
  EXPECT_THAT(normalize(sector.back() - sector.front()), IsNear(Vec3d{0.89443, 0.44721}, by_ruler));
}

TEST(TransformPicture, AMirrorReversesTheLetter) {
  const auto winding = [](const char* text) {
    const std::vector<Vec3d> f = Picture(draw_transform(typed(text))).marks(0, "letter").at(0);
    return cross(f[1] - f[0], f[2] - f[1]).z;
  };
  EXPECT_LT(winding("rotate 180"), 0);
  EXPECT_GT(winding("scale -1,1"), 0);
}

TEST(TransformPicture, BecomesA3DViewWhenItLeavesThePlane) {
  for (const char* text : {"translate 1,2,3", "rotate 30 about x", "scale 1,1,2", "scale -1"}) {
    EXPECT_EQ(Picture(draw_transform(typed(text))).marks(0, "axis end z").size(), 1) << text;
  }
  // A turn of 90° about y lays the end's z axis along the start's x axis, in any view.
  const Picture picture(draw_transform(typed("rotate 90 about y translate 5,0,0")));
  const std::vector<Vec3d> z = picture.marks(0, "axis end z").at(0);
  const std::vector<Vec3d> x = picture.marks(0, "axis start x").at(0);
  EXPECT_THAT(z[1] - z[0], IsNear(x[1] - x[0], by_ruler));
}

TEST(TransformPicture, PicksARoundGridForAFarOriginAndSaysSo) {
  const Picture picture(draw_transform(typed("translate 3000,1000")));
  EXPECT_THAT(picture.texts(0), Contains(testing::HasSubstr("is 500 wide")));
  EXPECT_THAT(picture.end_space(0, 1000).origin, IsNear(Vec3d{3000, 1000}, by_ruler));
}

TEST(ProductPicture, ShowsEachRulesOwnResult) {
  const Picture picture(
      draw_product(typed("rotate 30 translate 4,0"), typed("scale 2,-1 translate 6,0")));
  ASSERT_EQ(picture.panels(), 6);
  const std::array wanted{plane({1.73205, -0.5}, {-1, -0.86603}, {14, 0}),
                          plane({1.73205, 1}, {0.5, -0.86603}, {14, 0}),
                          plane({1.73205, -1}, {-0.5, -0.86603}, {14, 0}),
                          plane({0.86603, 0.5}, {-0.5, 0.86603}, {14, 0})};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(picture.texts(2 + i).at(0), to_string(scale_rules[i]));
    EXPECT_THAT(picture.end_space(2 + i), IsNear(wanted[i], by_ruler));
  }
}

TEST(ProductPicture, UnderOneRuleTranslatesThenRotatesThenScales) {
  const Picture picture(draw_product(typed("scale 1.5,1 rotate 90 translate 4,0"),
                                     typed("scale 2,1 translate 6,0"), ScaleRule::softimage));
  EXPECT_THAT(picture.end_space(2), IsNear(plane({2, 0}, {0, 1}, {14, 0}), by_ruler));
  EXPECT_THAT(picture.end_space(3), IsNear(plane({0, 2}, {-1, 0}, {14, 0}), by_ruler));
  EXPECT_THAT(picture.end_space(4), IsNear(plane({0, 3}, {-1, 0}, {14, 0}), by_ruler));
  EXPECT_THAT(picture.end_space(5), IsNear(plane({0, 3}, {-1, 0}, {14, 0}), by_ruler));
}

TEST(WayBackPicture, OnlySolvingFindsASoftimageParent) {
  // The child ends at (8, 0) with its x axis (0, 2). The inverse matrix steps back by (4, 0).
  const Picture flat(draw_way_back(typed("rotate 90 translate 4,0"), typed("scale 2,1")));
  ASSERT_EQ(flat.panels(), 2);
  EXPECT_EQ(flat.texts(0).back(), "0");
  EXPECT_EQ(flat.marks(0, "dot end"), flat.marks(0, "ring"));
  EXPECT_EQ(flat.texts(1).back(), "4");

  // x, then y, is the Euler triple (90, 90, 0), but y, then x, is not.
  const auto euler_miss = [](const char* child, const char* parent) {
    return Picture(draw_way_back(typed(child), typed(parent))).texts(3).back();
  };
  EXPECT_EQ(euler_miss("rotate 20 about x translate 0,4,0", "rotate 50 about x"), "0");
  EXPECT_NE(euler_miss("rotate 60 about y translate 0,4,0", "rotate 50 about x"), "0");
}

TEST(TablePicture, HasTwentyFiveProductsOfWhichSixShear) {
  const Picture table(draw_table());
  table.expect_tidy();
  ASSERT_EQ(table.panels(), 25);
  EXPECT_EQ(table.count("//g[@class='header']"), 10);
  EXPECT_EQ(table.count("//text[.='sheared']"), 6);
  // A translation by (2, 0.5) and a turn by 45°, in both orders. The grid's cell is 0.65.
  EXPECT_THAT(table.end_space(1, 1.3).origin, IsNear(Vec3d{2, 0.5}, by_ruler));
  EXPECT_THAT(table.end_space(5, 1.3).origin, IsNear(Vec3d{1.06066, 1.76777}, by_ruler));
}

TEST(InversePicture, ShowsTheInverseAndTheWayHome) {
  const std::array transforms{typed("scale 2 rotate 90 translate 6,2"),
                              typed("scale 2,1 rotate 90 translate 6,2"),
                              typed("rotate 45 scale 2,1 translate 8,0")};
  const Picture picture(draw_inverse(transforms));
  EXPECT_THAT(picture.end_space(1), IsNear(plane({0, -0.5}, {0.5, 0}, {-1, 3}), by_ruler));
  EXPECT_THAT(picture.end_space(3), IsNear(plane({0, -1}, {0.5, 0}, {-1, 6}), by_ruler));
  EXPECT_THAT(
      picture.end_space(5),
      IsNear(plane({0.35355, -0.35355}, {0.70711, 0.70711}, {-2.82843, 2.82843}), by_ruler));
  EXPECT_THAT(picture.texts(2), IsSupersetOf({"Non-uniform scale", "−1 x", "6 y"}));
  EXPECT_EQ(picture.marks(2, "home y").at(0).back(), picture.marks(2, "dot start").at(0).at(0));
}

TEST(InterpolationPicture, EachPathHasItsOwnMidpoint) {
  const Picture picture(
      draw_interpolation(typed("identity"), typed("scale 4 rotate 90 translate 10,0")));
  const auto midpoint = [&](std::size_t panel) {
    const std::vector<Vec3d> trail = picture.marks(panel, "trail").at(0);
    return (picture.marks(panel, "dot end").at(0).at(0) - trail.front()) *
           (10 / length(trail.back() - trail.front()));
  };
  for (const std::size_t straight : {0U, 1U, 2U})
    EXPECT_THAT(midpoint(straight), IsNear(Vec3d{5, 0}, by_ruler));
  EXPECT_THAT(midpoint(3), IsNear(Vec3d{5, -2.07107}, by_ruler));  // A quarter circle about (5, 5).
  EXPECT_THAT(picture.texts(0), Contains("2.06, 2.06"));           // The length of (0.5, 2).
  EXPECT_THAT(picture.texts(1), Contains("2.5, 2.5"));
  EXPECT_THAT(picture.texts(2), Contains("2, 2"));
}

TEST(Pictures, StayFiniteAndInViewForZeroAndHugeScales) {
  const DrawnTransform ordinary = typed("scale 2,1 rotate 30 translate 4,1");
  for (const char* text :
       {"identity", "scale 0", "scale 0,1 rotate 30 translate 3,1", "scale 1e30 rotate 359",
        "scale 1e-30,1e30 translate 1e-20,0", "rotate 20 translate 1e40,1 scale 1e-300",
        "translate 1e-300,0", "rotate 30 translate 1,1 scale 0,0",
        "scale -1e9,1,0 rotate 10,20,30 translate 0,0,1e12", "matrix 1,1,2,2,0,0"}) {
    SCOPED_TRACE(text);
    const DrawnTransform awkward = typed(text);
    Picture(draw_transform(awkward)).expect_tidy();
    Picture(draw_product(awkward, ordinary)).expect_tidy();
    Picture(draw_product(awkward, awkward, ScaleRule::aligned)).expect_tidy();
    for (const Result<std::string>& svg :
         {draw_inverse(std::array{awkward}), draw_way_back(awkward, ordinary),
          draw_way_back(ordinary, awkward), draw_interpolation(ordinary, awkward)}) {
      if (svg) Picture(svg).expect_tidy();
    }
  }
}

TEST(Pictures, RefuseWhatCannotBeDrawnAndSayWhy) {
  using testing::HasSubstr;
  const DrawnTransform sheared = typed("rotate 45 scale 2,1");
  EXPECT_THAT(draw_transform({{.translation = {NAN, 0, 0}}}).error().message,
              HasSubstr("not finite"));
  EXPECT_THAT(draw_transform({{.rotation = {NAN, 0, 0, 1}}}).error().message,
              HasSubstr("not finite"));
  EXPECT_THAT(draw_product({}, {{.scale = {1e60, 1, 1}}}).error().message, HasSubstr("1e50"));
  EXPECT_THAT(draw_inverse(std::array{typed("scale 0,1")}).error().message,
              HasSubstr("no inverse"));
  EXPECT_THAT(draw_inverse({}).error().message, HasSubstr("1 to 16"));
  EXPECT_THAT(draw_interpolation({}, sheared).error().message,
              HasSubstr("second transform shears"));
  EXPECT_THAT(draw_way_back(sheared, {}).error().message, HasSubstr("shear"));
}

TEST(Pictures, DoNotDependOnTheLastBitsOfTheirInput) {
  const DrawnTransform child = typed("scale 1.25,0.75 rotate 45 translate 4,0");
  const DrawnTransform parent = typed("scale 1.5,-1 rotate 90 translate 5,2.5");
  for (const double nudge : {1 - 1e-15, 1 + 1e-15}) {
    DrawnTransform nudged = child;
    nudged.parts = {child.parts.rotation + Quatd{0, 0, nudge - 1, 0},
                    child.parts.translation * nudge, child.parts.scale * nudge};
    EXPECT_EQ(*draw_product(nudged, parent), *draw_product(child, parent));
  }
}

}  // namespace
}  // namespace rigor::test
