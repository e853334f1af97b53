/// Clips and `.rig` files are tables of plain records in one run of 32-bit words. They refer to
/// each other by offsets, so they mean the same wherever they lie in memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "layout.hpp"

namespace rigor::detail {

using Word = std::uint32_t;

/// The place of one table among the words.
template <class Entry>
struct Table {
  std::uint32_t first_word = 0;
  std::uint32_t count = 0;

  [[nodiscard]] std::span<const Entry> in(const Word* words) const {
    return {reinterpret_cast<const Entry*>(words + first_word), count};
  }

  /// Whether it lies within `words` words, with `spare_bytes` after it unless it is empty.
  [[nodiscard]] bool fits(std::uint64_t words, std::uint64_t spare_bytes = 0) const {
    const std::uint64_t bytes = count == 0 ? 0 : std::uint64_t{count} * sizeof(Entry) + spare_bytes;
    return std::uint64_t{first_word} * sizeof(Word) + bytes <= words * sizeof(Word);
  }
};

/// Whether the `count` entries from `first` on are among `size`.
constexpr bool is_within(std::uint64_t first, std::uint64_t count, std::uint64_t size) {
  return first + count <= size;
}

/// A run of the characters of a table of text.
struct TextRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

inline TextRun append_text(std::string& table, std::string_view text) {
  table += text;
  return {static_cast<std::uint32_t>(table.size() - text.size()),
          static_cast<std::uint32_t>(text.size())};
}

/// Lays tables one after another, from the start of a cache line. Gaps are zeros.
class TableWriter {
 public:
  /// Gives a table its place. Its memory comes with the next `pad_to`.
  template <class Entry>
  Table<Entry> place(std::size_t count) {
    const Table<Entry> table{static_cast<std::uint32_t>(size_), static_cast<std::uint32_t>(count)};
    has_long_table_ = has_long_table_ || table.count != count;
    size_ += (count * sizeof(Entry) + sizeof(Word) - 1) / sizeof(Word);
    return table;
  }

  template <class Entry>
  Table<Entry> append(std::span<const Entry> entries) {
    const Table<Entry> table = place<Entry>(entries.size());
    pad_to(size_);
    overwrite(table, entries);
    return table;
  }

  /// Fills a table that has its memory.
  template <class Entry>
  void overwrite(Table<Entry> table, std::span<const Entry> entries) {
    if (entries.empty()) return;
    std::memcpy(reinterpret_cast<Word*>(lines_.data()) + table.first_word, entries.data(),
                entries.size_bytes());
  }

  void pad_to(std::size_t words) {
    size_ = std::max(size_, words);
    lines_.resize(blocks_for(size_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const Word> words() const {
    return {reinterpret_cast<const Word*>(lines_.data()), size_};
  }

  /// Whether every offset and count is right. They have 32 bits.
  [[nodiscard]] bool fits() const {
    return !has_long_table_ && size_ <= std::numeric_limits<std::uint32_t>::max();
  }

  /// The words, with no room to spare.
  [[nodiscard]] std::unique_ptr<Line[]> finish() const {
    auto lines = std::make_unique<Line[]>(lines_.size());
    std::copy(lines_.begin(), lines_.end(), lines.get());
    return lines;
  }

 private:
  std::vector<Line> lines_;
  std::size_t size_ = 0;
  bool has_long_table_ = false;
};

}  // namespace rigor::detail
