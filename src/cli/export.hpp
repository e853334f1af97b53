#pragma once

#include "commands.hpp"

namespace rigor::cli {

struct ExportArguments : CommonArguments {
  std::string model;
  std::vector<std::string> clip_files;
  std::string output;
  std::vector<std::string> clips;  ///< Each is `[NAME=]CLIP[@START:END]`.
  std::vector<std::string> keep;
  bool in_place = false;
  bool root_motion = false;
  ExportOptions options;
  // These three are for a .rig file.
  std::optional<double> precision;
  std::vector<std::string> events;  ///< Each is `CLIP:NAME@SECONDS`.
  std::vector<std::string> feet;
  std::optional<std::string> html;
};

Verdict run_export(const ExportArguments& arguments);

}  // namespace rigor::cli
