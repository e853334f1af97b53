/// The samples that a packed clip adds between its frames, where the motion strays from a straight
/// line.
///
/// An added sample lies halfway through its interval, and each half may have one of its own, and so
/// on. It holds only the channels that need it, each as a *correction* to the line between its
/// neighbours. A correction fades to nothing at both of them. So sampling adds up those of one path
/// down one interval's tree, however long the clip is.
///
/// A tree is a word of counts, the sample's corrections, the tree of the earlier half and the tree
/// of the later half. A tree of no words has no sample.
#pragma once

#include <bit>
#include <cmath>

#include "tables.hpp"

namespace rigor::detail {

/// The deepest samples are 1/4096 of a frame apart.
inline constexpr unsigned most_halvings = 12;

/// A word with a channel in its lower half, and the leading bits of a float in its upper.
struct Correction {
  static constexpr Word channel_mask = 0xFFFF;

  Word bits;

  /// Rounds `amount` to the nearest that it can hold.
  static Correction of(std::size_t channel, float amount) {
    return {((std::bit_cast<Word>(amount) + 0x8000) & ~channel_mask) | static_cast<Word>(channel)};
  }

  [[nodiscard]] std::size_t channel() const { return bits & channel_mask; }
  [[nodiscard]] float amount() const { return std::bit_cast<float>(bits & ~channel_mask); }
};

using SampleTree = std::span<const Word>;

/// The top of a tree that is not empty. Its parts lie within the tree, whatever the counts say.
struct AddedSample {
  static constexpr std::size_t most_words = 0xFFFF;

  /// The first word of a tree.
  static Word counts(std::size_t corrections, std::size_t earlier_words) {
    return static_cast<Word>(corrections | earlier_words << 16);
  }

  explicit AddedSample(SampleTree tree) {
    const SampleTree rest = tree.subspan(1);
    corrections = rest.first(std::min<std::size_t>(tree[0] & most_words, rest.size()));
    const SampleTree halves = rest.subspan(corrections.size());
    earlier = halves.first(std::min<std::size_t>(tree[0] >> 16, halves.size()));
    later = halves.subspan(earlier.size());
  }

  std::span<const Word> corrections;
  SampleTree earlier;
  SampleTree later;
};

/// How much of a correction applies at the share `t` of its interval.
inline float correction_weight(float t) { return 1 - std::abs(2 * t - 1); }

/// Calls `add(channel, amount)` for all that `tree` adds at the share `t` of its interval.
template <class Add>
void for_each_correction(SampleTree tree, float t, Add add) {
  while (!tree.empty()) {
    const AddedSample sample(tree);
    const float weight = correction_weight(t);
    for (const Word word : sample.corrections)
      add(Correction{word}.channel(), Correction{word}.amount() * weight);
    const bool is_later = t >= 0.5F;
    tree = is_later ? sample.later : sample.earlier;
    t = 2 * t - (is_later ? 1.0F : 0.0F);
  }
}

/// Calls `visit(sample, share)` for each sample of `tree`, in the order of their times. False if
/// the tree is deeper than `most_halvings`.
template <class Visit>
bool for_each_added_sample(SampleTree tree, const Visit& visit, double from = 0, double width = 1) {
  if (tree.empty()) return true;
  if (width * (1U << most_halvings) <= 1) return false;
  const AddedSample sample(tree);
  const double half = width / 2;
  if (!for_each_added_sample(sample.earlier, visit, from, half)) return false;
  visit(sample, from + half);
  return for_each_added_sample(sample.later, visit, from + half, half);
}

}  // namespace rigor::detail
