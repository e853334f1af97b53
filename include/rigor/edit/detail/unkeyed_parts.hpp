#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// The clips that have no key for a part which another clip moves. An engine that leaves such a
/// part where it was plays them differently after each clip.
struct UnkeyedClips {
  std::vector<std::size_t> whole{};    ///< `complete_clips` always keys these.
  std::vector<std::size_t> partial{};  ///< These are plainly meant to play over another.
};

[[nodiscard]] UnkeyedClips find_unkeyed_clips(const Document& document);

}  // namespace rigor::detail
