#include "draw/picture.hpp"

namespace rigor::test {
namespace {

std::size_t occurrences(const std::string& page, std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = page.find(text); at != std::string::npos; at = page.find(text, at + 1))
    ++count;
  return count;
}

ReportEntry checked(const Asset& asset) { return {asset, *check(asset), "rigor bake <it>"}; }

TEST(Guide, IsSmallAndSelfContainedWithASliderInEachSection) {
  const std::string page = draw_guide();
  EXPECT_LT(page.size(), 3'000'000);
  EXPECT_EQ(occurrences(page, "<section"), 11);
  EXPECT_EQ(occurrences(page, "type='range'"), 11);
  for (const char* unwanted :
       {"{{", "http:", "https:", "src=", "url(", "Math.", " nan", "−0,", "e-1"}) {
    EXPECT_EQ(occurrences(page, unwanted), 0) << unwanted;
  }
}

TEST(Report, ListsDifferingFilesWorstFirstThenFailedThenClean) {
  const auto arm = [](const char* path, float stretch) {
    Asset asset = stretched_arm({"shoulder", "elbow", "wrist"}, stretch);
    asset.path = path;
    return checked(asset);
  };
  const std::string page =
      draw_report(std::array{arm("clean.glb", 1), ReportEntry("broken.glb", Error{"is cut short"}),
                             arm("mild.glb", 1.1F), arm("severe.glb", 2)});
  std::size_t last = 0;
  for (const char* text : {"2 files will differ", "severe.glb", "its joint by 1 ", "mild.glb",
                           "its joint by 0.1 ", "broken.glb", "is cut short", "clean.glb"}) {
    last = page.find(text, last);
    ASSERT_NE(last, std::string::npos) << text;
  }
  EXPECT_EQ(occurrences(page, "application/json"), 2);
  EXPECT_EQ(occurrences(page, "To fix it: <code>rigor bake &lt;it&gt;</code>"), 2);
}

TEST(Report, NamesStayTextInMarkupAndInData) {
  Asset asset = stretched_arm({"</script><img>", "<!--<script>", "\xff\"<img>"});
  asset.path = "<img>.glb";
  asset.warnings = {"<img>"};
  std::string page = draw_report(std::array{checked(asset), ReportEntry("<img>", Error{"<img>"})});
  EXPECT_EQ(occurrences(page, "</script>"), 2);
  EXPECT_EQ(occurrences(page, "<!--"), 0);
  EXPECT_EQ(occurrences(page, "\xff"), 0);
  const std::size_t data = page.find("<script type");
  page.erase(data, page.find("</script>") - data);
  EXPECT_EQ(occurrences(page, "<img>"), 0);
}

TEST(Report, StaysBoundedForLargeRigsAndManyFilesAndSaysWhatItLeftOut) {
  Asset asset = stretched_arm(std::vector<std::string>(600));
  const std::array tracks{Track{0, Part::scale, Interpolation::linear, {0, 1}, {2, 1, 1, 5, 1, 1}}};
  asset.clips = {*Clip::build(asset.skeleton, tracks)};
  asset.clip_info = {{"grow", 0, 1}};
  const std::string page = draw_report(std::vector(10'000, checked(asset)));
  EXPECT_LT(page.size(), 8'000'000);
  for (const char* text : {"10000 files will differ", "200 of its 600 nodes",
                           "no room for this rig", " more files."}) {
    EXPECT_GT(occurrences(page, text), 0) << text;
  }
}

}  // namespace
}  // namespace rigor::test
