#include "measure/objects.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "measure/asset_facts.hpp"
#include "measure/geometry.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

/// A node with more children than this is a group, such as the root of a level, even if it moves.
/// Within an object it is a part, such as a head with a face, unless that many of them are meshes.
constexpr std::uint32_t most_children_of_a_part = 16;

/// An empty end node this many times further off than the rest of its object is wide, such as a
/// camera's target, is no part of its size.
constexpr double stray_ratio = 10;

/// Past this many vertices, a mesh that several nodes draw is sized by the corners of its box.
constexpr std::size_t most_vertices_to_place = std::size_t{1} << 22;

constexpr std::uint32_t no_object = UINT32_MAX;

struct Object {
  Bounds bounds;
  bool is_skin = false;
  bool moves = false;
  bool has_vertices = false;
  std::size_t inner_nodes = 0;
};

class ObjectFinder {
 public:
  explicit ObjectFinder(const Asset& asset)
      : asset_(asset),
        skeleton_(asset.skeleton),
        player_(asset, {}, find_anchor(asset)),
        object_of_(skeleton_.size(), no_object),
        children_(skeleton_.size()),
        own_meshes_(skeleton_.size()) {
    for (std::size_t node = 0; node < skeleton_.size(); ++node) {
      if (const auto parent = parent_of(skeleton_, node)) ++children_[*parent];
    }
  }

  Objects run() {
    add_skins();
    add_other_objects();
    add_vertices();
    add_origins();
    return sizes();
  }

 private:
  void add_skins() {
    std::vector<std::uint32_t> leaders(asset_.skins.size());  // A union-find over the skins.
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::uint32_t skin) {
      while (leaders[skin] != skin) skin = leaders[skin] = leaders[leaders[skin]];
      return skin;
    };
    for (std::uint32_t skin = 0; skin < leaders.size(); ++skin) {
      for (const std::uint32_t joint : asset_.skins[skin].joints()) {
        if (object_of_[joint] != no_object) leaders[leader_of(object_of_[joint])] = leader_of(skin);
        object_of_[joint] = skin;
      }
    }
    objects_.assign(leaders.size(), {.is_skin = true});
    for (std::size_t node = 0; node < object_of_.size(); ++node) {
      if (object_of_[node] == no_object) continue;
      object_of_[node] = leader_of(object_of_[node]);
      objects_[object_of_[node]].bounds.add(player_.world()[node].origin);
    }
  }

  void add_other_objects() {
    std::vector<bool> moves(skeleton_.size());
    for (const doc::Clip& clip : asset_.clip_info) {
      for (const Track& track : clip.tracks) {
        if (!moves[track.joint] && edit::varies(track)) moves[track.joint] = true;
      }
    }
    std::vector<std::uint32_t> drawn_children(skeleton_.size());
    for (const Mesh& mesh : asset_.meshes) {
      if (const auto parent = parent_of(skeleton_, mesh.node)) ++drawn_children[*parent];
    }
    std::vector<bool> has_telling_scale(skeleton_.size());
    const std::span<const Joint> joints = skeleton_.joints();
    for (std::size_t node = 0; node < joints.size(); ++node) {
      if (unevenness(joints[node].rest.scale) > 1e-4F) has_telling_scale[node] = true;
      const std::optional<std::uint32_t> parent = parent_of(skeleton_, node);
      if (parent && joints[node].rule == ScaleRule::compensate &&
          joints[*parent].rest.scale != splat(1.0F)) {
        has_telling_scale[*parent] = true;
      }
    }
    for (const std::uint32_t node : skeleton_.depth_first()) {
      std::uint32_t& object = object_of_[node];
      const std::optional<std::uint32_t> parent = parent_of(skeleton_, node);
      if (object == no_object && parent) object = object_of_[*parent];
      if (object != no_object && objects_[object].is_skin) continue;

      if ((object == no_object ? children_ : drawn_children)[node] > most_children_of_a_part) {
        object = no_object;
      } else if (object == no_object && (moves[node] || has_telling_scale[node])) {
        object = static_cast<std::uint32_t>(objects_.size());
        objects_.emplace_back();
      }
      if (object != no_object && moves[node]) objects_[object].moves = true;
    }
  }

  Bounds bounds_in_world(const Mesh& mesh) {
    Bounds placed;
    const auto add = [&](const Vec3f& point) {
      if (!is_finite(point)) {
        throw Refusal(describe_node(skeleton_, mesh.node) + ": a vertex is too far for a float");
      }
      placed.add(point);
    };
    const Positions positions = morphed_positions(asset_, mesh);
    if (mesh.skin || placed_vertices_ < most_vertices_to_place) {
      placed_vertices_ += positions->size();
      std::ranges::for_each(
          posed_vertices(asset_, mesh, *positions, weights_of(mesh), player_.world()), add);
      return placed;
    }
    const auto [known, is_new] = local_bounds_.try_emplace(positions);
    for (std::size_t i = 0; is_new && i < positions->size(); ++i)
      known->second.add((*positions)[i]);
    for (unsigned corner = 0; corner < 8 && !positions->empty(); ++corner) {
      add(transform_point(known->second.corner(corner), player_.world()[mesh.node]));
    }
    return placed;
  }

  /// The node that stands for a mesh: the first joint of its skin, or else its own.
  [[nodiscard]] std::uint32_t holder_of(const Mesh& mesh) const {
    const std::span<const std::uint32_t> nodes = palette_nodes(asset_, mesh);
    return nodes.empty() ? mesh.node : nodes[0];
  }

  void add_vertices() {
    for (const Mesh& mesh : asset_.meshes) {
      const Bounds bounds = bounds_in_world(mesh);
      const std::uint32_t node = holder_of(mesh);
      if (!mesh.skin) own_meshes_[node].add(bounds);
      if (object_of_[node] == no_object) continue;
      Object& object = objects_[object_of_[node]];
      // A prop on a joint is judged with its character, but a huge one does not enlarge it.
      if (object.is_skin && !mesh.skin) continue;
      object.bounds.add(bounds);
      object.has_vertices = true;
    }
  }

  [[nodiscard]] bool is_empty_leaf(std::size_t node) const {
    return children_[node] == 0 && own_meshes_[node].is_empty();
  }

  void add_origins() {
    std::vector<std::uint32_t> leaves;
    for (std::uint32_t node = 0; node < skeleton_.size(); ++node) {
      if (object_of_[node] == no_object || objects_[object_of_[node]].is_skin) continue;
      if (is_camera_or_light(asset_, node)) continue;
      if (is_empty_leaf(node)) {
        leaves.push_back(node);
      } else {
        objects_[object_of_[node]].bounds.add(player_.world()[node].origin);
        ++objects_[object_of_[node]].inner_nodes;
      }
    }
    std::erase_if(leaves, [&](std::uint32_t node) {
      const Object& object = objects_[object_of_[node]];
      Bounds with_leaf = object.bounds;
      with_leaf.add(player_.world()[node].origin);
      return (object.has_vertices || object.inner_nodes >= 4) && object.bounds.diagonal() > 0 &&
             with_leaf.diagonal() > stray_ratio * object.bounds.diagonal();
    });
    for (const std::uint32_t node : leaves) {
      objects_[object_of_[node]].bounds.add(player_.world()[node].origin);
    }
  }

  /// For each node, the box around it and all below it, without cameras and lights.
  [[nodiscard]] std::vector<Bounds> subtree_bounds() const {
    std::vector<Bounds> all = own_meshes_;
    const std::span<const std::uint32_t> order = skeleton_.depth_first();
    for (std::size_t rank = order.size(); rank-- > 0;) {
      const std::uint32_t node = order[rank];
      if (!is_camera_or_light(asset_, node)) all[node].add(player_.world()[node].origin);
      if (const auto parent = parent_of(skeleton_, node)) all[*parent].add(all[node]);
    }
    return all;
  }

  [[nodiscard]] double main_size(std::span<const Bounds> subtrees) const {
    double skin = 0;
    double moving = 0;
    for (const Object& object : objects_) {
      if (object.is_skin) skin = std::max(skin, object.bounds.diagonal());
      if (object.moves) moving = std::max(moving, object.bounds.diagonal());
    }
    Bounds drawn;
    Bounds all;
    for (std::size_t node = 0; node < skeleton_.size(); ++node) {
      if (parent_of(skeleton_, node)) continue;
      (is_empty_leaf(node) ? all : drawn).add(subtrees[node]);
    }
    all.add(drawn);
    for (const double size : {skin, moving, drawn.diagonal(), all.diagonal()}) {
      if (size > 0) return size;
    }
    return 1;
  }

  [[nodiscard]] Objects sizes() const {
    const std::vector<Bounds> subtrees = subtree_bounds();
    Objects result{.node_sizes = std::vector<float>(skeleton_.size()), .size = main_size(subtrees)};
    for (const std::uint32_t node : skeleton_.depth_first()) {
      double size = object_of_[node] != no_object ? objects_[object_of_[node]].bounds.diagonal()
                                                  : own_meshes_[node].diagonal();
      if (size == 0) {
        // A node with no extent of its own borrows that of what it holds, or of what holds it.
        const std::optional<std::uint32_t> parent = parent_of(skeleton_, node);
        size = subtrees[node].diagonal();
        if (size == 0 && parent) size = result.node_sizes[*parent];
        size = size == 0 ? result.size : std::min(size, result.size);
      }
      if (std::max(size, result.size) > std::numeric_limits<float>::max()) {
        throw Refusal("its size is too large for a float");
      }
      result.node_sizes[node] =
          std::max(static_cast<float>(size), std::numeric_limits<float>::min());
    }
    for (const Mesh& mesh : asset_.meshes) {
      result.mesh_sizes.push_back(result.node_sizes[holder_of(mesh)]);
    }
    return result;
  }

  const Asset& asset_;
  const Skeleton& skeleton_;
  PosePlayer player_;
  std::vector<Object> objects_;
  std::vector<std::uint32_t> object_of_;
  std::vector<std::uint32_t> children_;
  std::vector<Bounds> own_meshes_;  ///< For each node, around the unskinned vertices that it holds.
  std::map<Positions, Bounds> local_bounds_;
  std::size_t placed_vertices_ = 0;
};

}  // namespace

Objects find_objects(const Asset& asset) { return ObjectFinder(asset).run(); }

double smallest_moving_size(const Asset& asset) {
  const Objects objects = find_objects(asset);
  double size = objects.size;
  for (const doc::Clip& clip : asset.clip_info) {
    for (const Track& track : clip.tracks)
      size = std::min(size, double{objects.node_sizes[track.joint]});
  }
  return size;
}

}  // namespace rigor::detail
