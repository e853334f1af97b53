/// `rigor draw`.
#pragma once

#include "commands.hpp"

namespace rigor::cli {

enum class Subject : std::uint8_t { transform, product, table, inverse, interpolate, pose, guide };

struct DrawArguments : CommonArguments {
  Subject subject = Subject::transform;
  std::string output;
  std::vector<std::string> transforms;

  std::string rule;
  bool back = false;

  std::string file;
  std::optional<std::string> clip;
  std::optional<float> time;
  std::vector<std::string> rules{"classic", "softimage"};
  std::string view;
};

Verdict run_draw(const DrawArguments& arguments);

}  // namespace rigor::cli
