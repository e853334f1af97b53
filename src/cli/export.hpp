#pragma once

#include "commands.hpp"

namespace rigor::cli {

struct ExportArguments : CommonArguments {
  std::string model;
  std::vector<std::string> clip_files;
  std::string output;
  std::vector<std::string> clips;  ///< Each is `[NAME=]CLIP[@START:END]`.
  std::vector<std::string> keep;
  std::optional<std::string> map;
  std::optional<std::string> write_map;
  bool in_place = false;
  bool root_motion = false;
  std::vector<std::string> keep_travel;
  std::vector<std::string> loop;
  std::vector<std::string> pin_feet;
  std::vector<std::string> mirror;    ///< Each is `[NAME=]PATTERN`.
  std::optional<std::string> config;  ///< The file that some of these came from.
  std::optional<std::string> depfile;
  ExportOptions options;
  // These three are for a .rig file.
  std::optional<double> precision;
  std::vector<std::string> events;  ///< Each is `CLIP:NAME@SECONDS`.
  std::vector<std::string> feet;
  std::optional<std::string> html;
};

Verdict run_export(const ExportArguments& arguments);

}  // namespace rigor::cli
