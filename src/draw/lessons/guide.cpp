/// The guide's page: every frame of every lesson is drawn here, and the script only swaps them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "lessons/lessons.hpp"
#include "lessons/panels.hpp"
#include "page.hpp"
#include "rigor/draw/pages.hpp"
#include "svg/json.hpp"
#include "svg/text.hpp"
#include "web.hpp"

namespace rigor {
namespace draw {
namespace {

/// The pixels that a lesson's pictures are drawn for.
struct CardSize {
  double width;
  double height;

  /// The narrowest that the page may show one, which keeps its labels at 12 px or more.
  [[nodiscard]] double least_width() const { return std::ceil(width * 12.1 / 13); }
};

/// Pictures that stand four in a row, or beside the table, have less room.
CardSize card_size(const Lesson& lesson, const Frame& frame) {
  return frame.panels.size() > 2 || lesson.id == "table" ? CardSize{260, 190} : CardSize{400, 250};
}

std::string inline_svg(const Sketch& sketch, const Viewport& viewport, std::string_view name) {
  return fmt::format("<svg viewBox='0 0 {} {}' role='img' aria-label=\"{}\">\n{}</svg>\n",
                     viewport.width, viewport.height, escape(name), render(sketch, viewport));
}

std::string card(const Panel& panel, const Viewport& viewport) {
  std::string html = "<figure>\n";
  if (!panel.title.empty()) {
    html += fmt::format("<figcaption><b>{}</b> <span class='quiet'>{}</span></figcaption>\n",
                        escape(panel.title), escape(panel.note));
  }
  html += inline_svg(panel.sketch, viewport, panel.title.empty() ? "A transform" : panel.title);
  html += "<div class='numbers'>";
  for (const Rows& rows : panel.numbers) {
    html += "<dl>\n";
    for (const Row& row : rows) {
      html += fmt::format("<dt class='{}'>{}<dd>{}\n", row.tone.empty() ? "quiet" : row.tone,
                          escape(row.key), escape(row.value));
    }
    html += "</dl>";
  }
  return html + "</div></figure>\n";
}

/// One viewport for each panel, with room for all its frames, so that nothing jumps.
std::vector<Viewport> steady_viewports(std::span<const Frame> frames, const Mat3d& view,
                                       const CardSize& size) {
  std::vector<Box> contents(frames[0].panels.size());
  for (const Frame& frame : frames) {
    const std::vector<Box> own = panel_contents(frame.panels, view);
    for (std::size_t i = 0; i < own.size(); ++i) contents[i].include(own[i]);
  }
  const double scale = scale_to_fit(contents, size.width, size.height);
  double height = 0;
  for (const Box& box : contents) height = std::max(height, box.height() * scale);
  height = std::ceil(round_pixels(height + 2 * sketch_margin));

  std::vector<Viewport> viewports;
  viewports.reserve(contents.size());
  for (const Box& box : contents)
    viewports.push_back({view, box.centre(), scale, size.width, height});
  return viewports;
}

/// Frames have most of their lines in common, so each line is stored once.
std::string pack_frames(std::span<const std::string> frames,
                        std::span<const std::string> readings) {
  std::vector<std::string> lines;
  std::unordered_map<std::string_view, std::size_t> known;
  std::vector<std::string> packed;
  for (std::string_view rest : frames) {
    std::vector<std::size_t> indices;
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(line.size() + 1);
      const auto [entry, is_new] = known.try_emplace(line, lines.size());
      if (is_new) lines.emplace_back(line);
      indices.push_back(entry->second);
    }
    packed.push_back(fmt::format("[{}]", fmt::join(indices, ",")));
  }
  return fmt::format(R"({{"lines":{},"frames":[{}],"readings":{}}})", json_strings(lines),
                     fmt::join(packed, ","), json_strings(readings));
}

std::string lesson_html(const Lesson& lesson) {
  std::vector<Frame> frames;
  for (int i = 0; i <= lesson.last; ++i) frames.push_back(lesson.frame(lesson.stage, i));
  const CardSize size = card_size(lesson, frames[0]);
  const std::vector<Viewport> viewports = steady_viewports(frames, lesson.stage.view(), size);

  std::vector<std::string> pictures;
  std::vector<std::string> readings;
  for (const Frame& frame : frames) {
    std::string& html = pictures.emplace_back();
    for (std::size_t i = 0; i < viewports.size(); ++i) html += card(frame.panels[i], viewports[i]);
    readings.push_back(frame.reading);
  }
  const auto start = static_cast<std::size_t>(lesson.start);
  return fmt::format(
      "<div class='lesson' style='--card: {7}px'>\n<div class='cards'>\n{0}</div>\n<div "
      "class='slider'>"
      "<label for='{1}-slider'>{2}</label><output for='{1}-slider'>{3}</output>"
      "<input id='{1}-slider' type='range' min='0' max='{4}' value='{5}'></div>\n{6}</div>\n",
      pictures[start], lesson.id, escape(lesson.slider), escape(readings[start]), lesson.last,
      start, data_element(pack_frames(pictures, readings)), size.least_width());
}

/// Each cell is a button that moves the table's slider to itself.
std::string table_html() {
  const std::array<TableOperand, 5> operands = table_operands();
  const double scale = table_scale(150, 136);
  std::string html = "<table class='products'>\n<tr><td class='quiet'>child →<br>parent ↓";
  for (const TableOperand& child : operands)
    html += "<th scope='col'><span>" + child.name + "</span>";
  int frame = 0;
  for (const TableOperand& parent : operands) {
    html += "\n<tr><th scope='row'>" + parent.name;
    for (const TableOperand& child : operands) {
      const Sketch cell = table_cell(child.parts, parent.parts);
      const Viewport viewport{{}, bounds(cell, {}).centre(), scale, 160, 144};
      html += fmt::format("<td><button data-frame='{}' tabindex='-1'>{}</button>", frame++,
                          inline_svg(cell, viewport, child.name + ", then " + parent.name));
    }
  }
  return html + "</table>\n";
}

}  // namespace
}  // namespace draw

std::string draw_guide() {
  using namespace draw;
  std::string body(guide_html);
  const auto fill = [&](const std::string& id, const std::string& html) {
    const std::string slot = "{{" + id + "}}";
    body.replace(body.find(slot), slot.size(), html);
  };
  fill("products", table_html());
  for (const Lesson& lesson : lessons()) fill(lesson.id, lesson_html(lesson));
  return html_document("Thinking with transforms", guide_css, body, guide_js);
}

}  // namespace rigor
