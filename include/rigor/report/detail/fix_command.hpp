/// The command that `check` gives for a file's findings.
#pragma once

#include "rigor/analysis/check.hpp"
#include "rigor/io/load.hpp"

namespace rigor::detail {

/// Enough of a file to tell whether another has the same skeleton.
struct RigOutline {
  std::string file{};
  Skeleton skeleton{};
  double metres_per_unit = 1;
  bool has_vertices = false;
  bool has_clips = false;
};

[[nodiscard]] RigOutline outline_of(const std::string& file, const Asset& asset);

/// What the check was given.
struct CheckRequest {
  std::vector<std::string> files{};  ///< Or folders.
  LoadOptions load{};
  CheckOptions check{};
};

/// The command that mends the findings of `rig`, or empty if none does. It takes in those of
/// `others` that hold the same rig's model or clips, which would otherwise no longer fit.
[[nodiscard]] std::string fix_command(const RigOutline& rig, const CheckReport& report,
                                      std::span<const RigOutline> others,
                                      const CheckRequest& arguments);

}  // namespace rigor::detail
