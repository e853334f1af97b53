#pragma once

#include <stdexcept>

namespace rigor::detail {

/// How a reader gives up: "place: cause". Public functions catch it, put the file's name in front
/// and return it as an `Error`.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rigor::detail
