#include "rig/surface.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/document/detail/triangles.hpp"

namespace rigor::draw {
namespace {

/// Finds the vertex of an asset's mesh that a vertex of its document stands for. The two differ in
/// number where the document splits a point along the seams of its normals or its texture.
class VertexFinder {
 public:
  explicit VertexFinder(const Mesh& mesh) : mesh_(mesh) {
    for (std::uint32_t vertex = 0; vertex < mesh.positions->size(); ++vertex) {
      keys_.push_back(key_of((*mesh.positions)[vertex],
                             detail::heaviest_entry(detail::weights_of(mesh), vertex), vertex));
    }
    std::ranges::sort(keys_);
  }

  /// `first` is how many vertices the mesh's earlier primitives have.
  [[nodiscard]] std::optional<std::uint32_t> find(const doc::Primitive& primitive,
                                                  std::size_t first, std::size_t vertex) const {
    const Vec3f& position = primitive.positions[vertex];
    // Vertices in one place, such as closed lips, may morph apart.
    const std::size_t same = first + vertex;
    if (mesh_.morph_targets && same < keys_.size() && (*mesh_.positions)[same] == position) {
      return static_cast<std::uint32_t>(same);
    }
    for (const std::uint32_t entry : {heaviest_of(primitive, vertex), std::uint32_t{0}}) {
      const Key wanted = key_of(position, entry, 0);
      const auto found = std::ranges::lower_bound(keys_, wanted);
      if (found != keys_.end() && std::equal(wanted.begin(), wanted.begin() + 3, found->begin())) {
        return found->back();
      }
    }
    return std::nullopt;
  }

 private:
  using Key = std::array<std::uint32_t, 5>;

  static Key key_of(const Vec3f& p, std::uint32_t entry, std::uint32_t vertex) {
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value + 0.0F); };
    return {bits(p.x), bits(p.y), bits(p.z), entry, vertex};
  }

  static std::uint32_t heaviest_of(const doc::Primitive& primitive, std::size_t vertex) {
    const std::size_t width = primitive.weights_per_vertex;
    if (width == 0) return 0;
    const std::span weights = std::span(primitive.weights).subspan(vertex * width, width);
    const auto heaviest = std::ranges::max_element(weights) - weights.begin();
    return primitive.joints[vertex * width + static_cast<std::size_t>(heaviest)];
  }

  const Mesh& mesh_;
  std::vector<Key> keys_;
};

void add_mesh(Surface& surface, std::uint32_t index, const Mesh& mesh, const Document& document) {
  const doc::Node& node = document.nodes[mesh.node];
  const VertexFinder finder(mesh);
  std::map<std::pair<std::uint32_t, VertexLook>, std::uint32_t> added;
  std::size_t first = 0;
  for (const doc::Primitive& primitive : document.meshes[*node.mesh].primitives) {
    if ((node.skin && primitive.weights_per_vertex > 0) != mesh.skin.has_value()) continue;
    const std::vector<VertexLook> looks = surface.paints.add(document, primitive);
    std::vector<std::optional<std::uint32_t>> places(looks.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      const std::optional<std::uint32_t> vertex = finder.find(primitive, first, i);
      if (!vertex) continue;
      const auto [place, is_new] = added.try_emplace(
          {*vertex, looks[i]}, static_cast<std::uint32_t>(surface.vertices.size()));
      places[i] = place->second;
      if (!is_new) continue;
      surface.vertices.push_back({index, *vertex});
      surface.looks.push_back(looks[i]);
    }
    first += places.size();

    const std::vector<std::uint32_t> corners = detail::triangle_list(primitive);
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      const std::array three{places[corners[i]], places[corners[i + 1]], places[corners[i + 2]]};
      const auto& [a, b, c] = three;
      if (a && b && c) surface.corners.insert(surface.corners.end(), {*a, *b, *c});
    }
  }
}

/// A surface in which vertices that are alike have become one, since copies hold a simplifier back.
struct WeldedSurface {
  std::vector<Vec3f> positions;
  std::vector<std::vector<std::uint32_t>> copies;  ///< The surface's vertices that each stands for.
  std::vector<std::uint32_t> corners;
};

enum class Seams : std::uint8_t { kept, welded };

WeldedSurface weld(const Surface& surface, std::span<const Vec3f> positions, Seams seams) {
  struct Key {
    Vec3f position;
    VertexLook look;
  };
  std::vector<Key> keys(positions.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const VertexLook& look = surface.looks[i];
    keys[i] = {positions[i],
               seams == Seams::kept ? VertexLook{look.paint, 0, look.uv} : VertexLook{}};
  }
  std::vector<std::uint32_t> numbers(keys.size());
  const std::size_t count = meshopt_generateVertexRemap(numbers.data(), nullptr, keys.size(),
                                                        keys.data(), keys.size(), sizeof(Key));
  WeldedSurface welded{std::vector<Vec3f>(count), std::vector<std::vector<std::uint32_t>>(count),
                       surface.corners};
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    welded.positions[numbers[i]] = positions[i];
    welded.copies[numbers[i]].push_back(i);
  }
  for (std::uint32_t& corner : welded.corners) corner = numbers[corner];
  return welded;
}

/// The copies of a welded triangle's corners that lie closest together in one texture.
std::array<std::uint32_t, 3> closest_copies(const Surface& surface, const WeldedSurface& welded,
                                            std::span<const std::uint32_t> triangle) {
  const auto copies = [&](std::size_t corner) {
    const std::span all(welded.copies[triangle[corner]]);
    return all.first(std::min<std::size_t>(all.size(), 6));
  };
  const auto apart = [&](std::uint32_t from, std::uint32_t to) {
    const VertexLook& a = surface.looks[from];
    const VertexLook& b = surface.looks[to];
    return a.paint != b.paint ? 1e6F : std::abs(a.uv[0] - b.uv[0]) + std::abs(a.uv[1] - b.uv[1]);
  };
  std::array best{copies(0)[0], copies(1)[0], copies(2)[0]};
  float least = std::numeric_limits<float>::max();
  for (const std::uint32_t a : copies(0)) {
    for (const std::uint32_t b : copies(1)) {
      for (const std::uint32_t c : copies(2)) {
        const float around = apart(a, b) + apart(b, c) + apart(c, a);
        if (around < least) best = {a, b, c};
        least = std::min(least, around);
      }
    }
  }
  return best;
}

/// The seams of textures are kept if that is enough.
std::vector<std::uint32_t> fewer_corners(const Surface& surface, std::span<const Vec3f> positions,
                                         std::size_t most) {
  WeldedSurface welded;
  std::vector<std::uint32_t> fewer(surface.corners.size());
  std::size_t count = 0;
  for (const Seams seams : {Seams::kept, Seams::welded}) {
    welded = weld(surface, positions, seams);
    count = meshopt_simplify(fewer.data(), welded.corners.data(), welded.corners.size(),
                             &welded.positions[0].x, welded.positions.size(), sizeof(Vec3f), most,
                             0.05F, 0, nullptr);
    if (count <= most) break;
  }
  // A heap of separate pieces cannot get there and keep its topology.
  if (count > most) {
    count = meshopt_simplifySloppy(fewer.data(), welded.corners.data(), welded.corners.size(),
                                   &welded.positions[0].x, welded.positions.size(), sizeof(Vec3f),
                                   most, 1, nullptr);
  }
  fewer.resize(count);
  for (std::size_t i = 0; i < count; i += 3) {
    const std::span triangle = std::span(fewer).subspan(i, 3);
    std::ranges::copy(closest_copies(surface, welded, triangle), triangle.begin());
  }
  return fewer;
}

}  // namespace

std::vector<std::uint32_t> visible_meshes(const Asset& asset) {
  std::vector<bool> hidden(asset.skeleton.size());
  for (const std::uint32_t node : asset.skeleton.depth_first()) {
    const std::int32_t parent = asset.skeleton.joints()[node].parent;
    hidden[node] = (node < asset.nodes.size() && !asset.nodes[node].visible) ||
                   (parent != no_parent && hidden[static_cast<std::size_t>(parent)]);
  }
  std::vector<std::uint32_t> meshes;
  for (std::uint32_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    if (!hidden[asset.meshes[mesh].node]) meshes.push_back(mesh);
  }
  return meshes;
}

Surface surface_of(const Asset& asset, std::span<const std::uint32_t> meshes) {
  if (meshes.empty() || !asset.source) return {};
  const Result<Document> document = to_document(asset);
  if (!document) return {};
  Surface surface;
  for (const std::uint32_t index : meshes) {
    const Mesh& mesh = asset.meshes[index];
    if (mesh.node < document->nodes.size() && document->nodes[mesh.node].mesh) {
      add_mesh(surface, index, mesh, *document);
    }
  }
  return surface;
}

Surface simplified(const Surface& surface, std::span<const Vec3f> positions, std::size_t most) {
  Surface result{.corners = surface.triangles() > most ? fewer_corners(surface, positions, 3 * most)
                                                       : surface.corners};
  meshopt_optimizeVertexCache(result.corners.data(), result.corners.data(), result.corners.size(),
                              surface.vertices.size());
  constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> places(surface.vertices.size(), unused);
  for (std::uint32_t& corner : result.corners) {
    if (places[corner] == unused) {
      places[corner] = static_cast<std::uint32_t>(result.vertices.size());
      result.vertices.push_back(surface.vertices[corner]);
      result.looks.push_back(surface.looks[corner]);
    }
    corner = places[corner];
  }
  return result;
}

}  // namespace rigor::draw
