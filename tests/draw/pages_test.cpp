#include "draw/picture.hpp"

namespace rigor::test {
namespace {

using namespace std::string_literals;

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
  for (const char* text : {"2 files will differ", "severe.glb", "its joint by 100 cm", "mild.glb",
                           "its joint by 10 cm", "broken.glb", "is cut short", "clean.glb"}) {
    last = page.find(text, last);
    ASSERT_NE(last, std::string::npos) << text;
  }
  EXPECT_EQ(occurrences(page, "application/json"), 2);
  EXPECT_EQ(occurrences(page, "To fix it: <code>rigor bake &lt;it&gt;</code>"), 2);
}

TEST(Report, SpeaksOfCentimetresEnginesAndWholeNames) {
  const std::string wrist = "rig:" + std::string(40, 'a') + "_left_" + std::string(40, 'z');
  Asset asset = stretched_arm({"shoulder", "elbow", wrist});
  asset.space.metres_per_unit = 0.0254;
  const std::string page = draw_report(std::array{checked(asset)});
  for (const std::string& text : {"its joint by 2.54 cm"s, "<dd>Unreal"s, "<bdi>" + wrist + "<"}) {
    EXPECT_GT(occurrences(page, text), 0) << text;
  }
  for (const char* unwanted : {"http:", "https:", "src=", "url(", "fetch(", "\nimport "}) {
    EXPECT_EQ(occurrences(page, unwanted), 0) << unwanted;
  }
}

TEST(Report, ShortensPathsMarksPartialChecksAndKeepsEveryWarning) {
  std::vector<ReportEntry> entries;
  for (const char* path : {"art/hero/rig.glb", "art/troll/rig.glb", "art/props/door.glb"}) {
    Asset asset = stretched_arm({"shoulder", "elbow", "wrist"}, 1);
    asset.path = path;
    CheckReport report = *check(asset);
    if (entries.empty()) report.unchecked = {"a constraint is left out"};
    for (int i = 0; i < 50; ++i)
      asset.diagnostics.push_back({.cause = "mended " + std::to_string(i)});
    entries.emplace_back(asset, report);
  }
  const std::string page = draw_report(entries);
  EXPECT_THAT(page, testing::ContainsRegex(">hero.rig.glb</a>"));
  EXPECT_EQ(occurrences(page, ">door.glb</a>"), 1);
  EXPECT_EQ(occurrences(page, "<span class='partial-mark'>"), 2);  // In the list, and on the file.
  EXPECT_EQ(occurrences(page, "<li>a constraint is left out"), 1);
  EXPECT_EQ(occurrences(page, ": mended "), 150);
}

TEST(Report, NamesStayTextInMarkupAndInData) {
  Asset asset = stretched_arm({"</script><img>", "<!--<script>", "\xff\"<img>"});
  asset.path = "<img>.glb";
  asset.diagnostics = {{.cause = "<img>"}};
  std::string page = draw_report(std::array{checked(asset), ReportEntry("<img>", Error{"<img>"})});
  EXPECT_EQ(occurrences(page, "</script>"), 2);
  EXPECT_EQ(occurrences(page, "<!--"), 0);
  EXPECT_EQ(occurrences(page, "\xff"), 0);
  const std::size_t data = page.find("<script type");
  page.erase(data, page.find("</script>") - data);
  EXPECT_EQ(occurrences(page, "<img>"), 0);
}

TEST(Report, OpensFilesThatMatchAtTheStartOfTheirClip) {
  Asset asset = stretched_arm({"shoulder", "elbow", "wrist"});
  const std::vector tracks{
      Track{0, Part::scale, Interpolation::linear, {7, 8}, {2, 1, 1, 5, 1, 1}}};
  add_clip(asset, {.name = "grow", .start = 7, .end = 8, .tracks = tracks});
  const std::string page =
      draw_report(std::array{ReportEntry(asset, asset, *compare(asset, asset))});
  EXPECT_EQ(occurrences(page, R"("time":7.0)"), 1);
}

TEST(Report, StaysBoundedForLargeRigsAndManyFilesAndSaysWhatItLeftOut) {
  Asset asset = stretched_arm(std::vector<std::string>(600));
  const std::vector tracks{
      Track{0, Part::scale, Interpolation::linear, {0, 1}, {2, 1, 1, 5, 1, 1}}};
  add_clip(asset, {.name = "grow", .start = 0, .end = 1, .tracks = tracks});
  const std::string page = draw_report(std::vector(10'000, checked(asset)));
  EXPECT_LT(page.size(), 8'000'000);
  for (const char* text : {"10000 files will differ", "200 of its 600 nodes",
                           "no room for this rig", " more files."}) {
    EXPECT_GT(occurrences(page, text), 0) << text;
  }
}

}  // namespace
}  // namespace rigor::test
