#include "rig/scans.hpp"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rig/scans.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToUnsigned<Tag> word_lanes;
using WordVector = decltype(hn::Zero(word_lanes));

/// Adds each line of `words` to `sums`, and those to `sums_of_sums`.
HWY_FLATTEN void sum_lines(std::span<const Word> words, Word* sums, Word* sums_of_sums) {
  constexpr std::size_t parts = block_size / lanes;
  WordVector a[parts];
  WordVector b[parts];
  for (std::size_t i = 0; i < parts; ++i) a[i] = b[i] = hn::LoadU(word_lanes, sums + i * lanes);
  for (std::size_t first = 0; first < words.size(); first += block_size) {
    for (std::size_t i = 0; i < parts; ++i) {
      a[i] = a[i] + hn::LoadU(word_lanes, words.data() + first + i * lanes);
      b[i] = b[i] + a[i];
    }
  }
  for (std::size_t i = 0; i < parts; ++i) {
    hn::StoreU(a[i], word_lanes, sums + i * lanes);
    hn::StoreU(b[i], word_lanes, sums_of_sums + i * lanes);
  }
}

std::uint32_t scan_words(std::span<const Word> words, Word mask) {
  const std::size_t count = words.size();
  Word highest = 0;
  if (count < lanes) {
    for (const Word word : words) highest = std::max(highest, word & mask);
    return highest;
  }
  const auto load = [&](std::size_t first) HWY_ATTR {
    return hn::And(hn::LoadU(word_lanes, words.data() + first), hn::Set(word_lanes, mask));
  };
  WordVector most = load(count - lanes);
  for (std::size_t first = 0; first + lanes < count; first += lanes)
    most = hn::Max(most, load(first));
  return hn::GetLane(hn::MaxOfLanes(word_lanes, most));
}

/// The compiler vectorises this. Eight sets fill whole vectors. It takes the highest of all their
/// halves of words, place by place, and then looks only at the places of entries.
std::uint32_t scan_entries(std::span<const Influences> influences) {
  constexpr std::size_t sets = 8;
  constexpr std::size_t halves_per_set = sizeof(Influences) / sizeof(std::uint16_t);
  std::array<std::uint16_t, sets * halves_per_set> most{};
  std::size_t first = 0;
  for (; first + sets <= influences.size(); first += sets) {
    const auto* const bytes = reinterpret_cast<const std::byte*>(influences.data() + first);
    for (std::size_t i = 0; i < most.size(); ++i) {
      std::uint16_t half = 0;
      std::memcpy(&half, bytes + i * sizeof half, sizeof half);
      most[i] = half > most[i] ? half : most[i];
    }
  }
  std::uint16_t highest = 0;
  for (std::size_t i = 0; i < 4 * sets; ++i)
    highest = std::max(highest, most[i / 4 * halves_per_set + i % 4]);
  for (const Influences& set : influences.subspan(first))
    highest = std::max(highest, std::ranges::max(set.entries));
  return highest;
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(sum_lines);
HWY_EXPORT(scan_words);
HWY_EXPORT(scan_entries);

std::array<std::uint32_t, 2> checksum_of(std::span<const Word> words) {
  std::array<Word, block_size> sums{};
  std::array<Word, block_size> sums_of_sums{};
  std::copy_n(words.begin(), block_size, sums.begin());
  std::fill_n(&sums[offsetof(RigHeader, checksum) / sizeof(Word)], 2, 0);
  HWY_DYNAMIC_DISPATCH(sum_lines)(words.subspan(block_size), sums.data(), sums_of_sums.data());
  const auto fold = [](const std::array<Word, block_size>& line) {
    return std::accumulate(line.begin(), line.end(), Word{0},
                           [](Word hash, Word sum) { return (hash ^ sum) * 0x01000193U; });
  };
  return {fold(sums), fold(sums_of_sums)};
}

Word highest_field(std::span<const Word> words, Word mask) {
  return HWY_DYNAMIC_DISPATCH(scan_words)(words, mask);
}

std::uint32_t highest_entry(std::span<const Influences> influences) {
  return HWY_DYNAMIC_DISPATCH(scan_entries)(influences);
}

}  // namespace rigor::detail
#endif
