/// From a document to an asset.
#include <algorithm>
#include <map>

#include "rigor/document/detail/hidden_meshes.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/document/detail/triangles.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/io/detail/scenes.hpp"
#include "rigor/io/detail/triangles.hpp"
#include "source.hpp"

namespace rigor::detail {
namespace {

constexpr Influences no_influence{.weights = {}};

/// The vertices of several primitives of one mesh, end to end.
class VertexList {
 public:
  void append(const doc::Primitive& primitive, bool skinned) {
    const std::size_t first = positions_.size();
    positions_.insert(positions_.end(), primitive.positions.begin(), primitive.positions.end());
    if (skinned) append_influences(primitive, first);
    targets_.resize(primitive.morph_targets.size());
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const doc::MorphTarget& target = primitive.morph_targets[i];
      for (std::size_t k = 0; k < target.positions.size(); ++k) {
        targets_[i].vertices.push_back(static_cast<std::uint32_t>(first + target.vertices[k]));
        targets_[i].positions.push_back(target.positions[k]);
      }
    }
  }

  /// How many entries a skin needs to deform these vertices.
  [[nodiscard]] std::size_t entries_used() const { return entries_used_; }

  /// How many vertices `finish` found with no weight at all. They follow the skin's first joint.
  [[nodiscard]] std::size_t weightless() const { return weightless_; }

  /// The mesh without its node, skin and morph weights, unless it has no vertices.
  std::optional<Mesh> finish() {
    if (positions_.empty()) return std::nullopt;
    const auto share = []<class T>(T& list) { return std::make_shared<const T>(std::move(list)); };
    Mesh mesh;
    if (!sets_.empty()) {
      std::vector<float> sums = normalize_weights();
      const auto is_not_one = [](float sum) { return std::abs(sum - 1) > 1e-5F; };
      if (std::ranges::any_of(sums, is_not_one)) mesh.weight_sums = share(sums);
      mesh.influences = share(sets_);
    }
    if (!targets_.empty()) mesh.morph_targets = share(targets_);
    mesh.positions = share(positions_);
    return mesh;
  }

 private:
  void append_influences(const doc::Primitive& primitive, std::size_t first) {
    const std::size_t width = primitive.weights_per_vertex;
    sets_.resize(std::max(sets_.size(), (width + 3) / 4));
    for (std::vector<Influences>& set : sets_) set.resize(positions_.size(), no_influence);
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      for (std::size_t k = 0; k < width; ++k) {
        const float weight = primitive.weights[vertex * width + k];
        if (weight <= 0) continue;
        const std::uint16_t entry = primitive.joints[vertex * width + k];
        sets_[k / 4][first + vertex].entries[k % 4] = entry;
        sets_[k / 4][first + vertex].weights[k % 4] = weight;
        entries_used_ = std::max<std::size_t>(entries_used_, entry + 1U);
      }
    }
  }

  /// Returns what each vertex's weights summed to before.
  std::vector<float> normalize_weights() {
    std::vector<float> sums(positions_.size());
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
      double total = 0;
      for (const std::vector<Influences>& set : sets_) {
        for (const float weight : set[vertex].weights) total += weight;
      }
      sums[vertex] = static_cast<float>(std::min<double>(total, std::numeric_limits<float>::max()));
      if (total == 0) {
        sets_[0][vertex] = {};
        ++weightless_;
        continue;
      }
      for (std::vector<Influences>& set : sets_) {
        for (float& weight : set[vertex].weights) weight = static_cast<float>(weight / total);
      }
    }
    return sums;
  }

  std::vector<Vec3f> positions_;
  std::vector<std::vector<Influences>> sets_;
  std::vector<doc::MorphTarget> targets_;
  std::size_t entries_used_ = 0;
  std::size_t weightless_ = 0;
};

/// A mesh's primitives that a skin deforms, and those that it does not.
struct BuiltMesh {
  std::optional<Mesh> rigid;
  std::optional<Mesh> skinned;
  std::size_t entries_used = 0;
};

bool moves_alike(const doc::Primitive& a, const doc::Primitive& b) {
  return a.positions == b.positions && a.joints == b.joints && a.weights == b.weights &&
         a.morph_targets == b.morph_targets;
}

BuiltMesh build_mesh(const Document& document, std::uint32_t index, bool with_skin,
                     std::vector<Warning>& warnings) {
  VertexList rigid;
  VertexList skinned;
  const doc::Primitive* previous = nullptr;
  for (const doc::Primitive& primitive : document.meshes[index].primitives) {
    // Primitives often share all their vertices.
    if (primitive.positions.empty() || (previous && moves_alike(primitive, *previous))) continue;
    previous = &primitive;
    const bool is_skinned = with_skin && primitive.weights_per_vertex > 0;
    (is_skinned ? skinned : rigid).append(primitive, is_skinned);
  }
  BuiltMesh built{rigid.finish(), skinned.finish(), skinned.entries_used()};
  const auto names = std::make_shared<std::vector<std::string>>();
  for (const doc::Morph& morph : document.meshes[index].morphs) names->push_back(morph.name);
  for (std::optional<Mesh>* mesh : {&built.rigid, &built.skinned}) {
    if (*mesh && (*mesh)->morph_targets) (*mesh)->morph_names = names;
  }
  if (skinned.weightless() > 0) {
    warnings.push_back({WarningKind::skin, Severity::warning, place_of("meshes", index),
                        "vertices without a weight (" + std::to_string(skinned.weightless()) +
                            ") follow the skin's first joint"});
  }
  return built;
}

/// For each node, as `Mesh::is_shown`.
std::vector<bool> shown_nodes(const Document& document) {
  std::vector<bool> shown = nodes_in_scene(document);
  const std::vector<bool> hidden = hidden_nodes(document.nodes, document.clips);
  for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = shown[i] && !hidden[i];
  return shown;
}

void build_meshes(const Document& document, Asset& asset) {
  if (document.meshes.empty()) return;
  const std::vector<bool> shown = shown_nodes(document);
  std::map<std::pair<std::uint32_t, bool>, BuiltMesh> built;
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    const doc::Node& node = document.nodes[i];
    if (!node.mesh) continue;
    const auto [slot, is_new] = built.try_emplace({*node.mesh, node.skin.has_value()});
    if (is_new)
      slot->second = build_mesh(document, *node.mesh, node.skin.has_value(), asset.diagnostics);
    const auto& [rigid, skinned, entries_used] = slot->second;

    const auto add = [&](Mesh mesh, doc::Index skin) {
      mesh.node = i;
      mesh.skin = skin;
      mesh.morph_weights = morph_weights_of(document, node);
      mesh.dual_quaternion = skin ? document.skins[*skin].dual_quaternion : 0;
      mesh.is_shown = shown[i];
      asset.meshes.push_back(std::move(mesh));
    };
    if (rigid) add(*rigid, {});
    if (!skinned) continue;
    if (const std::size_t entries = asset.skins[*node.skin].size(); entries_used > entries) {
      throw Refusal(error_at(place_of("nodes", i, node.name),
                             "its mesh uses joint " + std::to_string(entries_used - 1) +
                                 ", and its skin has " + std::to_string(entries)));
    }
    add(*skinned, node.skin);
  }
}

}  // namespace

std::vector<TriangleMesh> read_triangles(const Asset& asset) {
  const std::vector<doc::Mesh> meshes = asset.source->read(Scope::faces).meshes;
  const std::vector<bool> shown = shown_nodes(*asset.storage);
  std::vector<TriangleMesh> all;
  for (std::uint32_t i = 0; i < asset.nodes.size(); ++i) {
    const doc::Node& node = asset.nodes[i];
    if (!node.mesh) continue;
    for (const doc::Primitive& primitive : meshes[*node.mesh].primitives) {
      const doc::Index skin = primitive.weights_per_vertex > 0 ? node.skin : std::nullopt;
      VertexList vertices;
      vertices.append(primitive, skin.has_value());
      std::optional<Mesh> mesh = vertices.finish();
      if (!mesh) continue;
      mesh->node = i;
      mesh->skin = skin;
      mesh->is_shown = shown[i];
      all.push_back({*std::move(mesh), triangle_list(primitive)});
    }
  }
  return all;
}

void require_valid(const Document& document) {
  if (std::optional<Error> error = validate(document)) throw Refusal(*std::move(error));
}

void move_to_file_clock(Document& document, std::size_t index) {
  constexpr float noticeable_seconds = 1e-4F;
  doc::Clip& clip = document.clips[index];
  const double offset = clip.time_offset;
  const float rounding = apply_time_offset(clip);
  if (rounding < noticeable_seconds) return;
  document.warnings.push_back(
      {WarningKind::time, Severity::loss, place_of("clips", index, clip.name),
       "it starts at " + std::to_string(std::llround(offset)) +
           " s, so rounding to floats moves its keys by up to " +
           std::to_string(std::llround(rounding * 1e6)) +
           " microseconds; 'rigor export' starts it at zero, which avoids that"});
}

Asset build_asset(std::shared_ptr<const Document> shared) {
  if (std::ranges::any_of(shared->clips, [](const doc::Clip& c) { return c.time_offset != 0; })) {
    Document moved = *shared;
    for (std::size_t i = 0; i < moved.clips.size(); ++i) move_to_file_clock(moved, i);
    shared = std::make_shared<const Document>(std::move(moved));
  }
  const Document& document = *shared;
  Asset asset{.format = document.format,
              .skeleton = or_refuse(Skeleton::build(to_joints(document.nodes)), "nodes"),
              .clip_info = document.clips,
              .diagnostics = document.warnings,
              .space = document.space,
              .nodes = document.nodes,
              .skins_list_every_bone = document.skins_list_every_bone,
              .storage = shared};
  for (const doc::Clip& clip : document.clips) {
    asset.clips.push_back(or_refuse(Clip::build(asset.skeleton, clip.tracks),
                                    place_of("clips", asset.clips.size(), clip.name)));
  }
  for (std::size_t i = 0; i < document.skins.size(); ++i) {
    const doc::Skin& skin = document.skins[i];
    asset.skins.push_back(or_refuse(Skin::build(asset.skeleton, skin.joints, skin.inverse_binds),
                                    place_of("skins", i)));
    asset.skin_names.push_back(skin.name);
  }
  build_meshes(document, asset);
  return asset;
}

}  // namespace rigor::detail
