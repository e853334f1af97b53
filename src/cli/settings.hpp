/// The TOML of a config file. CLI11's own reader cuts a name at a `#` or a comma, and silently
/// drops a list that has a comment after it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rigor::cli {

struct Setting {
  std::string section{};  ///< Empty before the first `[section]`.
  std::string key{};
  std::vector<std::string> values{};  ///< Without their quotes.
};

/// Keys with a text, a number, a boolean or a list of those. Anything else is a `Failure` that
/// names `file` and the line.
[[nodiscard]] std::vector<Setting> read_settings(std::string_view text, const std::string& file);

}  // namespace rigor::cli
