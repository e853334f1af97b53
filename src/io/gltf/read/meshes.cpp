/// Meshes and skins.
#include <cstring>
#include <numeric>
#include <set>

#include "gltf/extensions.hpp"
#include "gltf/read/draco.hpp"
#include "gltf/read/reading.hpp"
#include "gltf/vocabulary.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::gltf {
namespace {

/// Real files have one set or two.
constexpr std::size_t max_influence_sets = 8;

/// Numbers as vectors or arrays of them.
template <class Element>
std::vector<Element> grouped(const std::vector<float>& numbers) {
  std::vector<Element> elements(numbers.size() * sizeof(float) / sizeof(Element));
  std::memcpy(static_cast<void*>(elements.data()), numbers.data(),
              elements.size() * sizeof(Element));
  return elements;
}

/// Draco rounds each weight alone, which is no fault of the author's, so sums that are nearly 1 are
/// made 1 again.
void undo_rounding(std::span<float> weights, std::size_t per_vertex) {
  for (std::size_t first = 0; first < weights.size(); first += per_vertex) {
    const std::span<float> shares = weights.subspan(first, per_vertex);
    const float sum = std::accumulate(shares.begin(), shares.end(), 0.0F);
    if (std::abs(sum - 1) > 0.01F) continue;
    for (float& share : shares) share /= sum;
  }
}

bool needs_draco(const Accessors& accessors, const Field& primitive) {
  return primitive.extension(draco_name) &&
         !accessors.find(primitive["attributes"]["POSITION"])["bufferView"];
}

/// Reads the parts of one primitive, from accessors or from its Draco data. Positions come first.
class PrimitiveReader {
 public:
  PrimitiveReader(Reading& reading, const Field& record, doc::Primitive& primitive)
      : reading_(reading),
        record_(record),
        attributes_(record["attributes"]),
        primitive_(primitive) {}

  void decompress() {
    const Field draco = record_.extension(draco_name);
    const Field view = draco["bufferView"].element_of(reading_.root["bufferViews"]);
    const std::string_view bytes = slice(reading_.source.file, view);
    reading_.optional.spend(draco, bytes.size());
    draco_ = detail::or_refuse(decode_draco(bytes), draco.place());
  }

  void read_positions(Accessors& accessors) {
    primitive_.positions = grouped<Vec3f>(numbers(accessors, "POSITION", 3));
  }

  void read_weights(Accessors& accessors) {
    std::size_t sets = 0;
    while (attributes_["JOINTS_" + std::to_string(sets)]) {
      if (++sets > max_influence_sets) {
        attributes_.refuse("passes the limit of 32 joints a vertex", ErrorKind::limit);
      }
    }
    const std::size_t width = 4 * sets;
    std::vector<std::uint16_t> joints(width * primitive_.positions.size());
    std::vector<float> weights(joints.size());
    for (std::size_t set = 0; set < sets; ++set) {
      const std::string joints_name = "JOINTS_" + std::to_string(set);
      const std::vector<float> entries = numbers(accessors, joints_name, 4);
      const std::vector<float> shares = numbers(accessors, "WEIGHTS_" + std::to_string(set), 4);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        if (shares[i] <= 0) continue;  // Exporters leave any entry beside a weight of zero.
        if (entries[i] < 0 || entries[i] > UINT16_MAX) {
          attributes_[joints_name].refuse("holds no joint indices");
        }
        const std::size_t at = i / 4 * width + 4 * set + i % 4;
        joints[at] = static_cast<std::uint16_t>(entries[i]);
        weights[at] = shares[i];
      }
    }
    if (draco_) undo_rounding(weights, width);
    primitive_.weights_per_vertex = static_cast<std::uint32_t>(width);
    primitive_.joints = std::move(joints);
    primitive_.weights = std::move(weights);
  }

  void read_morph_targets() {
    std::vector<doc::MorphTarget> targets;
    for (const Field& target : record_["targets"].elements())
      targets.push_back(read_target(target));
    primitive_.morph_targets = std::move(targets);
  }

  void read_faces() {
    const std::uint64_t mode = record_["mode"].count_or(4);
    if (mode > 6) record_["mode"].refuse("is not a mode of glTF");
    primitive_.topology = static_cast<doc::Topology>(mode);
    if (!draco_ && !record_["indices"]) return;
    std::vector<std::uint32_t> indices =
        draco_ ? std::move(draco_->indices) : reading_.optional.read_indices(record_["indices"]);
    if (!indices.empty() && std::ranges::max(indices) >= primitive_.positions.size()) {
      record_["indices"].refuse("names a vertex that is out of range");
    }
    if (draco_) primitive_.topology = doc::Topology::triangles;
    primitive_.indices = std::move(indices);
  }

  void read_surface() {
    Accessors& accessors = reading_.optional;
    if (attributes_["NORMAL"]) primitive_.normals = grouped<Vec3f>(numbers(accessors, "NORMAL", 3));
    if (attributes_["TANGENT"]) {
      primitive_.tangents = grouped<std::array<float, 4>>(numbers(accessors, "TANGENT", 4));
    }
    for (std::string name;
         attributes_[name = "TEXCOORD_" + std::to_string(primitive_.uv_sets.size())];) {
      primitive_.uv_sets.push_back(grouped<std::array<float, 2>>(numbers(accessors, name, 2)));
    }
    for (std::string name;
         attributes_[name = "COLOR_" + std::to_string(primitive_.color_sets.size())];) {
      const std::size_t width = accessors.width(attributes_[name]) == 3 ? 3 : 4;
      const std::vector<float> channels = numbers(accessors, name, width);
      auto& colors = primitive_.color_sets.emplace_back(primitive_.positions.size(),
                                                        std::array<float, 4>{1, 1, 1, 1});
      for (std::size_t i = 0; i < channels.size(); ++i) colors[i / width][i % width] = channels[i];
    }
  }

 private:
  std::vector<float> numbers(Accessors& accessors, const std::string& name, std::size_t width) {
    const Field reference = attributes_[name];
    const Field id = draco_ ? record_.extension(draco_name)["attributes"][name] : Field();
    std::vector<float> read =
        id ? draco_numbers(reference, id, width) : accessors.read(reference, width);
    if (name != "POSITION") require_one_each(reference, read.size() / width);
    return read;
  }

  std::vector<float> draco_numbers(const Field& reference, const Field& id, std::size_t width) {
    const auto found = draco_->attributes.find(static_cast<std::uint32_t>(id.count()));
    if (found == draco_->attributes.end() || found->second.width != width ||
        found->second.numbers.empty()) {
      id.refuse("names no such attribute in the Draco data");
    }
    std::vector<float> read = found->second.numbers;
    reading_.optional.spend(id, read.size() * sizeof(float));
    const bool normalized = reading_.optional.find(reference)["normalized"].is_true();
    for (float& number : read) {
      if (!detail::is_finite(number)) id.refuse("holds a number that is not finite");
      if (normalized) number = std::max(number / found->second.largest, -1.0F);
    }
    return read;
  }

  void require_one_each(const Field& reference, std::size_t elements) const {
    if (elements == primitive_.positions.size()) return;
    reference.refuse("it and the positions differ in number: " + std::to_string(elements) +
                     " and " + std::to_string(primitive_.positions.size()));
  }

  doc::MorphTarget read_target(const Field& record) {
    const bool whole = reading_.scope == detail::Scope::everything;
    doc::MorphTarget target;
    const std::array lists{&target.positions, &target.normals, &target.tangents};
    constexpr Names<3> names{"POSITION", "NORMAL", "TANGENT"};
    for (std::size_t i = 0; i < (whole ? 3 : 1); ++i) {
      if (!record[names[i]]) continue;
      *lists[i] = grouped<Vec3f>(reading_.optional.read(record[names[i]], 3));
      require_one_each(record[names[i]], lists[i]->size());
    }
    if (std::ranges::all_of(lists, [](const auto* list) { return list->empty(); })) return target;
    for (std::uint32_t vertex = 0; vertex < primitive_.positions.size(); ++vertex) {
      const auto moves = [&](const auto* list) {
        return !list->empty() && (*list)[vertex] != Vec3f{};
      };
      if (std::ranges::any_of(lists, moves)) target.vertices.push_back(vertex);
    }
    for (std::vector<Vec3f>* list : lists) {
      if (list->empty()) continue;
      std::vector<Vec3f> moved;
      moved.reserve(target.vertices.size());
      for (const std::uint32_t vertex : target.vertices) moved.push_back((*list)[vertex]);
      *list = std::move(moved);
    }
    return target;
  }

  Reading& reading_;
  const Field& record_;
  Field attributes_;
  doc::Primitive& primitive_;
  std::optional<DracoMesh> draco_;
};

/// How the nodes use a mesh, which settles how much of it is required.
enum class MeshUse : std::uint8_t { none, rigid, skinned };

/// Returns why its Draco data could not be decoded, if so.
std::optional<std::string> read_primitive(Reading& reading, const Field& record, MeshUse use,
                                          doc::Primitive& primitive) {
  const bool whole = reading.scope == detail::Scope::everything;
  PrimitiveReader reader(reading, record, primitive);
  const auto read_part = [&](bool is_required, void (PrimitiveReader::*part)(Accessors&)) {
    if (is_required) (reader.*part)(reading.required);
    return is_required ||
           reading.attempt(WarningKind::geometry, [&] { (reader.*part)(reading.optional); });
  };

  if (needs_draco(reading.required, record)) {
    try {
      reader.decompress();
      reader.read_positions(reading.optional);
      reader.read_weights(reading.optional);
    } catch (const detail::Refusal& refusal) {
      primitive.positions.clear();
      return refusal.what();
    }
  } else {
    if (!read_part(use != MeshUse::none, &PrimitiveReader::read_positions)) return {};
    if (reading.scope != detail::Scope::motion || use == MeshUse::skinned)
      read_part(use == MeshUse::skinned, &PrimitiveReader::read_weights);
  }
  reading.attempt(WarningKind::unmeasured, [&] { reader.read_morph_targets(); });
  if (reading.scope == detail::Scope::motion) return {};
  reading.attempt(WarningKind::geometry, [&] { reader.read_faces(); });
  if (whole) reading.attempt(WarningKind::geometry, [&] { reader.read_surface(); });
  return {};
}

void read_morphs(Reading& reading, const Field& record, doc::Mesh& mesh) {
  std::size_t count = 0;
  for (const Field& primitive : record["primitives"].elements()) {
    count = std::max(count, primitive["targets"].elements().size());
  }
  reading.required.spend(record, count * mesh.primitives.size() * sizeof(doc::MorphTarget));
  for (doc::Primitive& primitive : mesh.primitives) primitive.morph_targets.resize(count);
  mesh.morphs.resize(count);
  const std::vector<Field> names = record["extras"].find("targetNames").elements();
  for (std::size_t i = 0; i < std::min(count, names.size()); ++i) {
    if (names[i].type() == JsonType::text) mesh.morphs[i].name = names[i].text();
  }
  reading.attempt(WarningKind::unmeasured, [&] {
    for (std::size_t i = 0; i < count; ++i)
      mesh.morphs[i].weight = record["weights"].at(i).float_or(0);
  });
}

/// Equal for primitives that take their positions and weights from the same data.
std::vector<std::uint64_t> vertex_sources(const Field& primitive) {
  const Field attributes = primitive["attributes"];
  std::vector<std::uint64_t> sources{attributes["POSITION"].count()};
  const auto add = [&](const Field& index) {
    sources.push_back(index.is_count() ? index.count() : UINT64_MAX);
  };
  add(primitive.extension(draco_name).find("bufferView"));
  for (std::size_t set = 0; set < max_influence_sets; ++set) {
    const Field joints = attributes["JOINTS_" + std::to_string(set)];
    if (!joints) break;
    add(joints);
    add(attributes["WEIGHTS_" + std::to_string(set)]);
  }
  return sources;
}

/// `first_primitive` counts the primitives of the meshes before this one.
doc::Mesh read_mesh(Reading& reading, const Field& record, MeshUse use, std::size_t first_primitive,
                    std::vector<std::pair<std::string, std::string>>& undecoded) {
  const bool whole = reading.scope == detail::Scope::everything;
  doc::Mesh mesh{.name = name_of(record)};
  std::set<std::vector<std::uint64_t>> seen;
  const Field primitives = record["primitives"];
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    const Field primitive = primitives.at(i);
    doc::Primitive& read = mesh.primitives.emplace_back();
    read.provenance = reading.provenance(first_primitive + i);
    if (whole && primitive["material"]) {
      reading.attempt(WarningKind::material, [&] {
        read.material = primitive["material"].index_into(reading.root["materials"]);
      });
    }
    if (!primitive["attributes"]["POSITION"]) continue;

    // Primitives often share all their vertices, and those need measuring only once.
    const bool is_new = primitive["targets"] || seen.insert(vertex_sources(primitive)).second;
    if (!is_new && reading.scope == detail::Scope::motion) continue;
    if (const auto fault = read_primitive(reading, primitive, is_new ? use : MeshUse::none, read)) {
      undecoded.emplace_back(record.place(), *fault);
    }
  }
  read_morphs(reading, record, mesh);
  return mesh;
}

void read_node_use(Reading& reading, const Field& record, doc::Node& node) {
  if (record.extension(instancing_name)) {
    reading.warn(WarningKind::unmeasured, describe(record),
                 "its mesh is measured once, at the node, not at each instance");
  }
  if (!record["weights"]) return;
  reading.attempt(WarningKind::unmeasured, [&] {
    std::vector<float> weights(reading.document.meshes[*node.mesh].morphs.size());
    record["weights"].read_numbers(weights);
    node.morph_weights = std::move(weights);
  });
}

std::vector<Affinef> read_inverse_binds(const Field& reference, std::size_t joints,
                                        Accessors& accessors) {
  if (!reference) return {};
  const auto stored = grouped<std::array<float, 16>>(accessors.read(reference, 16));
  if (stored.size() < joints) {
    reference.refuse("has " + std::to_string(stored.size()) + " matrices for " +
                     std::to_string(joints) + " joints");
  }
  std::vector<Affinef> matrices;
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const std::optional<Affinef> matrix = from_4x4(stored[joint], 1e-3F);
    if (!matrix) reference.refuse("matrix " + std::to_string(joint) + " is not affine");
    matrices.push_back(*matrix);
  }
  return matrices;
}

}  // namespace

void read_skins(Reading& reading) {
  const Field nodes = reading.root["nodes"];
  const Field records = reading.root["skins"];
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Field record = records.at(i);
    doc::Skin skin{.name = record["name"].text_or(""), .provenance = reading.provenance(i)};
    if (record["skeleton"]) skin.root = record["skeleton"].index_into(nodes);
    const Field joints = record["joints"];
    if (joints.size() == 0) joints.refuse("a skin needs at least one joint");
    for (const Field& joint : joints.elements()) skin.joints.push_back(joint.index_into(nodes));
    skin.inverse_binds =
        read_inverse_binds(record["inverseBindMatrices"], skin.joints.size(), reading.required);
    reading.document.skins.push_back(std::move(skin));
  }
}

void read_meshes(Reading& reading) {
  Document& document = reading.document;
  const std::vector<Field> records = reading.root["meshes"].elements();
  std::vector<MeshUse> uses(records.size());
  for (const doc::Node& node : document.nodes) {
    if (node.mesh)
      uses[*node.mesh] = std::max(uses[*node.mesh], node.skin ? MeshUse::skinned : MeshUse::rigid);
  }

  std::vector<std::pair<std::string, std::string>> undecoded;  // The mesh, and the cause.
  std::size_t primitives = 0;
  document.meshes.resize(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (uses[i] == MeshUse::none && reading.scope != detail::Scope::everything) continue;
    document.meshes[i] = read_mesh(reading, records[i], uses[i], primitives, undecoded);
    document.meshes[i].provenance = reading.provenance(i);
    primitives += document.meshes[i].primitives.size();
  }
  if (!undecoded.empty()) {
    const auto& [mesh, cause] = undecoded.front();
    reading.warn(WarningKind::unmeasured,
                 mesh + (undecoded.back().first != mesh ? " and others" : ""),
                 "vertices compressed with Draco are kept, but not measured (" + cause + ')');
  }

  const Field nodes = reading.root["nodes"];
  for (std::size_t i = 0; i < document.nodes.size(); ++i) {
    if (document.nodes[i].mesh) read_node_use(reading, nodes.at(i), document.nodes[i]);
  }
}

}  // namespace rigor::gltf
