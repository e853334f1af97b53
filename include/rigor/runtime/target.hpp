#pragma once

#include <string_view>

namespace rigor {

/// The instruction set that the kernels use on this CPU, by Highway's name: "AVX3" (AVX-512),
/// "AVX2", "SSE4", "NEON", or "SCALAR" or "EMU128" for plain C++.
[[nodiscard]] std::string_view simd_target();

}  // namespace rigor
