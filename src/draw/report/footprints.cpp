#include "report/footprints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "report/entry.hpp"
#include "svg/figure.hpp"
#include "svg/text.hpp"

namespace rigor::draw {
namespace {

constexpr std::size_t most_pictured_clips = 12;
constexpr std::size_t most_footprints = 400;
constexpr std::array<const char*, 4> foot_tones{"a", "b", "y", "turn"};

/// The ground that passes under a walk on the spot is drawn as if it stood still.
Polyline path_of(const edit::RootMotion* travel, const Vec3d& ground_velocity, double seconds) {
  constexpr int steps = 96;
  Polyline path;
  const bool travels = travel != nullptr && travel->translation.times.size() > 1;
  for (int i = 0; i <= steps && (travels || ground_velocity != Vec3d{}); ++i) {
    const double time = seconds * i / steps;
    path.push_back((travels ? travel->at(time).translation : Vec3d{}) - ground_velocity * time);
  }
  return path;
}

Polyline circle_on_ground(const Vec3d& centre, double radius) {
  constexpr int sides = 16;
  Polyline line;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    line.push_back(centre + Vec3d{std::cos(angle), 0, std::sin(angle)} * radius);
  }
  return line;
}

/// Empty for a clip that stays where it is.
std::optional<Panel> footprints_panel(const Converted& output, std::size_t index) {
  const AssemblyReport& report = output.assembly;
  const edit::ClipContacts& found = report.contacts.clips[index];
  const doc::Clip& clip = output.document.clips[index];
  const std::vector<edit::RootMotion>& travels =
      output.stored_travel.empty() ? report.root_motion.clips : output.stored_travel;
  const edit::RootMotion* travel = index < travels.size() ? &travels[index] : nullptr;
  const Polyline path = path_of(travel, found.ground_velocity, clip.end);
  if (path.empty() && found.contacts.size() <= report.contacts.feet.size()) return {};

  const detail::Wording wording = page_wording(*output.result);
  Panel panel{.title = shorten(legible(clip.name), 32)};
  Rows& rows = panel.numbers.emplace_back();
  if (!path.empty()) {
    panel.sketch.add(Mark::stick, "", path);
    rows.push_back({"root", wording.length(length(path.back() - path.front())) +
                                (found.ground_velocity == Vec3d{} ? "" : ", on the spot")});
  }
  for (std::size_t k = 0; k < report.contacts.feet.size(); ++k) {
    const std::uint32_t foot = report.contacts.feet[k];
    const std::string tone = foot_tones[k % foot_tones.size()];
    double slide = 0;
    std::size_t count = 0;
    for (const edit::Contact& contact : found.contacts) {
      if (contact.foot != foot) continue;
      slide = std::max(slide, contact.slide);
      if (++count > most_footprints) continue;
      const Vec3d place =
          contact.place - found.ground_velocity * ((contact.start + contact.end) / 2.0);
      panel.sketch.add(Mark::wedge, tone, circle_on_ground(place, 0.03 * output.size));
      panel.sketch.labels.push_back({number(contact.start, 2) + " s", tone, place,
                                     path.empty() ? Vec3d{} : path[path.size() / 2], true});
    }
    if (count > 0 && foot < output.source->nodes.size()) {
      rows.push_back({shorten(legible(output.source->nodes[foot].name), 20),
                      "slides " + wording.length(slide), tone});
    }
  }
  return panel;
}

}  // namespace

std::string footprints_html(const Converted& output) {
  // From above, with +Z, which a character faces, to the right.
  const Mat3d from_above{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  const std::size_t clips =
      std::min(output.assembly.contacts.clips.size(), output.document.clips.size());
  std::string html;
  std::size_t pictured = 0;
  for (std::size_t i = 0; i < clips && pictured < most_pictured_clips; ++i) {
    std::optional<Panel> panel = footprints_panel(output, i);
    if (!panel) continue;
    ++pictured;
    Figure figure{.description = "The root's path and the footprints of " + panel->title,
                  .view = from_above,
                  .panel_width = 300};
    // Numbers beside a lone panel would make it too wide for a phone.
    for (const Row& row : panel->numbers[0])
      figure.footnote += fmt::format("{}: {}. ", row.key, row.value);
    panel->numbers.clear();
    figure.panels.push_back(*std::move(panel));
    html += to_svg(figure);
  }
  if (html.empty()) return {};
  return "<h3>Paths and footprints</h3>\n<p>From above, with the time at which each foot comes "
         "down.</p>\n<div class='footprints'>\n" +
         html + "</div>\n";
}

}  // namespace rigor::draw
