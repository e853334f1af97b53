/// What a bake or an export did, for a page to lay out.
#pragma once

#include <string>
#include <vector>

#include "rigor/analysis/converted.hpp"

namespace rigor::detail {

struct AccountRow {
  std::string label;  ///< Such as "clips". Rows that follow each other may share one.
  std::string text;
};

/// The rows that the terminal has under its verdict for any kind of output, with lengths in
/// centimetres. Names are as the files have them, so escape the text.
[[nodiscard]] std::vector<AccountRow> account_rows(const Converted& output);

}  // namespace rigor::detail
