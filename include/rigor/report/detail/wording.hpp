/// The one place where findings, notes and comparisons are put into words. The terminal, the page
/// and Python only lay these sentences out.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rigor/analysis/check.hpp"
#include "rigor/analysis/compare.hpp"
#include "rigor/analysis/converted.hpp"

namespace rigor::detail {

/// "1 clip", "2 clips".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "0.75%".
[[nodiscard]] std::string percent(double share);

/// "3.9 mm", "12.1 cm" or "2.59 m".
[[nodiscard]] std::string metres_text(double metres);

/// `text` with everything that a terminal would obey spelled out as an escape.
[[nodiscard]] std::string printable(std::string_view text);

/// One line each, with losses first. Unless `verbose`, notes and long lists are only counted.
[[nodiscard]] std::vector<std::string> warning_lines(const std::filesystem::path& file,
                                                     std::vector<Warning> warnings, bool verbose);

/// "three, unity and bevy". Past `most` items it ends in "and 4 more".
[[nodiscard]] std::string listed(std::span<const std::string> items, std::size_t most = 12);
/// By their titles: "three.js and Unity", or "every engine".
[[nodiscard]] std::string listed(std::span<const Engine> engines);

/// Engines or kinds as a flag takes them: "three,unity".
template <class Items>
[[nodiscard]] std::string flag_value(const Items& items) {
  std::string list;
  for (const auto item : items) list.append(list.empty() ? "" : ",").append(to_string(item));
  return list;
}

/// Those of the results' engines for which `holds` is true.
template <class Predicate>
[[nodiscard]] std::vector<Engine> engines_among(std::span<const EngineResult> results,
                                                Predicate holds) {
  std::vector<Engine> engines;
  for (const EngineResult& result : results) {
    if (holds(result)) engines.push_back(result.engine);
  }
  return engines;
}

[[nodiscard]] inline bool can_shear(const EngineResult& result) {
  return profile_of(result.engine).product == EngineProduct::matrices;
}

/// Whether the file shears by enough to fail an engine that cannot, whatever is done to it.
[[nodiscard]] bool shear_shows(const CheckReport& report);

/// How to let these losses pass. Empty if there are none.
[[nodiscard]] std::string loss_advice(std::span<const WarningKind> lost);

/// "VQ", "VQS", "VQV" or "affine".
[[nodiscard]] std::string_view type_name(TransformType type);

/// The node's name, or `#index` if it has none.
[[nodiscard]] std::string node_label(const Skeleton& skeleton, std::size_t node);

/// A finding or a note in parts. None starts with a capital or ends with a full stop, and any but
/// `headline` may be empty.
struct Explanation {
  std::string headline{};  ///< What happens, to what, and when.
  std::string effect{};    ///< How far things are off: "its joint by 1 (50%)".
  std::string cause{};
  std::string engines{};
  std::string occurs{};  ///< Everywhere that it shows, if that is more than one place.
  std::string fix{};
};

/// Words about one asset. Text from the file reaches them only through `mark`, so a page can escape
/// and style it there; the rest holds no `<` or `&`.
class Wording {
 public:
  using Mark = std::function<std::string(std::string_view)>;

  /// Keeps a reference to `asset`. Without `mark`, names stand as they are. With it, all lengths
  /// are in centimetres, as a page's picture has them.
  explicit Wording(const Asset& asset, Mark mark = {}) : asset_(asset), mark_(std::move(mark)) {}

  [[nodiscard]] std::string node(std::size_t index) const;
  [[nodiscard]] std::string clip(std::size_t index) const;
  /// "2.71 cm". Both of these take the file's units.
  [[nodiscard]] std::string length(double amount) const;
  /// The same, then its share of `size`: "2.71 cm (1.1%)".
  [[nodiscard]] std::string distance(double amount, double size) const;
  /// "in the rest pose", or `in "Run" at 0.500 s`.
  [[nodiscard]] std::string when(const Moment& moment) const;

  /// `hand is 12 cm off in "Run" at 0.500 s`.
  [[nodiscard]] std::string worst_case(const Deviation& deviation) const;
  /// Whole sentences on the rate to set in engines that resample, where their default loses motion.
  [[nodiscard]] std::vector<std::string> import_advice(std::span<const EngineResult> engines,
                                                       double tolerance) const;

  /// "plays as authored in Unity, and differs in Unreal".
  [[nodiscard]] std::string verdict(const CheckReport& report) const;
  [[nodiscard]] Explanation explain(const Finding& finding, const CheckReport& report) const;
  [[nodiscard]] Explanation explain(const Note& note) const;
  [[nodiscard]] std::string narrowest_type(const CheckReport& report) const;
  /// Whole sentences on what shear will outlast a bake. Empty if the findings do not involve any.
  [[nodiscard]] std::vector<std::string> shear_caveats(const CheckReport& report) const;

  /// For a bake or an export whose output is this asset: its verdict, and whole sentences on what
  /// to do. `remedy` is those of them that are about one limit.
  [[nodiscard]] std::string verdict(const Converted& output) const;
  [[nodiscard]] std::vector<std::string> advice(const Converted& output) const;
  [[nodiscard]] std::string remedy(const Converted& output, ExportLimit limit) const;

  /// For a comparison whose source is this asset. The headline is its verdict, and the rest is
  /// empty unless something is over the tolerance.
  [[nodiscard]] Explanation explain(const CompareReport& report) const;
  /// What a comparison allowed for or could not pair up, one remark each.
  [[nodiscard]] std::vector<std::string> remarks(const CompareReport& report,
                                                 const Wording& other) const;

 private:
  [[nodiscard]] std::string marked(std::string_view text) const;
  [[nodiscard]] std::string clips(std::span<const std::size_t> indices, std::size_t most) const;
  [[nodiscard]] std::string nodes(std::span<const std::uint32_t> indices) const;
  [[nodiscard]] Explanation explain_skin(const Note& note) const;
  [[nodiscard]] Explanation explain_import(const Note& note) const;
  [[nodiscard]] Explanation explain_clips(const Note& note) const;
  [[nodiscard]] std::string cause_of(const Converted& output, ExportLimit limit) const;
  [[nodiscard]] std::string likely_cause(const CompareReport& report) const;

  const Asset& asset_;
  Mark mark_;
};

}  // namespace rigor::detail
