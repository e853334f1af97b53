#pragma once

#include "clips/clip_data.hpp"

namespace rigor::detail {

/// A pose that is stored only where it differs from a rest pose. Most clips move no scale and few
/// translations, and copying those from the rest pose would take as long as decoding the rotations.
///
/// It goes by *rows*: the components of one part in one block of 16 joints. Rows that have not been
/// written are read from the rest pose. It owns no memory.
class SparsePose {
 public:
  /// The most joints that `over` takes.
  static constexpr std::size_t most_joints = 64 / 3 * block_size;

  SparsePose() = default;

  /// All of `pose`, which must not be written.
  explicit SparsePose(const Pose& pose) : SparsePose(nullptr, Access::blocks(pose), 0) {}

  /// All of `blocks`.
  static SparsePose whole(Block<VQVf>* blocks) { return {blocks, blocks, ~std::uint64_t{0}}; }

  /// `rest`, with `blocks` as room for what will differ.
  static SparsePose over(const Pose& rest, Block<VQVf>* blocks) {
    return {blocks, Access::blocks(rest), 0};
  }

  /// A pose of which the same rows are written, but in `blocks`.
  [[nodiscard]] SparsePose in(Block<VQVf>* blocks) const { return {blocks, rest_, written_}; }

  /// Where rows start in an array of blocks, in floats.
  static std::size_t offset(std::size_t block, Part part) {
    return (block * float_count<VQVf> + first_component(part)) * block_size;
  }

  [[nodiscard]] bool is_written(std::size_t block, Part part) const {
    return (written_ & bit(block, part)) != 0;
  }

  [[nodiscard]] const float* rows(std::size_t block, Part part) const {
    return reinterpret_cast<const float*>(is_written(block, part) ? blocks_ : rest_) +
           offset(block, part);
  }

  [[nodiscard]] const float* rest_rows(std::size_t block, Part part) const {
    return reinterpret_cast<const float*>(rest_) + offset(block, part);
  }

  /// Where those rows are from now on. The caller must fill them all.
  float* write(std::size_t block, Part part) {
    written_ |= bit(block, part);
    return reinterpret_cast<float*>(blocks_) + offset(block, part);
  }

  /// Whether both read those rows from one rest pose.
  [[nodiscard]] bool shares_rows(const SparsePose& other, std::size_t block, Part part) const {
    return rest_ == other.rest_ && ((written_ | other.written_) & bit(block, part)) == 0;
  }

 private:
  SparsePose(Block<VQVf>* blocks, const Block<VQVf>* rest, std::uint64_t written)
      : blocks_(blocks), rest_(rest), written_(written) {}

  /// The bits of a larger pose are all alike, so its rows may share them.
  static std::uint64_t bit(std::size_t block, Part part) {
    return std::uint64_t{1} << (3 * block + static_cast<std::size_t>(part)) % 64;
  }

  Block<VQVf>* blocks_;
  const Block<VQVf>* rest_;
  std::uint64_t written_;
};

}  // namespace rigor::detail
