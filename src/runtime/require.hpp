#pragma once

#include <cstdio>
#include <cstdlib>

/// An assertion that stays on in an optimised build, as an installed library is. It is for the
/// sizes of a call's arguments, which cost nothing to check and would otherwise corrupt memory.
#define RIGOR_REQUIRE(condition) \
  ((condition) ? void() : rigor::detail::broken_precondition(#condition, __func__))

namespace rigor::detail {

[[noreturn]] inline void broken_precondition(const char* condition, const char* function) {
  std::fprintf(stderr, "rigor: %s requires %s\n", function, condition);
  std::abort();
}

}  // namespace rigor::detail
