#pragma once

#include <hwy/cache_control.h>

#include <algorithm>

#include "layout.hpp"

namespace rigor::detail {

/// Asks for each cache line that holds any of these bytes. They need not exist.
inline void prefetch_bytes(const void* first, std::size_t count) {
  constexpr std::size_t most_bytes = 2048;  // Past this the CPU follows by itself.
  if (count == 0) return;
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  const std::uintptr_t end = address + std::min(count, most_bytes);
  for (std::uintptr_t line = address & ~(sizeof(Line) - 1); line < end; line += sizeof(Line))
    hwy::Prefetch(reinterpret_cast<const char*>(line));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace rigor::detail
