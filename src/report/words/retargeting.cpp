#include "rigor/report/detail/retargeting.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rigor::detail {
namespace {

using edit::RetargetAspect;

std::string_view way_of(edit::FoundBy found_by) {
  constexpr std::array ways{"by their names", "from its VRM humanoid map",
                            "by the skeleton's shape", "from your map"};
  return ways[static_cast<std::size_t>(found_by)];
}

}  // namespace

std::string how_retargeted(const edit::MergeCost& cost) {
  const edit::JointMap& map = cost.map;
  const std::string found =
      map.model_found_by == map.source_found_by && map.model_found_by != edit::FoundBy::vrm
          ? std::string(way_of(map.model_found_by))
          : fmt::format("in the model {}, and in the clips {}", way_of(map.model_found_by),
                        way_of(map.source_found_by));
  return fmt::format(
      "{}; {} found {}",
      cost.kinship == edit::Kinship::other_humanoid ? "another humanoid" : "other proportions",
      counted(map.joints.size(), "joint"), found);
}

std::string_view title_of(RetargetAspect aspect) {
  constexpr std::array titles{"bone lengths",         "arms",       "legs",
                              "hips, chest and head", "foot slide", "foot height"};
  return titles[static_cast<std::size_t>(aspect)];
}

std::string amount_of(RetargetAspect aspect, double value) {
  if (aspect == RetargetAspect::bone_length) return fmt::format("{:.2f}%", 100 * value);
  if (aspect < RetargetAspect::foot_slide) return fmt::format("{:.1f}°", value);
  return fmt::format("{:.1f} mm", 1000 * value);
}

std::string worst_of(const Wording& wording, const edit::RetargetMeasure& measure) {
  constexpr std::array<std::array<std::string_view, 2>, 6> phrases{
      {{"has a bone that is", "off its length"},
       {"points", "away from the source's"},
       {"points", "away from the source's"},
       {"is turned", "from the source's"},
       {"slides", "more than the source's while it is planted"},
       {"is planted", "higher or lower than the source's"}}};
  const auto [verb, rest] = phrases[static_cast<std::size_t>(measure.aspect)];
  return fmt::format("{} {} {} {}, at {:.3f} s of {}", wording.node(measure.joint), verb,
                     amount_of(measure.aspect, measure.value), rest, measure.time,
                     wording.clip(measure.clip));
}

std::string retargeting_advice(const Wording& wording, const Converted& output) {
  std::vector<edit::RetargetMeasure> past;
  for (const MergedFile& file : output.assembly.merged) {
    std::ranges::copy_if(file.measures, std::back_inserter(past),
                         [](const edit::RetargetMeasure& measure) { return !measure.holds(); });
  }
  std::ranges::stable_sort(past, std::greater(),
                           [](const edit::RetargetMeasure& m) { return m.value / m.limit; });
  constexpr std::size_t most = 3;
  std::string text;
  for (const edit::RetargetMeasure& measure : std::span(past).first(std::min(past.size(), most)))
    text += fmt::format("Retargeted, {}; the limit is {}. ", worst_of(wording, measure),
                        amount_of(measure.aspect, measure.limit));
  if (past.size() > most) text += fmt::format("--json lists {} more. ", past.size() - most);
  const bool is_of_legs = std::ranges::all_of(past, [](const edit::RetargetMeasure& measure) {
    return measure.aspect == RetargetAspect::leg_direction ||
           measure.aspect >= RetargetAspect::foot_slide;
  });
  text += is_of_legs
              ? "The model's legs cannot both follow the source's there and keep to the "
                "ground: its hips, legs or feet are built otherwise, or the source stretches. "
              : "See whether the joints are paired rightly: --write-map writes the map, and "
                "--map reads it. ";
  return text + "--html shows it. If it will do, --accept motion lets it pass.";
}

}  // namespace rigor::detail
