#include <algorithm>

#include "rigor/document/detail/places.hpp"
#include "rigor/edit/nodes.hpp"
#include "support/meshes.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// The matrix of 0, 1 and -1 that `rotation` is, but for rounding, if it is made of quarter turns.
std::optional<Mat3d> as_quarter_turns(Mat3d rotation) {
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      double& entry = rotation[row][column];
      if (std::abs(entry - std::round(entry)) > 1e-4) return std::nullopt;
      entry = std::round(entry) + 0.0;
    }
  }
  return rotation;
}

/// Whether a scale is what a change between metres, centimetres, millimetres or inches leaves.
bool is_change_of_units(double scale) {
  return std::ranges::any_of(std::array{100.0, 1000.0, 2.54, 0.0254}, [&](double factor) {
    return std::abs(scale * factor - 1) < 1e-4 || std::abs(scale / factor - 1) < 1e-4;
  });
}

/// What happens to one node.
struct NodeChange {
  ChangeOfSpace from_above;  ///< What its parent gave up.
  bool gives_scale = false;
  bool gives_turn = false;
  double scale = 1;  ///< By this its world transform is smaller than it was.
  Quatd turn;        ///< And by this less turned.

  [[nodiscard]] Mat3d matrix() const { return scale_rows(splat(scale), to_mat3(turn)); }
};

class TransformApplier {
 public:
  explicit TransformApplier(Document& document)
      : document_(document),
        nodes_(document.nodes),
        hierarchy_(nodes_),
        is_joint_(find_joints(document)),
        holds_joints_(is_joint_),
        moves_(nodes_.size()),
        changes_(nodes_.size()) {
    mark_ancestors(nodes_, hierarchy_, holds_joints_);
    for (const doc::Clip& clip : document.clips) {
      for (const Track& track : clip.tracks) {
        moves_[track.joint][static_cast<std::size_t>(track.part)] |=
            !stays_at(track, rest_of(nodes_[track.joint]));
      }
    }
  }

  ApplyCost run() && {
    for (const std::uint32_t root : hierarchy_.order()) {
      if (nodes_[root].parent == no_parent) plan_tree(root);
    }
    change_nodes();
    change_clips();
    change_skins_and_meshes();
    return std::move(cost_);
  }

 private:
  [[nodiscard]] bool moves(std::uint32_t node, Part part) const {
    return moves_[node][static_cast<std::size_t>(part)];
  }

  /// Decides what one node at the top of a tree gives up. True if its children are at the top too.
  bool choose(std::uint32_t index, NodeChange& change) const {
    const doc::Node& node = nodes_[index];
    if (node.shear != Mat3f{} || node.camera || node.light) return false;
    const VQVd local = change_space(rest_of(node), change.from_above);
    const bool is_rig = holds_joints_[index] || node.skin;
    const double scale = (local.scale.x + local.scale.y + local.scale.z) / 3;
    const bool is_even = !moves(index, Part::scale) && is_uniform(local.scale, 1e-5) && scale > 0;
    change.gives_scale =
        is_even && std::abs(scale - 1) > 1e-5 && (is_rig || is_change_of_units(scale));
    if (change.gives_scale) change.scale *= scale;

    // A joint's rotation says how its bone lies, which is not ours to change.
    const std::optional<Mat3d> turn = as_quarter_turns(to_mat3(local.rotation));
    change.gives_turn = is_even && !moves(index, Part::rotation) && !is_joint_[index] && turn &&
                        *turn != Mat3d{} && (is_rig || std::abs(turn->z.y) == 1);
    if (change.gives_turn) change.turn = local.rotation;
    return is_even && !is_joint_[index] && !node.mesh;
  }

  void plan_tree(std::uint32_t root) {
    const std::span<const std::uint32_t> tree = hierarchy_.subtree(root);
    std::vector<bool> is_wrapper(tree.size());
    std::vector<AppliedTransform> applied;
    const doc::Node* obstacle = nullptr;
    for (std::size_t i = 0; i < tree.size(); ++i) {
      const doc::Node& node = nodes_[tree[i]];
      NodeChange& change = changes_[tree[i]];
      bool is_at_top = i == 0;
      if (const doc::Index parent = parent_of(node)) {
        const NodeChange& above = changes_[*parent];
        change.from_above = {.unit = above.scale, .parent = {.rotation = above.turn}};
        const bool ignores_it = node.rule == ScaleRule::compensate && above.gives_scale;
        change.scale = ignores_it ? above.from_above.unit : above.scale;
        // Below a plain prop, a quarter turn is the prop's own business.
        is_at_top = is_wrapper[hierarchy_.position(*parent) - hierarchy_.position(root)] &&
                    (holds_joints_[tree[i]] || node.skin);
      }
      const double inherited = change.scale;
      if (is_at_top) is_wrapper[i] = choose(tree[i], change);
      if (change.gives_scale || change.gives_turn)
        applied.push_back({label_of(nodes_, tree[i]), change.scale / inherited, change.gives_turn});
      if (!node.extensions.empty() || (node.mesh && !has_editable_mesh(document_, node)))
        obstacle = &node;
    }
    if (obstacle == nullptr || applied.empty()) {
      std::ranges::move(applied, std::back_inserter(cost_.applied));
      return;
    }
    for (const std::uint32_t node : tree) changes_[node] = {};
    const std::string cause =
        obstacle->extensions.empty() ? "a mesh that cannot be read" : obstacle->extensions[0].name;
    document_.warnings.push_back(
        {WarningKind::transform, Severity::warning,
         detail::place_of("nodes", root, nodes_[root].name),
         "its scale and turn stay, because " + cause + " depends on them"});
  }

  void change_nodes() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const NodeChange& change = changes_[i];
      if (!is_identity(change.from_above))
        nodes_[i].rest = change_space(nodes_[i].rest, change.from_above);
      if (change.gives_scale) nodes_[i].rest.scale = splat(1.0);
      if (change.gives_turn) nodes_[i].rest.rotation = {};
    }
  }

  static bool is_identity(const ChangeOfSpace& change) {
    return change.unit == 1 && change.parent.rotation == Quatd{};
  }

  void change_clips() {
    for (doc::Clip& clip : document_.clips) {
      std::erase_if(clip.tracks, [&](const Track& track) {
        const NodeChange& change = changes_[track.joint];
        return track.part == Part::scale ? change.gives_scale
                                         : track.part == Part::rotation && change.gives_turn;
      });
      for (Track& track : clip.tracks) {
        const ChangeOfSpace& change = changes_[track.joint].from_above;
        if (!is_identity(change)) track = change_space(std::move(track), change);
      }
    }
  }

  /// A skin's vertices may be in any space, as long as its bind matrices undo it. This is the one
  /// in which they have the size that they have at rest, and stand as they do.
  [[nodiscard]] Mat3d upright_space(const doc::Skin& skin, const Mat3d& of_mesh_node,
                                    std::span<const WorldStated> states) const {
    const Mat3d to_rest =
        mul(cast<double>(axes(skin.inverse_binds[0])), axes(to_affine(states[skin.joints[0]])));
    const double scale = std::cbrt(determinant(to_rest));
    if (!(scale > 0) || !is_uniform(to_rest, 1e-3)) return of_mesh_node;
    const Mat3d turn = as_quarter_turns(scale_rows(splat(1 / scale), to_rest))
                           .value_or(scale_rows(splat(1 / length(of_mesh_node.x)), of_mesh_node));
    return scale_rows(splat(std::abs(scale - 1) > 1e-3 ? scale : 1), turn);
  }

  void change_skins_and_meshes() {
    std::vector<bool> is_changed(document_.skins.size());
    for (std::size_t s = 0; s < is_changed.size(); ++s) {
      doc::Skin& skin = document_.skins[s];
      for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        const Mat3d taken = changes_[skin.joints[i]].matrix();
        if (taken == Mat3d{}) continue;
        skin.inverse_binds.resize(skin.joints.size());
        skin.inverse_binds[i] =
            cast<float>(mul(cast<double>(skin.inverse_binds[i]), to_affine(taken)));
        is_changed[s] = true;
      }
    }

    const std::vector<WorldStated> states = rest_states(nodes_);
    std::vector<std::optional<Mat3d>> skin_spaces(is_changed.size());
    for (const doc::Node& node : nodes_) {
      if (node.mesh && node.skin && !has_editable_mesh(document_, node))
        skin_spaces[*node.skin] = Mat3d{};
    }
    std::vector<Mat3d> matrices;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Mat3d& matrix = matrices.emplace_back(changes_[i].matrix());
      const doc::Index index = nodes_[i].skin;
      if (!index) continue;
      doc::Skin& skin = document_.skins[*index];
      std::optional<Mat3d>& space = skin_spaces[*index];
      if (!space && (is_changed[*index] || matrix != Mat3d{})) {
        skin.inverse_binds.resize(skin.joints.size());
        space = upright_space(skin, matrix, states);
        for (Affinef& bind : skin.inverse_binds)
          bind = cast<float>(mul(to_affine(inverse(*space)), cast<double>(bind)));
      }
      matrix = *(space = space.value_or(Mat3d{}));
    }
    transform_meshes(document_, matrices);
  }

  Document& document_;
  std::vector<doc::Node>& nodes_;
  Hierarchy hierarchy_;
  std::vector<bool> is_joint_;
  std::vector<bool> holds_joints_;          ///< It is a joint, or is above one.
  std::vector<std::array<bool, 3>> moves_;  ///< For each `Part`, whether any clip changes it.
  std::vector<NodeChange> changes_;
  ApplyCost cost_;
};

}  // namespace

Result<Edited<ApplyCost>> apply_root_transforms(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  ApplyCost cost = TransformApplier(document).run();
  return Edited<ApplyCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
