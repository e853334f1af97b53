#include "fbx/geometry/meshes.hpp"

#include <algorithm>
#include <tuple>

#include "fbx/geometry/primitives.hpp"
#include "fbx/geometry/skins.hpp"
#include "fbx/nodes/transform.hpp"

namespace rigor::fbx {
namespace {

/// A unit is one vertex, corner or weight that is stored. Only sharing, and blend shapes over many
/// corners, make more than a file holds.
Budget geometry_budget(const Tree& tree) {
  return {16'000'000 + tree.inflated_size,
          "its instances or its tangled polygons take more work than the limit for a file of this "
          "size"};
}

class MeshReader {
 public:
  MeshReader(const Scene& scene, detail::Scope scope, MaterialReader* materials, Document& document,
             Warnings& warnings)
      : scene_(scene),
        scope_(scope),
        budget_(geometry_budget(scene.tree())),
        materials_(materials),
        document_(document),
        warnings_(warnings) {}

  void read(const Object& model, bool is_drawn) {
    const std::vector<const Object*> geometries = model.sources_of("Geometry", "Mesh");
    if (geometries.empty()) return;
    if (geometries.size() > 1) {
      warnings_.lose(WarningKind::mesh, model.place(),
                     "of several meshes on one node, only the first is read");
    }
    const Object& geometry = *geometries[0];
    const Affined placement = geometric_transform(model);
    if (!is_finite(placement)) geometry.record->refuse("its geometric transform is not finite");
    const std::vector<const Object*> materials =
        materials_ ? model.sources_of("Material") : std::vector<const Object*>();
    const auto [entry, is_new] = shared_.try_emplace({&geometry, to_4x4(placement), materials});
    Shared& shared = entry->second;
    if (is_new) shared = read_shared(model, geometry, placement, materials);

    // Skins are numbered alike however much of the file is read.
    doc::Index skin;
    if (shared.is_skinned) {
      SharedSkin& known = skins_.at(&geometry);
      skin = skin_for(model, known);
      uses_.skinned.push_back({model.index, *skin, &geometry, known.deformer.needs_own_node,
                               known.deformer.bound_at, known.deformer.size});
    }
    if (!shared.mesh) return;
    if (materials_ && !is_drawn) {
      return warnings_.note(WarningKind::visibility, model.place(),
                            "a hidden mesh is not attached to its node, whose children are shown");
    }
    document_.nodes[model.index].mesh = shared.mesh;
    document_.nodes[model.index].skin = skin;
    budget_.spend(4 * document_.meshes[*shared.mesh].morphs.size(), model);
    for (auto [channel, use] : shared.channels) {
      use.node = model.index;
      uses_.morphs[channel].push_back(std::move(use));
    }
  }

  MeshUses uses() && { return std::move(uses_); }

 private:
  /// What nodes share where they share a geometry, its placement and its materials.
  struct Shared {
    doc::Index mesh;
    bool is_skinned = false;
    std::vector<std::pair<WeightProperty, MorphUse>> channels;
  };

  struct SharedSkin {
    SkinDeformer deformer;
    doc::Index latest;
  };

  std::vector<Vec3f> read_positions(const Object& geometry, const Affined& placement) {
    const Record& record = geometry.record->child("Vertices");
    const std::vector<double> xyz = record.array<double>();
    if (xyz.size() % 3 != 0) record.refuse("the count of numbers is not a multiple of 3");
    std::vector<Vec3f> points(xyz.size() / 3);
    budget_.spend(points.size() + geometry.record->children.size() + geometry.sources.size(),
                  geometry);
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = cast<float>(
          transform_point(Vec3d{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}, placement));
      if (!is_finite(points[i])) record.refuse("vertex " + std::to_string(i) + " is not finite");
    }
    return points;
  }

  Shared read_shared(const Object& model, const Object& geometry, const Affined& placement,
                     std::span<const Object* const> materials) {
    doc::Primitive points{.positions = read_positions(geometry, placement),
                          .topology = doc::Topology::points};
    if (points.positions.empty()) return {};
    std::optional<SkinDeformer> skin = read_skin(model, geometry, points, budget_, warnings_);
    BlendShapes shapes =
        read_blend_shapes(geometry, points.positions.size(), axes(placement), budget_, warnings_);
    points.morph_targets = std::move(shapes.targets);
    Shared shared{.is_skinned = skin.has_value(), .channels = std::move(shapes.channels)};
    if (skin) skins_.try_emplace(&geometry, SharedSkin{*std::move(skin)});

    doc::Mesh mesh{.name = model.name(), .morphs = std::move(shapes.morphs)};
    if (materials_) {
      const Surface surface = read_surface(model, *geometry.record, points.positions,
                                           scene_.is_from_blender(), budget_, warnings_);
      mesh.primitives = to_primitives(surface, points, model, budget_);
      for (doc::Primitive& primitive : mesh.primitives)
        give_material(primitive, materials, surface.uv_names);
    } else {
      if (scope_ == detail::Scope::faces) {
        const Surface surface =
            read_polygons(model, *geometry.record, points.positions, budget_, warnings_);
        points.indices = to_triangles(surface, points.positions, model, budget_);
        if (!points.indices.empty()) points.topology = doc::Topology::triangles;
      }
      mesh.primitives.push_back(std::move(points));
    }
    if (mesh.primitives.empty()) return shared;
    shared.mesh = static_cast<std::uint32_t>(document_.meshes.size());
    document_.meshes.push_back(std::move(mesh));
    return shared;
  }

  /// Replaces the primitive's place among its node's materials by the document's material.
  void give_material(doc::Primitive& primitive, std::span<const Object* const> materials,
                     std::span<const std::string_view> uv_names) {
    const std::uint32_t slot = primitive.material.value_or(0);
    primitive.material =
        materials_->read(slot < materials.size() ? materials[slot] : nullptr, uv_names);
    const doc::Material& material = document_.materials[*primitive.material];
    const auto is_used = [&](auto member) { return (material.*member).texture.has_value(); };
    if (primitive.uv_sets.empty() && std::ranges::any_of(doc::texture_slots, is_used))
      primitive.uv_sets.emplace_back(primitive.positions.size());
    // The tangents are those of the first UV set.
    if (material.normal_texture.uv_set != 0) primitive.tangents.clear();
  }

  std::uint32_t skin_for(const Object& model, SharedSkin& shared) {
    if (shared.latest && !shared.deformer.needs_own_node) return *shared.latest;
    budget_.spend(4 * shared.deformer.skin.joints.size(), model);
    shared.latest = static_cast<std::uint32_t>(document_.skins.size());
    doc::Skin& skin = document_.skins.emplace_back(shared.deformer.skin);
    if (shared.deformer.needs_own_node) {
      skin.joints.push_back(model.index);
      skin.inverse_binds.emplace_back();
    }
    return *shared.latest;
  }

  const Scene& scene_;
  detail::Scope scope_;
  Budget budget_;
  MaterialReader* materials_;
  Document& document_;
  Warnings& warnings_;
  std::map<std::tuple<const Object*, std::array<double, 16>, std::vector<const Object*>>, Shared>
      shared_;
  std::map<const Object*, SharedSkin> skins_;  // By geometry.
  MeshUses uses_;
};

}  // namespace

MeshUses read_meshes(const Scene& scene, detail::Scope scope, MaterialReader* materials,
                     const std::vector<bool>& undrawn, Document& document, Warnings& warnings) {
  MeshReader reader(scene, scope, materials, document, warnings);
  for (const Object* const model : scene.objects_of("Model"))
    reader.read(*model, !undrawn[model->index]);
  return std::move(reader).uses();
}

}  // namespace rigor::fbx
