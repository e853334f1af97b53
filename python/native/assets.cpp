/// Files: loading and baking. Reports cross as dictionaries of plain values.

#include "bindings.hpp"
#include "rigor/analysis.hpp"
#include "rigor/io.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::python {
namespace {

using namespace py::literals;

py::list describe_clips(const Asset& asset) {
  py::list clips;
  for (const doc::Clip& info : asset.clip_info) {
    clips.append(py::make_tuple(text(info.name), info.start, info.end));
  }
  return clips;
}

py::dict describe(const Baked& baked) {
  py::list splits;
  for (const Split& split : baked.splits) {
    splits.append(py::make_tuple(split.node, split.frame, text(split.frame_name)));
  }
  return py::dict("glb"_a = py::bytes(baked.glb), "splits"_a = splits,
                  "tracks_written"_a = baked.tracks_written, "keys_written"_a = baked.keys_written,
                  "size"_a = baked.size, "vertices"_a = baked.vertices,
                  "joint_distance"_a = baked.joint_distance,
                  "vertex_distance"_a = baked.vertex_distance, "axis_error"_a = baked.axis_error,
                  "within_tolerance"_a = baked.within_tolerance, "lost_shear"_a = baked.lost_shear,
                  "warnings"_a = texts(baked.warnings), "partly_measured"_a = baked.partly_measured,
                  "nodes_refitted"_a = baked.nodes_refitted, "joints_added"_a = baked.joints_added,
                  "cross_fade_distance"_a = baked.cross_fade_distance,
                  "lost_weights"_a = baked.lost_weights, "nodes_added"_a = baked.nodes_added);
}

py::list bake_all(const std::vector<Asset>& assets, bool for_classic, double tolerance,
                  const std::string& engines) {
  BakeOptions options{for_classic ? BakeTarget::classic : BakeTarget::any, tolerance};
  if (!engines.empty()) options.engines = unwrap(parse_engines(engines));
  std::vector<Result<Baked>> results;
  {
    const py::gil_scoped_release released;
    results = bake(assets, options);
  }
  py::list list;
  for (Result<Baked>& result : results) list.append(describe(unwrap(std::move(result))));
  return list;
}

void save(const std::filesystem::path& path, std::string_view bytes) {
  unwrap(detail::catch_refusal(path, [&] {
    detail::write_file(path, bytes);
    return true;
  }));
}

}  // namespace

void bind_assets(py::module_& module) {
  py::class_<Asset>(module, "Asset")
      .def_readonly("format", &Asset::format)
      .def("skeleton", [](const Asset& asset) { return asset.skeleton; })
      .def("clip", [](const Asset& asset, std::size_t index) { return asset.clips.at(index); })
      .def("clips", &describe_clips)
      .def("warnings", [](const Asset& asset) { return texts(messages(asset.diagnostics)); });
  module.def(
      "load",
      [](const std::filesystem::path& path, std::optional<ScaleRule> rule, bool outside,
         std::optional<double> unit,
         const std::vector<std::pair<std::string, ScaleRule>>& patterns) {
        LoadOptions options{.rule = rule, .allow_outside_files = outside, .metres_per_unit = unit};
        for (const auto& [pattern, its_rule] : patterns)
          options.node_rules.push_back({pattern, its_rule});
        return unwrap(load(path, options));
      },
      WithoutGil());

  module.def("bake", &bake_all);
  module.def("write_file", &save, WithoutGil());
}

}  // namespace rigor::python
