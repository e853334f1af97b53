#include "fbx/geometry/skins.hpp"

#include <algorithm>
#include <cmath>

namespace rigor::fbx {
namespace {

constexpr std::uint32_t max_weights_per_vertex = 32;

/// The vertices that one joint pulls, and how hard.
struct Cluster {
  std::vector<std::int32_t> vertices;
  std::vector<float> weights;
};

/// A cluster's `Transform` takes the mesh's node to the joint at bind time, and its `TransformLink`
/// takes the joint to the world.
Affinef read_bind_matrix(const Object& cluster, std::string_view name) {
  const std::vector<float> numbers = cluster.record->child(name).array<float>();
  if (numbers.size() != 16) cluster.record->refuse("the bind matrix does not have 16 numbers");
  const auto row = [&](std::size_t i) {
    return Vec3f{numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]};
  };
  return {row(0), row(1), row(2), row(3)};
}

std::optional<Affined> find_bind_place(std::span<const Object* const> clusters, double size) {
  std::optional<Affined> first;
  for (const Object* const cluster : clusters) {
    if (cluster->record->child("TransformLink").array<float>().size() != 16) return std::nullopt;
    const Affined place = mul(cast<double>(read_bind_matrix(*cluster, "Transform")),
                              cast<double>(read_bind_matrix(*cluster, "TransformLink")));
    if (!first) first = place;
    if (!is_same_place(*first, place, size)) return std::nullopt;
  }
  return first;
}

/// With only its positive weights on vertices that exist.
Cluster read_cluster(const Object& model, const Object& object, std::size_t vertices,
                     Budget& budget, Warnings& warnings) {
  const Record& record = *object.record;
  Cluster cluster{record.child("Indexes").array<std::int32_t>(),
                  record.child("Weights").array<float>()};
  if (cluster.vertices.size() != cluster.weights.size())
    record.refuse("the counts of indices and weights differ");
  budget.spend(cluster.vertices.size(), object);
  if (record.child("Mode").text() == "Additive") {
    warnings.warn(WarningKind::skin, model.place(),
                  "additive clusters are read as normalised ones");
  }
  std::size_t kept = 0;
  bool invalid = false;
  for (std::size_t i = 0; i < cluster.vertices.size(); ++i) {
    if (static_cast<std::size_t>(cluster.vertices[i]) >= vertices || !(cluster.weights[i] >= 0)) {
      invalid = true;
    } else if (cluster.weights[i] > 0) {
      cluster.vertices[kept] = cluster.vertices[i];
      cluster.weights[kept++] = cluster.weights[i];
    }
  }
  cluster.vertices.resize(kept);
  cluster.weights.resize(kept);
  if (invalid) {
    warnings.warn(WarningKind::skin, model.place(),
                  "weights that are negative or name no vertex are left out");
  }
  return cluster;
}

/// Makes room for four more weights on every vertex.
void widen(doc::Primitive& points) {
  const std::size_t width = points.weights_per_vertex;
  const auto spread = [&]<class T>(std::vector<T>& list) {
    std::vector<T> wider(points.positions.size() * (width + 4));
    for (std::size_t i = 0; i < list.size(); ++i) wider[i + i / width * 4] = list[i];
    list = std::move(wider);
  };
  spread(points.joints);
  spread(points.weights);
  points.weights_per_vertex += 4;
}

/// Keeps a vertex's weights in order. Its lightest falls off the end if it is full.
void insert_weight(doc::Primitive& points, std::size_t vertex, std::uint16_t joint, float weight) {
  const std::size_t first = vertex * points.weights_per_vertex;
  for (std::size_t i = first; i < first + points.weights_per_vertex && weight > 0; ++i) {
    if (points.weights[i] > 0 && points.joints[i] == joint) {
      points.weights[i] += weight;
      return;
    }
    if (weight > points.weights[i]) {
      std::swap(weight, points.weights[i]);
      std::swap(joint, points.joints[i]);
    }
  }
}

/// Gives the vertices that have no weight to `spare_joint`, and returns whether there were any.
bool normalize_weights(doc::Primitive& points, std::uint16_t spare_joint, const Object& skin) {
  bool used_spare = false;
  for (std::size_t first = 0; first < points.weights.size(); first += points.weights_per_vertex) {
    const std::span<float> weights(&points.weights[first], points.weights_per_vertex);
    if (weights[0] == 0) {
      points.joints[first] = spare_joint;
      weights[0] = 1;
      used_spare = true;
    }
    double total = 0;
    for (const float weight : weights) total += weight;
    if (!std::isfinite(total)) skin.record->refuse("a weight is not finite");
    for (float& weight : weights) weight = static_cast<float>(weight / total);
  }
  return used_spare;
}

/// A skin of the type `Blend` gives each vertex a share of its own. The greatest stands for all.
float read_dual_quaternion_share(const Record& skin) {
  const std::string_view type = skin.child("SkinningType").text();
  if (type != "Blend") return type == "DualQuaternion" ? 1 : 0;
  float greatest = 0;
  for (const float share : skin.child("BlendWeights").array<float>()) {
    if (share > greatest) greatest = std::min(share, 1.0F);
  }
  return greatest;
}

}  // namespace

bool is_same_place(const Affined& a, const Affined& b, double size) {
  const double allowed = 1e-3 * detail::longest_row(axes(a));
  return length(a.x - b.x) <= allowed && length(a.y - b.y) <= allowed &&
         length(a.z - b.z) <= allowed && length(a.origin - b.origin) <= allowed * size;
}

std::optional<SkinDeformer> read_skin(const Object& model, const Object& geometry,
                                      doc::Primitive& points, Budget& budget, Warnings& warnings) {
  const std::vector<const Object*> skins = geometry.sources_of("Deformer", "Skin");
  if (skins.empty()) return std::nullopt;
  const auto lose = [&](const char* cause) {
    warnings.lose(WarningKind::skin, model.place(), cause);
  };
  if (skins.size() > 1) lose("of several skins, only the first is read");
  const Object& skin = *skins[0];
  budget.spend(skin.sources.size() + skin.record->children.size(), skin);

  const std::size_t vertices = points.positions.size();
  SkinDeformer deformer{{.name = skin.name().empty() ? model.name() : skin.name()}};
  deformer.skin.dual_quaternion = read_dual_quaternion_share(*skin.record);
  std::vector<std::uint32_t>& joints = deformer.skin.joints;
  const auto add_room = [&] {
    budget.spend(vertices, skin);
    widen(points);
  };
  bool crowded = false;
  std::vector<const Object*> bound;
  for (const Object* const cluster : skin.sources_of("Deformer", "Cluster")) {
    budget.spend(16 + cluster->sources.size() + cluster->record->children.size(), skin);
    const std::vector<const Object*> joint = cluster->sources_of("Model");
    if (joint.empty() || !cluster->record->child("Transform")) {
      if (cluster->record->child("Weights"))
        lose("the weights of a cluster with no joint or bind matrix are left out");
      continue;
    }
    if (joints.size() == UINT16_MAX)
      skin.record->refuse("the skin passes the limit of 65,535 joints", ErrorKind::limit);
    if (joints.empty()) add_room();
    const Cluster pulled = read_cluster(model, *cluster, vertices, budget, warnings);
    for (std::size_t i = 0; i < pulled.vertices.size(); ++i) {
      const auto vertex = static_cast<std::size_t>(pulled.vertices[i]);
      if (points.weights[(vertex + 1) * points.weights_per_vertex - 1] > 0) {
        crowded = points.weights_per_vertex == max_weights_per_vertex;
        if (!crowded) add_room();
      }
      insert_weight(points, vertex, static_cast<std::uint16_t>(joints.size()), pulled.weights[i]);
    }
    joints.push_back(joint[0]->index);
    deformer.skin.inverse_binds.push_back(read_bind_matrix(*cluster, "Transform"));
    bound.push_back(cluster);
  }
  if (joints.empty()) return std::nullopt;
  for (const Vec3f& point : points.positions)
    deformer.size = std::max<double>(deformer.size, length(point - points.positions[0]));
  deformer.bound_at = find_bind_place(bound, deformer.size);
  if (deformer.skin.dual_quaternion > 0)
    warnings.warn(WarningKind::skin, model.place(),
                  "engines play its dual quaternion skin as a linear one");
  if (crowded) lose("only the 32 heaviest joints of a vertex are kept");
  deformer.needs_own_node =
      normalize_weights(points, static_cast<std::uint16_t>(joints.size()), skin);
  if (deformer.needs_own_node) {
    warnings.warn(
        WarningKind::skin, model.place(),
        "some vertices have no weight, so they follow the mesh's node and not the skeleton");
  }
  return deformer;
}

}  // namespace rigor::fbx
