/// The sizes past which a file is refused. docs/gltf.md lists them.
#pragma once

#include <cstdint>

namespace rigor::detail {

inline constexpr std::uint64_t mebibyte = 1 << 20;

inline constexpr std::uint64_t max_file_bytes = 2048 * mebibyte;
inline constexpr std::uint64_t max_nodes = 1 << 24;
inline constexpr std::uint64_t max_nesting = 256;

/// Every clip holds a value for every node, however few it animates.
inline constexpr std::uint64_t max_nodes_times_clips = 1 << 25;

/// What a glTF file of `input_bytes` may decode to. Accessors can be shared, compressed or all
/// zeros, so the file's size alone bounds nothing.
constexpr std::uint64_t max_decoded_bytes(std::uint64_t input_bytes) {
  const std::uint64_t allowed = 128 * mebibyte + 128 * input_bytes;
  return allowed < 8192 * mebibyte ? allowed : 8192 * mebibyte;
}

}  // namespace rigor::detail
