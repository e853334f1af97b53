/// Findings that a team has accepted, so that a gate fails only on new or worse ones.
#pragma once

#include <map>

#include "rigor/analysis/check.hpp"

namespace rigor {

/// A finding, in terms that outlast a reordering of the file's nodes and clips.
struct AcceptedFinding {
  std::string kind{};  ///< As `kind_of` gives it.
  /// The cause of a difference between scale rules: each node's name, or its path where several
  /// have that name. `turned` is empty for compensation, and both are for the other kinds.
  std::string scaled{};
  std::string turned{};
  std::vector<std::string> engines{};  ///< By name. This and `clips` must be sorted.
  std::vector<std::string> clips{};    ///< The names of late clips.
  double share = 0;  ///< This and `axis_error` are as in `Finding`, to four digits.
  double axis_error = 0;
  double count = 0;  ///< Of joints, roots or gaps, for the kinds that have no distance.
};

struct Baseline {
  /// By any name that stays the same from run to run. The command uses the path from the baseline.
  std::map<std::string, std::vector<AcceptedFinding>> files{};
  /// Which kinds of finding its writer looked for. Those of a later revision always pass, so that
  /// a new release fails no file that the last one accepted.
  int revision = 2;
};

/// Replaces what `baseline` holds for `file` with the findings of `report`.
void record_findings(Baseline& baseline, const std::string& file, const Asset& asset,
                     const CheckReport& report);

/// Marks as accepted each finding that `baseline` holds for `file`, unless it affects a new engine
/// or has grown by more than 2% and by more than a tenth of the tolerance. Returns how many of the
/// baseline's findings no longer occur.
std::size_t accept_findings(const Baseline& baseline, const std::string& file, const Asset& asset,
                            CheckReport& report);

/// Versioned JSON, sorted and indented so that its changes are easy to review.
[[nodiscard]] std::string to_json(const Baseline& baseline);
Result<Baseline> parse_baseline(std::string_view json);

}  // namespace rigor
