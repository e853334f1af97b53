#include "bindings.hpp"
#include "rigor/analysis/export.hpp"
#include "rigor/draw.hpp"

namespace rigor::python {
namespace {

/// The numbers of one VQV keep their parts, and those of one Affine are split as `draw` sees fit.
template <class Transform>
DrawnTransform from_numbers(const std::array<double, sizeof(Transform) / sizeof(double)>& numbers) {
  const auto transform = std::bit_cast<Transform>(numbers);
  if constexpr (std::same_as<Transform, VQVd>) {
    return {.parts = transform};
  } else {
    return to_drawn_transform(transform);
  }
}

template <class... Arguments>
auto unwrapping(Result<std::string> (*draw)(Arguments...)) {
  return [draw](Arguments... arguments) { return unwrap(draw(arguments...)); };
}

std::string draw_inverses(const std::vector<DrawnTransform>& transforms) {
  return unwrap(draw_inverse(transforms));
}

std::string draw_rig(const Asset& asset, std::optional<std::size_t> clip, float time,
                     std::optional<ScaleRule> first, std::optional<ScaleRule> second) {
  return unwrap(draw_pose(asset, {.clip = clip, .time = time, .first = first, .second = second}));
}

std::string draw_findings(const Asset& asset, const CheckReport& report) {
  return draw_report(std::array{ReportEntry(asset, report)});
}

std::string draw_comparison(const Asset& source, const Asset& other, const CompareReport& report) {
  return draw_report(std::array{ReportEntry(source, other, report)});
}

std::string draw_export(const std::filesystem::path& name, const Converted& made) {
  return draw_report(std::array{ReportEntry(name, made)});
}

}  // namespace

void bind_pictures(py::module_& module) {
  py::class_<DrawnTransform>(module, "DrawnTransform")
      .def_static("parse", [](std::string_view words) { return unwrap(parse_transform(words)); })
      .def_static("from_vqv", &from_numbers<VQVd>)
      .def_static("from_affine", &from_numbers<Affined>);
  module.def("draw_transform", unwrapping(&draw_transform), WithoutGil());
  module.def("draw_product", unwrapping(&draw_product), WithoutGil());
  module.def("draw_interpolation", unwrapping(&draw_interpolation), WithoutGil());
  module.def("draw_inverse", &draw_inverses, WithoutGil());
  module.def("draw_pose", &draw_rig, WithoutGil());
  module.def("draw_report", &draw_findings, WithoutGil());
  module.def("draw_comparison", &draw_comparison, WithoutGil());
  module.def("draw_export", &draw_export, WithoutGil());
}

}  // namespace rigor::python
