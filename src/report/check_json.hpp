/// The JSON of `check` and `compare`. docs/command.md describes it.
#pragma once

#include "layout.hpp"

namespace rigor::detail {

/// `fix` is a command, or empty.
[[nodiscard]] Json json_of(const Asset& asset, const CheckReport& report, const std::string& fix);
[[nodiscard]] Json json_of(const Asset& source, const Asset& other, const CompareReport& report);

}  // namespace rigor::detail
