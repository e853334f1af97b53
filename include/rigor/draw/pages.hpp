#pragma once

#include <memory>
#include <span>
#include <string>

#include "rigor/analysis/check.hpp"
#include "rigor/analysis/compare.hpp"

namespace rigor {

struct Converted;

namespace draw {
struct Entry;
}

/// An interactive guide to thinking with transforms.
[[nodiscard]] std::string draw_guide();

/// One file's part of a report. Its size is bounded and it keeps nothing of the asset, so a folder
/// can be checked one file at a time.
class ReportEntry {
 public:
  /// `report` is what `check` gave for `asset`. `remedy` is a command to show under the findings.
  /// `files` is how many the page will have: an entry among many keeps less detail in memory.
  ReportEntry(const Asset& asset, const CheckReport& report, std::string_view remedy = {},
              std::size_t files = 1);

  /// `report` is what `compare` gave for the two.
  ReportEntry(const Asset& source, const Asset& other, const CompareReport& report);

  /// `output` is a bake or an export, to be saved at `path`.
  ReportEntry(const std::filesystem::path& path, const Converted& output);

  /// A file that could not be checked.
  ReportEntry(const std::filesystem::path& path, const Error& error);

 private:
  friend std::string draw_report(std::span<const ReportEntry> entries);
  std::shared_ptr<const draw::Entry> entry_;
};

/// One page that loads nothing, with each file's findings beside its character, which plays as
/// authored and as each engine would show it. Files that differ come first, worst first. The page
/// stays under 8 MB, and says what it left out. It names no folder but those that tell two files
/// apart.
[[nodiscard]] std::string draw_report(std::span<const ReportEntry> entries);

}  // namespace rigor
