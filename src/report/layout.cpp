#include "layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rigor::detail {
namespace {

/// The columns that a cell takes on a terminal. A longer one does not widen its table further.
std::size_t width_of(const std::string& cell) {
  constexpr std::size_t widest = 64;
  if (std::ranges::all_of(cell, [](unsigned char c) { return c < 0x80; }))
    return std::min(cell.size(), widest);
  return widest - (fmt::formatted_size("{:{}}", cell, widest) - cell.size());
}

}  // namespace

Json nodes_json(const Skeleton& skeleton) {
  return array_of(skeleton.joints(), [](const Joint& joint) {
    return Json{{"name", joint.name}, {"parent", joint.parent}, {"rule", to_string(joint.rule)}};
  });
}

Json distances_json(const Deviation& deviation) {
  return {{"joint_distance", deviation.joint_distance},
          {"vertex_distance", deviation.vertex_distance},
          {"axis_error", deviation.axis_error}};
}

Json engine_json(const EngineResult& result) {
  Json json{{"engine", to_string(result.engine)},
            {"passed", result.passed},
            {"share", result.share()},
            {"import_fps", or_null(result.import_fps)},
            {"judged_at_frames", result.at_frames.has_value()}};
  json.update(distances_json(result));
  return json;
}

Json diagnostics_json(const std::vector<Warning>& warnings) {
  return array_of(warnings, [](const Warning& one) {
    return Json{{"kind", to_string(one.kind)},
                {"severity", to_string(one.severity)},
                {"place", one.place},
                {"cause", one.cause}};
  });
}

void add_row(Lines& lines, std::string_view label, const std::string& text, std::size_t indent) {
  if (text.empty()) return;
  const std::string start = fmt::format("{:{}}{:<10}", "", indent, label);
  const std::string blank(start.size(), ' ');
  const auto above = std::find_if(lines.rbegin(), lines.rend(), [&](const std::string& line) {
    return !line.starts_with(blank);
  });
  lines.push_back((above != lines.rend() && above->starts_with(start) ? blank : start) + text);
}

Table::Table(std::string alignment, std::vector<std::string> headings)
    : alignment_(std::move(alignment)), rows_{std::move(headings)} {}

void Table::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

void Table::append_to(Lines& lines) const {
  lines.emplace_back();
  std::vector<std::size_t> widths(alignment_.size());
  for (const std::vector<std::string>& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t padding = widths[i] - width_of(row[i]);
      const std::size_t before = alignment_[i] == '<' ? 0 : padding;
      line.append(2 + before, ' ').append(row[i]).append(padding - before, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(std::move(line));
  }
}

}  // namespace rigor::detail
