#include "svg/json.hpp"

#include <nlohmann/json.hpp>

namespace rigor::draw {
namespace {

std::string dump_leniently(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string safe_in_script(std::string_view json) {
  // Only "</" and "<!" mean anything to the HTML parser inside a script.
  std::string safe;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const bool opens =
        json[i] == '<' && i + 1 < json.size() && (json[i + 1] == '/' || json[i + 1] == '!');
    safe += opens ? std::string_view("\\u003c") : std::string_view(&json[i], 1);
  }
  return safe;
}

std::string json_strings(std::span<const std::string> strings) {
  return safe_in_script(dump_leniently(nlohmann::json::array_t(strings.begin(), strings.end())));
}

}  // namespace rigor::draw
