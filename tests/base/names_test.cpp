#include "rigor/base/detail/names.hpp"

#include <gmock/gmock.h>

namespace rigor::detail {
namespace {

using testing::ElementsAre;

auto partners(const std::vector<Named>& from, const std::vector<Named>& to) {
  return match_names(from, to);
}

TEST(MatchNames, EqualNamesWinOverLooserOnes) {
  EXPECT_THAT(partners({{"a:hand"}, {"hand"}, {"Hand"}}, {{"Hand"}, {"b:hand"}, {"hand"}}),
              ElementsAre(1, 2, 0));
}

TEST(MatchNames, SeesThroughWhatExportersDoToNames) {
  const std::vector<Named> rig{{"mixamorig:Hips"}, {"mixamorig:Spine"}, {"mixamorig:Head"}};
  EXPECT_THAT(partners(rig, {{"mixamorig1:Head"}, {"mixamorig1:Hips"}}),
              ElementsAre(1, std::nullopt, 0));
  EXPECT_THAT(partners(rig, {{"mixamorig_Spine"}, {"mixamorigHips"}}),
              ElementsAre(1, 0, std::nullopt));
  EXPECT_THAT(partners(rig, {{"Bip01 Head"}, {"Bip01 Spine"}, {"Bip01 Hips"}}),
              ElementsAre(2, 1, 0));
  EXPECT_THAT(partners({{"arm.L"}, {"arm.R"}}, {{"armR"}, {"armL"}}), ElementsAre(1, 0));
}

TEST(MatchNames, NeverTakesOneSideForTheOther) {
  EXPECT_THAT(partners({{"LeftArm"}, {"LeftHand"}}, {{"RightArm"}, {"RightHand"}}),
              testing::Each(std::nullopt));
}

TEST(MatchNames, TellsEqualNamesApartByTheirAncestors) {
  EXPECT_THAT(partners({{"front"}, {"wheel", 0}, {"back"}, {"wheel", 2}},
                       {{"back"}, {"added", 0}, {"wheel", 1}, {"wheel", 4}, {"front"}}),
              ElementsAre(4, 3, 0, 2));
}

TEST(MatchNames, TellsNamelessNodesApartByTheirPlacesAndDescendants) {
  EXPECT_THAT(partners({{}, {"", 0}, {}}, {{}, {"", 2}, {}}), ElementsAre(2, 1, 0));
  EXPECT_THAT(partners({{"", -1, {1, 0, 0}}, {"", -1, {2, 0, 0}}},
                       {{"", -1, {2, 0, 0}}, {"", -1, {1, 0, 0}}}),
              ElementsAre(1, 0));
}

TEST(FitsPattern, TakesStarsAndWholeCharacters) {
  EXPECT_TRUE(fits_pattern("upper_arm.L", "*arm*"));
  EXPECT_TRUE(fits_pattern("aab", "*ab"));
  EXPECT_TRUE(fits_pattern("手.L", "?.L"));
  EXPECT_TRUE(fits_pattern("", "**"));
  EXPECT_FALSE(fits_pattern("upper_arm.L", "arm*"));
  EXPECT_FALSE(fits_pattern("arm", "arm?"));
  EXPECT_TRUE(fits_pattern("rig:ctrl", "ctrl"));
  EXPECT_FALSE(fits_pattern("ctrl", "rig:ctrl"));
}

}  // namespace
}  // namespace rigor::detail
