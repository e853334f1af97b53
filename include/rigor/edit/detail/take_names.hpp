#pragma once

#include <string_view>

namespace rigor::edit {

/// Whether `name` is one that exporters give a take when the artist gives none.
[[nodiscard]] bool is_default_take_name(std::string_view name);

}  // namespace rigor::edit
