/// Merging and retargeting. A map crosses as a list of tuples.
#include "retarget.hpp"

namespace rigor::python {
namespace {

using MapFields = std::vector<std::tuple<std::uint32_t, std::uint32_t, std::string>>;

edit::JointMap map_from(const MapFields& fields) {
  edit::JointMap map;
  for (const auto& [joint, source, role] : fields) map.joints.push_back({joint, source, role});
  return map;
}

py::list map_fields(const edit::JointMap& map) {
  return list_of(map.joints, [](const edit::MappedJoint& j) {
    return py::make_tuple(j.joint, j.source, text(j.role));
  });
}

py::list measure_fields(std::span<const edit::RetargetMeasure> measures) {
  return list_of(measures, [](const edit::RetargetMeasure& m) {
    return py::make_tuple(to_string(m.aspect), m.value, m.limit, m.clip, m.time, m.joint);
  });
}

}  // namespace

py::tuple merge_fields(const edit::MergeCost& cost,
                       std::span<const edit::RetargetMeasure> measures) {
  return py::make_tuple(map_fields(cost.map), measure_fields(measures),
                        texts(cost.unmatched_joints), texts(cost.unmatched_nodes), cost.distance,
                        to_string(cost.kinship), cost.similarity.scale,
                        texts(messages(cost.warnings)));
}

void bind_retargeting(py::module_& module) {
  module.def("merge_clips", [](const Document& model, const Document& source,
                               const std::optional<MapFields>& map) {
    auto edited = without_gil([&] {
      return map ? edit::retarget(model, source, map_from(*map)) : edit::merge_clips(model, source);
    });
    return py::make_tuple(std::move(edited.document), merge_fields(edited.cost));
  });
  module.def("map_joints", [](const Document& model, const Document& source) {
    return map_fields(without_gil([&] { return edit::map_joints(model, source); }));
  });
  module.def("measure_retargeting",
             [](const Document& source, const Document& result, const MapFields& map) {
               return measure_fields(without_gil(
                   [&] { return edit::measure_retargeting(source, result, map_from(map)); }));
             });
  module.def("write_joint_map",
             [](const MapFields& map, const Document& model, const Document& source) {
               for (const Document* document : {&model, &source}) {
                 if (const std::optional<Error> error = validate(*document))
                   throw py::value_error(error->message);
               }
               for (const auto& [joint, from, role] : map) {
                 if (joint >= model.nodes.size() || from >= source.nodes.size())
                   throw py::index_error("the map has a node that does not exist");
               }
               return text(edit::write_joint_map(map_from(map), model, source));
             });
  module.def("read_joint_map",
             [](const std::string& lines, const Document& model, const Document& source) {
               return map_fields(unwrap(edit::read_joint_map(lines, model, source)));
             });
}

}  // namespace rigor::python
