#include "rigor/report.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Hips and a head, with a clip in which the hips rise by 10 cm.
Document rising(const std::string& head = "head") {
  return {
      .nodes = {{.name = "hips"}, {.name = head, .parent = 0, .rest = {.translation = {0, 1, 0}}}},
      .clips = {
          {.name = "rise",
           .end = 1,
           .tracks = {
               {0, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 0.1F, 0}}}}}};
}

TEST(ReportText, FiveHundredClipsTakeAScreenAndOneWarning) {
  Document clip = rising();
  clip.warnings = {{WarningKind::constraint, Severity::loss, "hips", "it is not evaluated"}};
  std::vector<ExportSource> clips;
  clips.reserve(500);
  for (int i = 0; i < 500; ++i) clips.push_back({clip, "clips/take" + std::to_string(i) + ".fbx"});
  const Report report = report_of(
      "hero.glb", *export_glb(*assemble({rising()}, clips), {.engines = {Engine::three}}));
  EXPECT_EQ(report.verdict, Verdict::failed);
  EXPECT_LT(report.lines.size(), 25);
  EXPECT_THAT(report.lines[0], HasSubstr("LOST"));
  EXPECT_THAT(report.lines[1], HasSubstr("--accept constraint"));
  EXPECT_THAT(
      report.warnings,
      ElementsAre(
          "LOST (constraint): take0.fbx: hips: it is not evaluated (and 499 more like it)"));
  EXPECT_EQ(nlohmann::json::parse(report.json)["clips"].size(), 501);
}

TEST(ReportText, ANameCannotControlATerminalOrBreakTheJson) {
  const Report report = report_of(*to_asset(rising("\x1b[2J\xff\"")));
  EXPECT_THAT(report.lines, Contains(HasSubstr("\\u001b[2J\xEF\xBF\xBD\"")));
  EXPECT_EQ(nlohmann::json::parse(report.json)["nodes"][1]["name"], "\x1b[2J\xEF\xBF\xBD\"");
}

TEST(ReportText, SeveralFilesOpenWithTheirCountAndHaveTheWorstVerdict) {
  const Asset asset = *to_asset(rising());
  const Report all = combine(
      std::array{report_of(asset, *check(asset)), report_of("a.glb", Error{"a.glb: is empty"})});
  EXPECT_EQ(all.verdict, Verdict::refused);
  EXPECT_EQ(all.lines[0], "2 files: 1 fine, 0 wrong, 1 refused");
  EXPECT_EQ(nlohmann::json::parse(all.json)["files"][1]["error"], "a.glb: is empty");
}

}  // namespace
}  // namespace rigor::test
