#pragma once

#include <memory>
#include <span>
#include <string>

#include "rigor/analysis/check.hpp"

namespace rigor {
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
  ReportEntry(const Asset& asset, const CheckReport& report, std::string_view remedy = {});

  /// A file that could not be checked.
  ReportEntry(const std::filesystem::path& path, const Error& error);

 private:
  friend std::string draw_report(std::span<const ReportEntry> entries);
  std::shared_ptr<const draw::Entry> entry_;
};

/// The findings of `check`, with each rig under both rules to orbit and to scrub through. Files
/// that differ come first, worst first. The page stays under 8 MB, and says what it left out.
[[nodiscard]] std::string draw_report(std::span<const ReportEntry> entries);

}  // namespace rigor
