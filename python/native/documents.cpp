/// Documents. Their elements cross as tuples in the order of `_elements.py`, and arrays as bytes.
/// What Python does not show stays in a native document, which the edits are laid over.
#include <algorithm>
#include <cstring>
#include <tuple>

#include "bindings.hpp"
#include "rigor/document/detail/copy_material.hpp"
#include "rigor/io.hpp"

namespace rigor::python {
namespace {

/// Turns the members of an element into Python's values.
struct Unpacker {
  template <class... Members>
  py::tuple operator()(const Members&... members) const {
    return py::make_tuple(value(members)...);
  }

  static py::object value(const std::string& name) { return text(name); }
  static py::object value(const doc::Index& index) { return py::cast(index); }

  template <class Element>
  static py::object value(const std::vector<Element>& elements) {
    if constexpr (std::is_trivially_copyable_v<Element>) {
      return py::bytearray(reinterpret_cast<const char*>(elements.data()),
                           elements.size() * sizeof(Element));
    } else {
      py::list list;
      for (const Element& element : elements) list.append(value(element));
      return list;
    }
  }

  template <class Value>
  static py::object value(const Value& one);
};

/// Fills the members of an element from a tuple.
struct Packer {
  template <class... Members>
  void operator()(Members&... members) const {
    if (py::len(fields) != sizeof...(members)) throw py::value_error("an element is malformed");
    std::size_t next = 0;
    (fill(members, py::object(fields[next++])), ...);
  }

  static void fill(std::string& name, py::handle from) { name = from.cast<std::string>(); }
  static void fill(doc::Index& index, py::handle from) { index = from.cast<doc::Index>(); }

  template <class Element>
  static void fill(std::vector<Element>& elements, py::handle from) {
    if constexpr (std::is_trivially_copyable_v<Element>) {
      const auto bytes = from.cast<std::string_view>();
      if (bytes.size() % sizeof(Element) != 0) throw py::value_error("an array is malformed");
      elements.resize(bytes.size() / sizeof(Element));
      if (!bytes.empty())
        std::memcpy(static_cast<void*>(elements.data()), bytes.data(), bytes.size());
    } else {
      elements.clear();
      for (const py::handle element : from) fill(elements.emplace_back(), element);
    }
  }

  template <class Value>
  static void fill(Value& one, py::handle from);

  py::tuple fields;
};

/// Calls `visit` with the members of an element that cross. `Element` may be constant.
template <class Element, class Visit>
auto visit_members(Element& e, Visit&& visit) {
  using Plain = std::remove_const_t<Element>;
  if constexpr (std::same_as<Plain, doc::Provenance>) {
    return visit(e.file, e.index);
  } else if constexpr (std::same_as<Plain, Track>) {
    return visit(e.joint, e.part, e.interpolation, e.times, e.values);
  } else if constexpr (std::same_as<Plain, doc::Channel>) {
    return visit(e.kind, e.node, e.index, e.name, e.width, e.interpolation, e.times, e.values);
  } else if constexpr (std::same_as<Plain, doc::Event>) {
    return visit(e.time, e.name);
  } else if constexpr (std::same_as<Plain, doc::Clip>) {
    return visit(e.name, e.tracks, e.channels, e.events, e.start, e.end, e.time_offset,
                 e.provenance);
  } else if constexpr (std::same_as<Plain, doc::Skin>) {
    return visit(e.name, e.joints, e.inverse_binds, e.root, e.provenance);
  } else if constexpr (std::same_as<Plain, doc::MorphTarget>) {
    return visit(e.vertices, e.positions, e.normals, e.tangents);
  } else if constexpr (std::same_as<Plain, doc::Primitive>) {
    return visit(e.positions, e.indices, e.normals, e.tangents, e.uv_sets, e.color_sets,
                 e.weights_per_vertex, e.joints, e.weights, e.morph_targets, e.topology, e.material,
                 e.provenance);
  } else if constexpr (std::same_as<Plain, doc::Morph>) {
    return visit(e.name, e.weight);
  } else if constexpr (std::same_as<Plain, doc::Mesh>) {
    return visit(e.name, e.primitives, e.morphs, e.provenance);
  } else {
    static_assert(std::same_as<Plain, doc::Node>);
    return visit(e.name, e.parent, e.rule, e.mesh, e.skin);
  }
}

template <class Value>
py::object Unpacker::value(const Value& one) {
  if constexpr (std::is_enum_v<Value>) {
    return py::int_(static_cast<int>(one));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return py::cast(one);
  } else {
    return visit_members(one, Unpacker());
  }
}

template <class Value>
void Packer::fill(Value& one, py::handle from) {
  if constexpr (std::is_enum_v<Value>) {
    one = static_cast<Value>(from.cast<std::uint8_t>());
  } else if constexpr (std::is_arithmetic_v<Value>) {
    one = from.cast<Value>();
  } else {
    visit_members(one, Packer{from.cast<py::tuple>()});
  }
}

py::tuple unpack_document(const Document& document) {
  std::vector<VQVd> rests;
  rests.reserve(document.nodes.size());
  for (const doc::Node& node : document.nodes) rests.push_back(node.rest);
  const auto& [unit, right, up, front] = document.space;
  return Unpacker()(document.nodes, rests, document.clips, document.skins, document.meshes, unit,
                    std::vector{right, up, front});
}

/// A primitive, by its mesh and its index there, whose material is one of that document's.
using ForeignMaterial = std::tuple<std::size_t, std::size_t, const Document*>;

/// Python has no member for `member`, so an element takes it from its namesake in `base`.
template <class Element, class Value>
void keep_member(std::vector<Element>& elements, const std::vector<Element>& base,
                 Value Element::*member) {
  for (Element& element : elements) {
    const auto namesake = std::ranges::find(base, element.name, &Element::name);
    element.*member = namesake == base.end() ? Value{} : *namesake.*member;
  }
}

/// `fields` is laid out as `unpack_document` gives it.
Document pack_document(const Document& base, const py::tuple& fields,
                       const std::vector<ForeignMaterial>& foreign_materials) {
  Document document = base;
  std::vector<doc::Node> nodes;
  std::vector<VQVd> rests;
  std::vector<Vec3d> axes;
  Packer{fields}(nodes, rests, document.clips, document.skins, document.meshes,
                 document.space.metres_per_unit, axes);
  document.space = {document.space.metres_per_unit, axes.at(0), axes.at(1), axes.at(2)};
  keep_member(document.clips, base.clips, &doc::Clip::fps);
  keep_member(document.skins, base.skins, &doc::Skin::dual_quaternion);
  for (const auto& [mesh, primitive, home] : foreign_materials) {
    doc::Index& material = document.meshes.at(mesh).primitives.at(primitive).material;
    material = detail::copy_material(document, *home, material.value_or(0));
  }
  document.nodes.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    doc::Node& node = document.nodes[i];
    const auto members = [](auto&... all) { return std::tie(all...); };
    visit_members(node, members) = visit_members(nodes[i], members);
    node.rest = rests.at(i);
    // A node's own morph weights go with the morph targets that they were for.
    const bool has_mesh = node.mesh && *node.mesh < document.meshes.size();
    if (!has_mesh || document.meshes[*node.mesh].morphs.size() != node.morph_weights.size()) {
      node.morph_weights.clear();
    }
  }
  if (std::optional<Error> error = validate(document)) throw detail::Refusal(*std::move(error));
  return document;
}

py::tuple glb_of(const Document& document) {
  Glb glb;
  {
    const py::gil_scoped_release released;
    glb = unwrap(to_glb(document));
  }
  return py::make_tuple(py::bytes(glb.bytes), texts(messages(glb.warnings)));
}

Document with_nodes(Document document, const std::vector<std::uint32_t>& order) {
  if (std::optional<Error> error = keep_nodes(document, order))
    throw detail::Refusal(*std::move(error));
  return document;
}

Document without_unused(Document document) {
  remove_unused(document);
  return document;
}

/// The asset with another skeleton of the same parents. Its clips hold rest values, so they are
/// built again.
Asset with_skeleton(Asset asset, const Skeleton& skeleton) {
  const auto joints = skeleton.joints();
  if (!std::ranges::equal(joints, asset.skeleton.joints(), {}, &Joint::parent, &Joint::parent)) {
    throw detail::Refusal(
        "an asset's skeleton must keep its parents; edit asset.to_document() to change them");
  }
  asset.skeleton = skeleton;
  for (std::size_t i = 0; i < asset.clips.size(); ++i) {
    asset.clips[i] = unwrap(Clip::build(skeleton, asset.clip_info[i].tracks));
  }
  return asset;
}

}  // namespace

void bind_documents(py::module_& module) {
  py::class_<Document>(module, "Document")
      .def(py::init())
      .def("format", [](const Document& document) { return text(document.format); })
      .def("warnings", [](const Document& document) { return texts(messages(document.warnings)); })
      .def("node_count", [](const Document& document) { return document.nodes.size(); })
      .def("unpack", &unpack_document)
      .def("pack", &pack_document)
      .def("with_nodes", &with_nodes)
      .def("without_unused", &without_unused)
      .def("to_glb", &glb_of)
      .def(
          "to_asset", [](const Document& document) { return unwrap(to_asset(document)); },
          WithoutGil());
  module.def(
      "to_document", [](const Asset& asset) { return unwrap(to_document(asset)); }, WithoutGil());
  module.def("with_skeleton", &with_skeleton, WithoutGil());
}

}  // namespace rigor::python
