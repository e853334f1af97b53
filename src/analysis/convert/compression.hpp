/// What `compress` adds to the recipe of a GLB file. All of it throws a `Refusal`.
#pragma once

#include "convert/judge.hpp"
#include "rigor/document/precision.hpp"

namespace rigor::detail {

/// How much of its budget a choice of keys may use, where they are to be rounded as well.
inline constexpr double share_before_rounding = 0.75;

/// The engines that a compressed file is for: `named`, or without any, all that can read it.
[[nodiscard]] std::vector<Engine> engines_for_compression(std::vector<Engine> named);

[[nodiscard]] doc::Precision precision_for(const Document& document, const Judge& judge,
                                           double budget);

}  // namespace rigor::detail
