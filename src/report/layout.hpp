/// What the parts of every report are laid out with.
#pragma once

#include <nlohmann/json.hpp>

#include "rigor/io/detail/files.hpp"
#include "rigor/report.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {

using Lines = std::vector<std::string>;

/// Its numbers are floats, so that 0.1 prints as 0.1.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                  std::int64_t, std::uint64_t, float>;

template <class Items, class ToJson>
Json array_of(const Items& items, ToJson to_json) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(to_json(item));
  return array;
}

/// Engines or kinds, by their names.
template <class Items>
Json names_json(const Items& items) {
  return array_of(items, [](auto item) { return to_string(item); });
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

[[nodiscard]] Json nodes_json(const Skeleton& skeleton);
[[nodiscard]] Json distances_json(const Deviation& deviation);
[[nodiscard]] Json engine_json(const EngineResult& result);
[[nodiscard]] Json diagnostics_json(const std::vector<Warning>& warnings);

/// A label in its column, and then the text. Nothing is added without text, and a label that
/// repeats the one above is left blank.
void add_row(Lines& lines, std::string_view label, const std::string& text, std::size_t indent = 2);

/// Adds the JSON's `warnings` and `diagnostics`, and makes the text safe to print.
[[nodiscard]] Report finish_report(bool passed, const Lines& lines, Json json,
                                   const std::filesystem::path& file,
                                   const std::vector<Warning>& warnings,
                                   const ReportOptions& options);

/// Columns as wide as their contents, up to a limit: one long cell does not widen every row.
class Table {
 public:
  /// `alignment` has a `<` or a `>` for each column.
  Table(std::string alignment, std::vector<std::string> headings);
  void add(std::vector<std::string> cells);
  /// After an empty line.
  void append_to(Lines& lines) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace rigor::detail
