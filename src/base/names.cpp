#include "rigor/base/detail/names.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "rigor/base/detail/utf8.hpp"

namespace rigor::detail {
namespace {

using Partners = std::vector<std::optional<std::uint32_t>>;

/// Ways to spell a name, from the strictest to the most forgiving.
enum class Spelling : std::uint8_t { exact, no_namespace, letters, whole_letters, no_prefix };

bool is_punctuation(char c) {
  const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  return !is_letter && (c < '0' || c > '9') && static_cast<unsigned char>(c) < 0x80;
}

std::string lowercase_letters(std::string_view name) {
  std::string letters;
  for (const char c : name) {
    if (!is_punctuation(c)) letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return letters;
}

/// The longest start that more than half of the names share, up to the end of a word.
std::string_view usual_prefix(std::span<const Named> list) {
  std::vector<std::string_view> names;
  for (const Named& item : list) names.push_back(without_namespace(item.name));
  std::sort(names.begin(), names.end());
  const std::size_t half = names.size() / 2;
  std::string_view longest;
  for (std::size_t i = 0; half > 0 && i + half < names.size(); ++i) {
    const std::string_view first = names[i];
    auto size =
        static_cast<std::size_t>(std::ranges::mismatch(first, names[i + half]).in1 - first.begin());
    const auto ends_word = [&] {
      return is_punctuation(first[size - 1]) ||
             (size < first.size() && first[size] >= 'A' && first[size] <= 'Z');
    };
    while (size > 0 && !ends_word()) --size;
    if (size > longest.size()) longest = first.substr(0, size);
  }
  // "LeftArm" and "RightArm" are different joints, however many names start with one side.
  const std::string letters = lowercase_letters(longest);
  for (const std::string_view side : {"left", "right"}) {
    if (letters.find(side) != std::string::npos) return {};
  }
  return letters == "l" || letters == "r" ? std::string_view{} : longest;
}

std::vector<std::string> spell(std::span<const Named> list, Spelling spelling) {
  const std::string_view prefix = spelling == Spelling::no_prefix ? usual_prefix(list) : "";
  std::vector<std::string> keys;
  keys.reserve(list.size());
  for (const Named& item : list) {
    const bool is_whole = spelling == Spelling::exact || spelling == Spelling::whole_letters;
    std::string_view name = is_whole ? item.name : without_namespace(item.name);
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    keys.push_back(spelling < Spelling::letters ? std::string(name) : lowercase_letters(name));
  }
  return keys;
}

/// The items of each list that have one key.
using Namesakes = std::array<std::vector<std::uint32_t>, 2>;

std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t more) {
  return (hash * 0x9E3779B97F4A7C15 + (hash >> 32) + 2 * more) | 1;
}

/// For each item, a hash of its place and of how many descendants it has.
std::vector<std::uint64_t> hash_traits(std::span<const Named> list) {
  std::vector<std::uint32_t> waiting(list.size());  // Children that are not counted yet.
  for (const Named& item : list) {
    if (item.parent >= 0) ++waiting[static_cast<std::size_t>(item.parent)];
  }
  std::vector<std::uint64_t> traits(list.size(), 1);
  for (std::size_t first = 0; first < list.size(); ++first) {
    for (std::size_t item = first; waiting[item] == 0 && list[item].parent >= 0;) {
      const auto parent = static_cast<std::size_t>(list[item].parent);
      traits[parent] += traits[item];
      waiting[item] = UINT32_MAX;
      --waiting[parent];
      item = parent;
    }
  }
  for (std::size_t item = 0; item < list.size(); ++item) {
    for (const float number : list[item].place) {
      traits[item] = mix_hash(traits[item], std::hash<float>{}(number));
    }
  }
  return traits;
}

/// For each item, a hash of its key and of its ancestors', with their `traits` if there are any.
/// Ancestors whose key only one list has, such as added nodes, are passed over.
std::vector<std::uint64_t> hash_paths(std::span<const Named> list,
                                      std::span<const std::string> keys,
                                      std::span<const std::uint64_t> traits,
                                      const std::unordered_map<std::string_view, Namesakes>& all) {
  std::vector<std::uint64_t> hashes(list.size());  // 0 until it is known.
  std::vector<std::size_t> chain;
  for (std::size_t item = 0; item < list.size(); ++item) {
    auto above = static_cast<std::int32_t>(item);
    while (above >= 0 && hashes[static_cast<std::size_t>(above)] == 0) {
      chain.push_back(static_cast<std::size_t>(above));
      above = list[chain.back()].parent;
    }
    std::uint64_t hash = above < 0 ? 1 : hashes[static_cast<std::size_t>(above)];
    for (; !chain.empty(); chain.pop_back()) {
      const std::string_view key = keys[chain.back()];
      const Namesakes& namesakes = all.at(key);
      if (!namesakes[0].empty() && !namesakes[1].empty()) {
        hash = mix_hash(hash, std::hash<std::string_view>{}(key));
        if (!traits.empty()) hash = mix_hash(hash, traits[chain.back()]);
      }
      hashes[chain.back()] = hash;
    }
  }
  return hashes;
}

class NameMatcher {
 public:
  NameMatcher(std::span<const Named> from, std::span<const Named> to)
      : lists_{from, to}, partners_(from.size()), taken_(to.size()) {}

  void pair_by(Spelling spelling) {
    if (paired_ == std::min(lists_[0].size(), lists_[1].size())) return;
    const std::array keys{spell(lists_[0], spelling), spell(lists_[1], spelling)};
    std::unordered_map<std::string_view, Namesakes> by_key;
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::uint32_t i = 0; i < keys[side].size(); ++i) {
        by_key[keys[side][i]][side].push_back(i);
      }
    }
    if (spelling != Spelling::exact) by_key[""] = {};  // Nothing is left of such a name to go by.

    for (const bool with_traits : {true, false}) {
      std::array<std::vector<std::uint64_t>, 2> paths;
      for (auto& [key, namesakes] : by_key) {
        if (!is_ambiguous(namesakes)) continue;
        std::unordered_map<std::uint64_t, Namesakes> by_path;
        for (std::size_t side = 0; side < 2; ++side) {
          if (paths[side].empty()) {
            paths[side] = hash_paths(
                lists_[side], keys[side],
                with_traits ? hash_traits(lists_[side]) : std::vector<std::uint64_t>{}, by_key);
          }
          for (const std::uint32_t i : namesakes[side]) {
            if (!is_paired(side, i)) by_path[paths[side][i]][side].push_back(i);
          }
        }
        for (const auto& [path, twins] : by_path) pair_in_order(twins);
      }
    }
    for (auto& [key, namesakes] : by_key) {
      for (std::size_t side = 0; side < 2; ++side) {
        std::erase_if(namesakes[side], [&](std::uint32_t i) { return is_paired(side, i); });
      }
      pair_in_order(namesakes);
    }
  }

  Partners finish() && { return std::move(partners_); }

 private:
  [[nodiscard]] bool is_paired(std::size_t side, std::uint32_t item) const {
    return side == 0 ? partners_[item].has_value() : static_cast<bool>(taken_[item]);
  }

  static bool is_ambiguous(const Namesakes& namesakes) {
    return namesakes[0].size() * namesakes[1].size() > 1;
  }

  /// With more on one side than on the other, their order would be a guess, so none is paired.
  void pair_in_order(const Namesakes& namesakes) {
    if (namesakes[0].size() != namesakes[1].size()) return;
    for (std::size_t i = 0; i < namesakes[0].size(); ++i) {
      partners_[namesakes[0][i]] = namesakes[1][i];
      taken_[namesakes[1][i]] = true;
      ++paired_;
    }
  }

  std::array<std::span<const Named>, 2> lists_;
  Partners partners_;
  std::vector<bool> taken_;
  std::size_t paired_ = 0;
};

/// Whether `to` is `from` as it was, or with new parents after its own nodes, as a bake adds them.
bool extends(std::span<const Named> to, std::span<const Named> from) {
  const auto is_kept = [&](const Named& before, const Named& after) {
    const bool has_new_parent = after.parent >= static_cast<std::int32_t>(from.size());
    const bool is_in_place = before.place == after.place || to.size() > from.size();
    return before.name == after.name && is_in_place &&
           (before.parent == after.parent || has_new_parent);
  };
  return to.size() >= from.size() && std::equal(from.begin(), from.end(), to.begin(), is_kept);
}

bool fits_whole(std::span<const std::string_view> name, std::span<const std::string_view> pattern) {
  std::size_t n = 0;
  std::size_t p = 0;
  // After a mismatch, the last `*` takes one more character and the rest is tried again.
  std::optional<std::size_t> after_star;
  std::size_t star_end = 0;
  while (n < name.size()) {
    if (p < pattern.size() && pattern[p] == "*") {
      after_star = ++p;
      star_end = n;
    } else if (p < pattern.size() && (pattern[p] == "?" || pattern[p] == name[n])) {
      ++p;
      ++n;
    } else if (after_star) {
      p = *after_star;
      n = ++star_end;
    } else {
      return false;
    }
  }
  return std::ranges::all_of(pattern.subspan(p), [](std::string_view c) { return c == "*"; });
}

}  // namespace

Partners match_names(std::span<const Named> from, std::span<const Named> to) {
  if (extends(to, from)) {
    Partners same(from.size());
    for (std::uint32_t i = 0; i < same.size(); ++i) same[i] = i;
    return same;
  }
  NameMatcher matcher(from, to);
  for (const Spelling spelling : {Spelling::exact, Spelling::no_namespace, Spelling::letters,
                                  Spelling::whole_letters, Spelling::no_prefix}) {
    matcher.pair_by(spelling);
  }
  return std::move(matcher).finish();
}

bool fits_pattern(std::string_view name, std::string_view pattern) {
  const std::vector<std::string_view> wanted = characters(pattern);
  return fits_whole(characters(name), wanted) ||
         fits_whole(characters(without_namespace(name)), wanted);
}

}  // namespace rigor::detail
