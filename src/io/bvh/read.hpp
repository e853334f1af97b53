/// Biovision's motion capture format: a tree of joints, then a row of numbers for each frame.
#pragma once

#include "rigor/io/load.hpp"

namespace rigor::bvh {

/// Whether the bytes start with the word HIERARCHY.
[[nodiscard]] bool is_bvh(std::string_view bytes);

/// The format has no units, axes or name for its clip, so the caller gives them. Throws a
/// `Refusal`.
[[nodiscard]] Document read(std::string_view text, const LoadOptions& options,
                            const std::string& clip_name);

}  // namespace rigor::bvh
