/// Packing one clip of an asset.

#include "bindings.hpp"
#include "rigor/io/asset.hpp"
#include "rigor/runtime/pack.hpp"

namespace rigor::python {
namespace {

/// A vertex's sets of four in a row, as `BindVertices` has them.
std::vector<Influences> influences_by_vertex(const Mesh& mesh) {
  if (!mesh.skin) return std::vector<Influences>(mesh.positions->size());
  std::vector<Influences> rows;
  for (std::size_t vertex = 0; vertex < mesh.positions->size(); ++vertex) {
    for (const std::vector<Influences>& set : *mesh.influences) rows.push_back(set[vertex]);
  }
  return rows;
}

/// Lengths are in metres, both ways. The precision holds at the asset's vertices.
std::tuple<Clip, std::size_t, std::size_t, double, double, double> pack_asset_clip(
    const Asset& asset, std::size_t index, double precision, double reach, double fps,
    double tolerance) {
  std::vector<Skin> skins;
  std::vector<std::vector<Influences>> influences;
  for (const Mesh& mesh : asset.meshes) {
    skins.push_back(mesh.skin ? asset.skins[*mesh.skin]
                              : unwrap(Skin::build(asset.skeleton, {&mesh.node, 1})));
    influences.push_back(influences_by_vertex(mesh));
  }
  std::vector<SkinnedVertices> meshes(skins.size());
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const Mesh& mesh = asset.meshes[i];
    meshes[i] = {&skins[i],
                 {.positions = *mesh.positions,
                  .influences = influences[i],
                  .influence_sets = mesh.skin ? mesh.influences->size() : 1}};
  }

  // Built anew, because the asset's rules may have been changed since its clips were.
  const Clip clip = unwrap(Clip::build(asset.skeleton, asset.storage->clips.at(index).tracks));
  const double metres = asset.space.metres_per_unit;
  const rigor::Packed packed =
      unwrap(pack(clip, {precision / metres, reach / metres, fps, meshes, tolerance / metres}));
  return {packed.clip,           packed.clip.size_in_bytes(),           clip.size_in_bytes(),
          packed.error * metres, packed.error_between_samples * metres, packed.fps};
}

}  // namespace

void bind_packing(py::module_& module) { module.def("pack", &pack_asset_clip, WithoutGil()); }

}  // namespace rigor::python
