/// The subcommands. Each takes its parsed arguments and returns its verdict, or throws a
/// `Failure`.
#pragma once

#include <stdexcept>

#include "rigor/report.hpp"
#include "rigor/report/detail/fix_command.hpp"

namespace rigor::cli {

/// Bad input or usage. `main` prints the message.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The value of `result`, or a `Failure` with its message, after `place` if there is one.
template <class T>
T or_fail(Result<T> result, const std::string& place = {}) {
  if (!result) throw Failure(error_at(place, result.error().message).message);
  return *std::move(result);
}

/// What every subcommand that reads a model takes.
struct CommonArguments {
  LoadOptions load;
  ReportOptions report;
  bool json = false;
};

struct InfoArguments : CommonArguments {
  std::string file;
};

struct PoseArguments : InfoArguments {
  std::optional<std::string> clip;
  std::vector<float> times;
};

struct CheckArguments : CommonArguments {
  std::vector<std::string> files;
  CheckOptions check;
  std::optional<std::string> html;
  std::optional<std::string> baseline;
  std::optional<std::string> write_baseline;
};

struct CompareArguments : CommonArguments {
  std::string source;
  std::string other;
  CompareOptions compare;
  std::optional<std::string> html;
};

struct BakeArguments : CommonArguments {
  std::vector<std::string> files;
  std::string output;
  BakeOptions bake;
};

Verdict run_info(const InfoArguments& arguments);
Verdict run_pose(const PoseArguments& arguments);
Verdict run_check(const CheckArguments& arguments);
Verdict run_compare(const CompareArguments& arguments);
Verdict run_bake(const BakeArguments& arguments);

/// The clip that `--clip` names, by index or by name. The `Failure` for any other lists the clips.
[[nodiscard]] std::size_t find_clip(const Asset& asset, const std::string& name_or_index);

}  // namespace rigor::cli
