/// What the results of check, bake and export have in common, as plain values.
#pragma once

#include "bindings.hpp"
#include "rigor/report.hpp"

namespace rigor::python {

/// A list with commas, which may be empty.
template <class Item>
std::vector<Item> parsed(Result<std::vector<Item>> (*parse)(std::string_view),
                         std::string_view list) {
  return list.empty() ? std::vector<Item>() : unwrap(parse(list));
}

/// Engines, kinds or limits, by their names.
template <class Items>
py::list names_of(const Items& items) {
  return list_of(items, [](auto item) { return to_string(item); });
}

inline py::str text_of(const Report& report) {
  return py::str("\n").attr("join")(texts(report.lines));
}

/// In the order of `EngineResult` in `_check.py`.
inline py::tuple describe_engine(const EngineResult& one) {
  const WorstCase& worst = one.worst();
  return py::make_tuple(to_string(one.engine), one.passed, one.joint_distance, one.vertex_distance,
                        one.axis_error, worst.share, worst.moment.clip, worst.moment.time,
                        worst.node, one.import_fps);
}

/// The fields of `Converted` in `_converted.py`.
inline py::dict describe_converted(const Converted& made, const Report& report) {
  using namespace py::literals;
  return py::dict("passed"_a = made.passed(), "within_tolerance"_a = made.within_tolerance,
                  "limits"_a = names_of(made.limits), "lost"_a = names_of(made.lost),
                  "partly_measured"_a = made.partly_measured, "size"_a = made.size,
                  "vertices"_a = made.vertices, "joint_distance"_a = made.joint_distance,
                  "vertex_distance"_a = made.vertex_distance, "axis_error"_a = made.axis_error,
                  "cross_fade_distance"_a =
                      made.cross_fade ? std::optional(made.cross_fade->distance) : std::nullopt,
                  "engines"_a = list_of(made.engines, describe_engine),
                  "warnings"_a = texts(messages(made.diagnostics)), "_text"_a = text_of(report),
                  "_native"_a = made);
}

}  // namespace rigor::python
