/// The passes over a file's large tables. They are most of the time that opening one takes.
#pragma once

#include "rig/format.hpp"

namespace rigor::detail {

/// Fletcher's two sums, kept for each word of a cache line so that they run at the speed of memory,
/// and then folded. The words of the checksum itself count as zeros.
[[nodiscard]] std::array<std::uint32_t, 2> checksum_of(std::span<const Word> words);

/// These give 0 if there are none.
[[nodiscard]] Word highest_field(std::span<const Word> words, Word mask);  ///< Of `word & mask`.
[[nodiscard]] std::uint32_t highest_entry(std::span<const Influences> influences);

}  // namespace rigor::detail
