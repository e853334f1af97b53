#pragma once

#include <cstdint>
#include <memory>

#include "rigor/math.hpp"

namespace rigor {
namespace detail {
class SceneData;
}

/// A handle to a node of one `Scene`. It survives every edit but the node's removal, and is stale
/// for good after that. The default is no node: the parent of a root.
struct SceneNode {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  friend constexpr bool operator==(const SceneNode&, const SceneNode&) = default;
};

/// What became of an edit. Anything but `done` changed nothing.
enum class EditResult : std::uint8_t {
  done,
  stale_node,  ///< A handle names no living node.
  cycle,       ///< The new parent is the node or one of its descendants.
  not_finite,  ///< The transform holds a NaN or an infinity.
  singular,    ///< The parent has a zero scale, so no single local transform gives that place.
};

/// Which of its transforms a node keeps when its parent or its rule changes.
enum class Keep : std::uint8_t { local, world };

/// A hierarchy that changes: an editor's or a game's scene graph. Edits mark what they move, and
/// `update` recomputes only that. One thread may edit or update, or any number may read.
class Scene {
 public:
  Scene();
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool contains(SceneNode node) const;

  /// Empty if `parent` is stale or `local` is not finite. Requires a unit rotation.
  [[nodiscard]] std::optional<SceneNode> add(const VQVf& local = {}, SceneNode parent = {},
                                             ScaleRule rule = ScaleRule::classic);

  /// Removes the node and all its descendants.
  [[nodiscard]] EditResult remove(SceneNode node);

  /// Requires a unit rotation. A shear applies between the scale and the rotation; the first form
  /// leaves the node's shear as it is.
  [[nodiscard]] EditResult set_local(SceneNode node, const VQVf& local);
  [[nodiscard]] EditResult set_local(SceneNode node, const VQVf& local, const Mat3f& shear);

  /// These three are exact: where the place needs a local transform that no VQV holds, the node
  /// gets a shear. To find the place they first call `update`. A node that keeps its place may
  /// change its own scale, which moves descendants that are not `classic`.
  [[nodiscard]] EditResult set_world(SceneNode node, const Affinef& world);
  [[nodiscard]] EditResult reparent(SceneNode node, SceneNode parent, Keep keep);
  [[nodiscard]] EditResult set_rule(SceneNode node, ScaleRule rule, Keep keep);

  /// Brings every world matrix up to date, and returns how many it computed. Allocates nothing.
  std::size_t update();

  /// These are empty for a stale handle. `world` is as of the last `update`.
  [[nodiscard]] std::optional<Affinef> world(SceneNode node) const;
  [[nodiscard]] std::optional<VQVf> local(SceneNode node) const;
  [[nodiscard]] std::optional<Mat3f> shear(SceneNode node) const;
  [[nodiscard]] std::optional<ScaleRule> rule(SceneNode node) const;
  [[nodiscard]] std::optional<SceneNode> parent(SceneNode node) const;

  /// For walking a node's children, newest first; the children of `SceneNode{}` are the roots.
  /// These are empty at the end.
  [[nodiscard]] std::optional<SceneNode> first_child(SceneNode node) const;
  [[nodiscard]] std::optional<SceneNode> next_sibling(SceneNode node) const;

 private:
  std::unique_ptr<detail::SceneData> data_;
};

}  // namespace rigor
