/// Meshes and skins.
#include <tuple>

#include "gltf/extensions.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {
namespace {

/// All that Draco compresses.
auto geometry_of(const doc::Primitive& p) {
  return std::tie(p.positions, p.normals, p.tangents, p.uv_sets, p.color_sets, p.joints, p.weights,
                  p.topology, p.indices);
}

/// Whether the source's `record` of a primitive has Draco or meshopt data for its positions.
bool is_compressed(const Field& record, const Field& root) {
  if (record.extension(draco_name)) return true;
  const Field view = record["attributes"]["POSITION"].element_of(root["accessors"])["bufferView"];
  return view && meshopt_extension(view.element_of(root["bufferViews"]));
}

/// Whether `attributes` hold a number in a type that only `KHR_mesh_quantization` allows.
bool is_quantized(const Field& attributes, const Field& root) {
  return std::ranges::any_of(attributes.members(), [&](const auto& member) {
    const std::string_view name = member.first;
    const bool is_uv = name.starts_with("TEXCOORD_");
    if (!is_uv && name != "POSITION" && name != "NORMAL" && name != "TANGENT") return false;
    const Field accessor = member.second.element_of(root["accessors"]);
    const std::uint64_t type = accessor["componentType"].count();
    const bool is_unsigned = type == unsigned_byte || type == unsigned_short;
    return type != single_float && !(is_uv && is_unsigned && accessor["normalized"].is_true());
  });
}

/// Whether the source's `record` of a primitive is stored in a way that the output must avoid.
bool must_be_decoded(const Writing& writing, const Field& record) {
  if (writing.avoids(draco_name) && record.extension(draco_name)) return true;
  const auto has_integers = [&](const Field& attributes) {
    return is_quantized(attributes, writing.source_root);
  };
  return writing.avoids(quantization_name) &&
         (has_integers(record["attributes"]) ||
          std::ranges::any_of(record["targets"].elements(), has_integers));
}

/// Floats are held to unit length more strictly than the integers that they were.
doc::Primitive with_unit_directions(doc::Primitive primitive) {
  const auto unit = [](const Vec3f& v) { return v == Vec3f{} ? Vec3f{0, 1, 0} : normalize(v); };
  for (Vec3f& normal : primitive.normals) normal = unit(normal);
  for (std::array<float, 4>& tangent : primitive.tangents) {
    const auto [x, y, z] = unit({tangent[0], tangent[1], tangent[2]});
    tangent = {x, y, z, tangent[3] < 0 ? -1.0F : 1.0F};
  }
  return primitive;
}

enum class Encoding : std::uint8_t { as_it_was, plain };

class PrimitiveWriter {
 public:
  PrimitiveWriter(Writing& writing, const Slot& record, const doc::Primitive& primitive)
      : writing_(writing),
        record_(record),
        attributes_(record["attributes"]),
        primitive_(primitive) {}

  /// With `Encoding::plain`, nothing of the way that `original` was stored is kept.
  void write(const doc::Primitive& original, Encoding encoding) {
    if (primitive_.material != original.material)
      write_index(record_["material"], primitive_.material);
    if (primitive_.positions.empty()) return;

    // Compressed data cannot be patched, and nothing of the old fits a new number of vertices.
    const bool starts_over =
        primitive_.positions.size() != original.positions.size() ||
        (record_.extension(draco_name).field() &&
         (encoding == Encoding::plain || geometry_of(primitive_) != geometry_of(original)));
    if (starts_over) clear(original);
    const doc::Primitive nothing;
    const doc::Primitive& before = starts_over ? nothing : original;

    const doc::Primitive& floats_before = encoding == Encoding::plain ? nothing : before;
    write_attribute("POSITION", primitive_.positions, floats_before.positions, Use::positions);
    write_attribute("NORMAL", primitive_.normals, floats_before.normals);
    write_attribute("TANGENT", primitive_.tangents, floats_before.tangents);
    write_sets("TEXCOORD_", primitive_.uv_sets, floats_before.uv_sets);
    write_sets("COLOR_", primitive_.color_sets, before.color_sets);
    if (primitive_.joints != before.joints || primitive_.weights != before.weights) {
      write_weights(before);
    }
    if (primitive_.indices != before.indices) write_indices();
    if (primitive_.topology != before.topology) {
      record_["mode"].set(static_cast<int>(primitive_.topology));
    }
    if (primitive_.morph_targets != floats_before.morph_targets) write_morph_targets();
  }

 private:
  void clear(const doc::Primitive& original) {
    const std::size_t modelled = 1 + (original.normals.empty() ? 0 : 1) +
                                 (original.tangents.empty() ? 0 : 1) + original.uv_sets.size() +
                                 original.color_sets.size() + original.weights_per_vertex / 2;
    if (const Field old = attributes_.field(); old.members().size() > modelled) {
      writing_.warn(
          WarningKind::geometry, Severity::loss, old.place(),
          "the vertices were replaced, so attributes that rigor does not read are dropped");
    }
    record_.extension(draco_name).erase();
    for (const char* key : {"attributes", "indices", "mode", "targets"}) record_[key].erase();
  }

  template <class Element>
  void write_attribute(const std::string& name, const std::vector<Element>& elements,
                       const std::vector<Element>& before, Use use = Use::attribute) {
    if (elements == before) return;
    if (elements.empty()) return attributes_[name].erase();
    writing_.accessors.write(attributes_[name], elements, sizeof(Element) / sizeof(float), use);
  }

  template <class Set>
  void write_sets(const std::string& prefix, const std::vector<Set>& sets,
                  const std::vector<Set>& before) {
    const Set none;
    for (std::size_t i = 0; i < std::max(sets.size(), before.size()); ++i) {
      write_attribute(prefix + std::to_string(i), i < sets.size() ? sets[i] : none,
                      i < before.size() ? before[i] : none);
    }
  }

  /// glTF has them in sets of four.
  void write_weights(const doc::Primitive& before) {
    const std::size_t width = primitive_.weights_per_vertex;
    for (std::size_t first = 0; first < std::max<std::size_t>(width, before.weights_per_vertex);
         first += 4) {
      const Slot joints_slot = attributes_["JOINTS_" + std::to_string(first / 4)];
      const Slot weights_slot = attributes_["WEIGHTS_" + std::to_string(first / 4)];
      if (first >= width) {
        joints_slot.erase();
        weights_slot.erase();
        continue;
      }
      std::vector<std::uint16_t> joints(4 * primitive_.positions.size());
      std::vector<float> weights(joints.size());
      for (std::size_t i = 0; i < joints.size(); ++i) {
        const std::size_t at = i / 4 * width + first + i % 4;
        if (first + i % 4 >= width || primitive_.weights[at] == 0) continue;
        joints[i] = primitive_.joints[at];
        weights[i] = primitive_.weights[at];
      }
      if (std::ranges::max(joints) <= UINT8_MAX) {
        write_as<std::uint8_t>(joints_slot, joints, 4, Use::attribute);
      } else {
        write_as<std::uint16_t>(joints_slot, joints, 4, Use::attribute);
      }
      writing_.accessors.write(weights_slot, weights, 4, Use::attribute);
    }
  }

  void write_indices() {
    if (primitive_.indices.empty()) return record_["indices"].erase();
    // The largest value of a type is reserved, to restart a strip.
    if (primitive_.positions.size() <= UINT16_MAX) {
      write_as<std::uint16_t>(record_["indices"], primitive_.indices, 1, Use::indices);
    } else {
      write_as<std::uint32_t>(record_["indices"], primitive_.indices, 1, Use::indices);
    }
  }

  template <class Stored, class Number>
  void write_as(const Slot& reference, const std::vector<Number>& numbers, std::size_t width,
                Use use) {
    std::vector<Stored> stored(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) stored[i] = static_cast<Stored>(numbers[i]);
    writing_.accessors.write<Stored>(reference, stored, width, use);
  }

  /// Engines want the same attributes in every target, and each only where the primitive has it.
  void write_morph_targets() {
    const std::vector<doc::MorphTarget>& targets = primitive_.morph_targets;
    const Slot records = record_["targets"];
    records.erase();
    for (std::size_t i = 0; i < targets.size(); ++i) records.append(Json());
    const auto write_all = [&](const char* name, std::vector<Vec3f> doc::MorphTarget::*offsets,
                               Use use) {
      const auto has_offsets = [&](const doc::MorphTarget& target) {
        return !(target.*offsets).empty();
      };
      if (!attributes_[name].field() ||
          (use != Use::positions && std::ranges::none_of(targets, has_offsets)))
        return;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        writing_.accessors.write_offsets(records.at(i)[name], primitive_.positions.size(),
                                         targets[i].vertices, targets[i].*offsets, use);
      }
    };
    write_all("POSITION", &doc::MorphTarget::positions, Use::positions);
    write_all("NORMAL", &doc::MorphTarget::normals, Use::attribute);
    write_all("TANGENT", &doc::MorphTarget::tangents, Use::attribute);
  }

  Writing& writing_;
  const Slot& record_;
  Slot attributes_;
  const doc::Primitive& primitive_;
};

void write_morphs(const Slot& record, const doc::Mesh& mesh) {
  std::vector<std::string> names;
  std::vector<float> weights;
  for (const auto& [name, weight] : mesh.morphs) {
    names.push_back(name);
    weights.push_back(weight);
  }
  record["weights"].set_or_erase(!weights.empty(), Json::array(weights));
  const bool named = !std::ranges::all_of(names, &std::string::empty);
  record["extras"]["targetNames"].set_or_erase(named, Json::array(names));
}

}  // namespace

void write_meshes(Writing& writing) {
  // The source's primitives are numbered through all of its meshes.
  std::vector<std::pair<const doc::Primitive*, Field>> originals;
  for (std::size_t i = 0; i < writing.original.meshes.size(); ++i) {
    const Field records = writing.source_root["meshes"].at(i)["primitives"];
    const std::vector<doc::Primitive>& primitives = writing.original.meshes[i].primitives;
    for (std::size_t k = 0; k < primitives.size(); ++k)
      originals.emplace_back(&primitives[k], records.at(k));
  }

  const doc::Primitive fresh;
  bool loses_compression = false;
  const auto write_mesh = [&](const Slot& record, const doc::Mesh& mesh, const doc::Mesh& before,
                              auto) {
    if (mesh.morphs != before.morphs) write_morphs(record, mesh);
    const auto needs_decoding = [&](const Field& primitive) {
      return must_be_decoded(writing, primitive);
    };
    if (mesh.primitives == before.primitives &&
        std::ranges::none_of(record["primitives"].field().elements(), needs_decoding))
      return;
    const Slot records = record["primitives"];
    records.set(Json::array());
    for (const doc::Primitive& primitive : mesh.primitives) {
      const std::uint32_t index = primitive.provenance.index;
      const bool is_old =
          index < originals.size() && originals[index].first->provenance == primitive.provenance;
      const Slot added =
          records.at(records.append(is_old ? Json(originals[index].second) : Json()));
      if (!is_old && primitive.positions.empty()) added.field().refuse("has no vertices");
      const doc::Primitive& original = is_old ? *originals[index].first : fresh;
      if (is_old && needs_decoding(originals[index].second)) {
        PrimitiveWriter(writing, added, with_unit_directions(primitive))
            .write(original, Encoding::plain);
        continue;
      }
      PrimitiveWriter(writing, added, primitive).write(original, Encoding::as_it_was);
      loses_compression |= !original.positions.empty() &&
                           is_compressed(originals[index].second, writing.file.json.root()) &&
                           geometry_of(primitive) != geometry_of(original);
    }
  };
  writing.write_list(writing.file.json["meshes"], "meshes", &Document::meshes, write_mesh);
  if (loses_compression && !writing.options.compress) {
    writing.warn(WarningKind::geometry, Severity::warning, "meshes",
                 "vertices that changed are written without their Draco or meshopt compression, so "
                 "the file is larger; --compress makes it small again");
  }
}

void write_skins(Writing& writing) {
  const auto write_skin = [&](const Slot& record, const doc::Skin& skin, const doc::Skin& before,
                              auto) {
    if (skin.joints != before.joints) record["joints"].set(Json::array(skin.joints));
    write_index(record["skeleton"], skin.root);
    if (skin.inverse_binds == before.inverse_binds) return;
    if (skin.inverse_binds.empty()) return record["inverseBindMatrices"].erase();
    std::vector<std::array<float, 16>> matrices;
    matrices.reserve(skin.inverse_binds.size());
    for (const Affinef& matrix : skin.inverse_binds) matrices.push_back(to_4x4(matrix));
    writing.accessors.write(record["inverseBindMatrices"], matrices, 16, Use::matrices);
  };
  writing.write_list(writing.file.json["skins"], "skins", &Document::skins, write_skin);
}

}  // namespace rigor::gltf
