/// Files: loading and baking. Reports cross as dictionaries of plain values.

#include "results.hpp"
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

py::dict describe_bake(const std::filesystem::path& source, const Baked& baked) {
  const auto split = [](const Split& one) {
    return py::make_tuple(one.node, one.frame, text(one.frame_name));
  };
  return py::dict(
      "glb"_a = py::bytes(baked.glb), "splits"_a = list_of(baked.refit.splits, split),
      "tracks_written"_a = baked.refit.tracks_written, "keys_written"_a = baked.refit.keys_written,
      "nodes_refitted"_a = baked.refit.refitted.size(),
      "joints_added"_a = baked.connected.joined.size(), "nodes_added"_a = baked.nodes_added,
      **describe_converted(baked, report_of(source, "The bake", baked)));
}

py::list bake_all(const std::vector<Asset>& assets, double tolerance, const std::string& engines,
                  const std::string& accept, bool compress) {
  const BakeOptions options{tolerance, parsed(parse_engines, engines), parsed(parse_kinds, accept),
                            compress};
  std::vector<Result<Baked>> results;
  {
    const py::gil_scoped_release released;
    results = bake(assets, options);
  }
  py::list list;
  for (std::size_t i = 0; i < assets.size(); ++i)
    list.append(describe_bake(assets[i].path, unwrap(std::move(results[i]))));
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
         std::optional<double> unit, std::optional<bool> z_is_up,
         const std::vector<std::pair<std::string, ScaleRule>>& patterns) {
        LoadOptions options{.rule = rule, .allow_outside_files = outside, .metres_per_unit = unit};
        if (z_is_up) options.up = *z_is_up ? UpAxis::z : UpAxis::y;
        for (const auto& [pattern, its_rule] : patterns)
          options.node_rules.push_back({pattern, its_rule});
        return unwrap(load(path, options));
      },
      WithoutGil());

  py::class_<Converted>(module, "Converted").def("files", [](const Converted& made) {
    return made.document.files;
  });
  module.def("bake", &bake_all);
  module.def("write_file", &save, WithoutGil());
}

}  // namespace rigor::python
