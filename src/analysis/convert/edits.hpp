/// Edits as the driver runs them. All of it throws a `Refusal`.
#pragma once

#include "rigor/analysis/converted.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/io/save.hpp"

namespace rigor::detail {

template <class T>
T value_or_refuse(Result<T> result) {
  if (!result) throw Refusal(result.error());
  return *std::move(result);
}

/// Runs a function of `rigor::edit` on `document`, in place, and returns its cost.
template <class Function, class... Arguments>
auto run_edit(Document& document, Function function, const Arguments&... arguments) {
  auto edited = value_or_refuse(function(std::move(document), arguments...));
  document = std::move(edited.document);
  return std::move(edited.cost);
}

/// Changes the output's document. `budget` is the share of the tolerance that it may use up.
using Edit = std::function<void(Converted& output, double budget)>;

/// A function of `rigor::edit`, whose cost goes to that member of the output.
template <class Cost, class Function, class... Arguments>
Edit edit_into(Cost Converted::*cost, Function function, Arguments... arguments) {
  return [=](Converted& output, double /*budget*/) {
    output.*cost = run_edit(output.document, function, arguments...);
  };
}

/// The same for one whose cost is not reported.
template <class Function, class... Arguments>
Edit edit_by(Function function, Arguments... arguments) {
  return [=](Converted& output, double /*budget*/) {
    run_edit(output.document, function, arguments...);
  };
}

/// `edit`, if one of `wanting` is among `engines`. Otherwise it does nothing.
[[nodiscard]] Edit only_for(std::initializer_list<Engine> wanting, std::span<const Engine> engines,
                            const Edit& edit);

/// How to write `document` so that all of `engines` load it.
[[nodiscard]] GlbOptions glb_options_for(std::span<const Engine> engines, const Document& document);

/// Refuses an assembly of which nothing is left to export.
void require_nodes(const Assembly& assembly);

/// The refit that suits all of `engines`, with both its tolerances set to `closeness`.
[[nodiscard]] edit::RefitOptions refit_for(std::span<const Engine> engines, double closeness);

/// Whether the engines' products of transforms all play the asset within `tolerance`, as it is.
[[nodiscard]] bool plays_as_authored(const Asset& asset, std::span<const Engine> engines,
                                     double tolerance);

/// Refits the output's document, unless `engines` play its source within `tolerance` already.
/// Either way it ends with rules that they follow.
void refit_if_needed(Converted& output, std::span<const Engine> engines,
                     const edit::RefitOptions& options, double tolerance);

}  // namespace rigor::detail
