#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rigor/base/detail/utf8.hpp"
#include "rigor/io/detail/text.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {
namespace {

std::string in_unit(double amount, std::string_view unit) {
  if (amount > 0 && amount < 0.001) return fmt::format("under 0.001 {}", unit);
  return amount >= 100 && amount < 1e9 ? fmt::format("{:.0f} {}", amount, unit)
                                       : fmt::format("{:.3g} {}", amount, unit);
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(double share) {
  return share >= 0.1                  ? fmt::format("{:.0f}%", share * 100)
         : share >= 1e-6 || share == 0 ? fmt::format("{:.2g}%", share * 100)
                                       : "under 0.0001%";
}

std::string metres_text(double metres) {
  if (metres >= 0.9995) return in_unit(metres, "m");
  return metres >= 0.01 ? in_unit(100 * metres, "cm") : in_unit(1000 * metres, "mm");
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  const std::string valid = valid_utf8(text);
  std::string shown;
  for (const std::string_view character : characters(valid)) {
    const char32_t code = code_point(character);
    const bool turns_writing =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    shown += is_control(code) || turns_writing
                 ? fmt::format("\\u{:04x}", static_cast<unsigned>(code))
                 : std::string(character);
  }
  return shown;
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  if (items.size() > most) {
    return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
  }
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string listed(std::span<const Engine> engines) {
  if (std::ranges::is_permutation(engines, named_engines)) return "every engine";
  if (std::ranges::equal(engines, std::array{Engine::classic, Engine::softimage, Engine::aligned}))
    return "any engine";
  std::vector<std::string> titles;
  titles.reserve(engines.size());
  for (const Engine engine : engines) titles.emplace_back(profile_of(engine).title);
  return listed(titles);
}

std::string loss_advice(std::span<const WarningKind> lost) {
  if (lost.empty()) return {};
  return fmt::format(
      "Each warning that is marked LOST says what is missing. Mend that in the source, or pass "
      "--accept {} if it does not matter.",
      flag_value(lost));
}

std::string_view type_name(TransformType type) {
  constexpr std::array<std::string_view, 4> names{"VQ", "VQS", "VQV", "affine"};
  return names.at(static_cast<std::size_t>(type));
}

std::string node_label(const Skeleton& skeleton, std::size_t node) {
  const std::string& name = skeleton.joints()[node].name;
  return name.empty() ? '#' + std::to_string(node) : name;
}

std::string Wording::marked(std::string_view text) const {
  return mark_ ? mark_(text) : std::string(text);
}

std::string Wording::node(std::size_t index) const {
  return marked(node_label(asset_.skeleton, index));
}

std::string Wording::clip(std::size_t index) const {
  const std::string& name = asset_.clip_info[index].name;
  if (name.empty()) return fmt::format("clip {}", index);
  return mark_ ? mark_(name) : '"' + name + '"';
}

std::string Wording::length(double amount) const {
  const double metres = amount * asset_.space.metres_per_unit;
  return mark_ ? in_unit(100 * metres, "cm") : metres_text(metres);
}

std::string Wording::distance(double amount, double size) const {
  return amount == 0 ? "0" : fmt::format("{} ({})", length(amount), percent(amount / size));
}

std::string Wording::when(const Moment& moment) const {
  if (moment.clip) return fmt::format("in {} at {:.3f} s", clip(*moment.clip), moment.time);
  return moment.time > 0 ? "when the joints are bent by 30°" : "in the rest pose";
}

std::string Wording::worst_case(const Deviation& deviation) const {
  const WorstCase& worst = deviation.worst();
  const char* what = &worst == &deviation.vertex ? "the mesh near "
                     : &worst == &deviation.axes ? "what hangs on "
                                                 : "";
  return fmt::format("{}{} is {} off {}", what, node(worst.node), length(worst.distance),
                     when(worst.moment));
}

std::string Wording::clips(std::span<const std::size_t> indices, std::size_t most) const {
  std::vector<std::string> labels(indices.size());
  for (std::size_t i = 0; i < std::min(labels.size(), most); ++i) labels[i] = clip(indices[i]);
  return listed(labels, most);
}

std::string Wording::nodes(std::span<const std::uint32_t> indices) const {
  constexpr std::size_t most = 6;
  std::vector<std::string> labels(indices.size());
  for (std::size_t i = 0; i < std::min(labels.size(), most); ++i) labels[i] = node(indices[i]);
  return listed(labels, most);
}

}  // namespace rigor::detail
