#pragma once

#include "rigor/runtime/skinning.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {

/// One step of the walk to a palette: an entry for the joint that the walk is at, then a step of
/// the skeleton's `deep` plan. Either may be missing.
struct SkinStep {
  static constexpr std::uint8_t no_slot = 0xFF;

  Float3x4 inverse_bind;
  std::uint32_t entry = Step::none;
  std::uint32_t step = Step::none;
  // Copies from that step, which spare the walk a load that the others would wait for.
  std::uint32_t local = 0;
  std::uint8_t restore = no_slot;
  std::uint8_t save = no_slot;
  /// How many more entries take the same matrix. They are the next of `SkinData::repeats`.
  std::uint8_t repeats = 0;
  bool is_entry_then_child = false;  ///< It has both, and the step goes down from that joint.
};

/// An entry in a branch that rests. Its matrix is its inverse bind times the rest transforms up to
/// the top of the branch, so one product with the world matrix of that top's parent finishes it.
struct RestingEntry {
  Float3x4 matrix;
  std::uint32_t entry;
  std::uint32_t repeats;  ///< As in `SkinStep`.
};

/// The way round the branch that a `SkinStep` goes down into, for when it rests.
struct Shortcut {
  std::uint32_t first_entry = 0;  ///< Of `SkinData::resting_entries`.
  std::uint32_t entries = 0;
  std::uint32_t steps = 0;        ///< How many steps later the branch has its last entry.
  bool has_next_sibling = false;  ///< That step goes to another child of the same parent.
};

/// An entry, for a walk that takes the joints in another order than that of the steps.
struct JointEntry {
  Float3x4 inverse_bind{};
  std::uint32_t entry = Step::none;
  std::uint32_t next = 0;  ///< Another of the same joint, unless it is 0.
};

struct SkinData {
  // Of the skeleton that it was built for.
  std::uint64_t hierarchy;
  std::size_t skeleton_size;
  std::uint64_t skeleton_serial;

  std::pmr::vector<std::uint32_t> joints;
  std::pmr::vector<Affinef> inverse_binds;
  std::pmr::vector<SkinStep> steps;  ///< Only for the skin's joints, and those above them.
  std::pmr::vector<std::uint32_t> repeats;
  /// One for each step, or none if no branch of the skeleton can rest.
  std::pmr::vector<Shortcut> shortcuts;
  std::pmr::vector<RestingEntry> resting_entries;
  /// One for each joint of the skeleton, and then their `next` ones. It is empty if a walk of the
  /// whole skeleton would be wasteful, or if its rules are mixed.
  std::pmr::vector<JointEntry> by_joint;
};

/// `Skin::build`, in `memory`.
[[nodiscard]] Result<Skin> build_skin(const Skeleton& skeleton,
                                      std::span<const std::uint32_t> joints,
                                      std::span<const Affinef> inverse_binds, Memory memory);

/// Whether the skin was built for this skeleton, or for one with the same parents.
inline bool fits(const Skin& skin, const Skeleton& skeleton) {
  return Access::data(skin).hierarchy == Access::data(skeleton).hierarchy;
}

inline bool has_influences_for_each_vertex(const BindVertices& vertices) {
  return vertices.influence_sets > 0 &&
         vertices.influences.size() == vertices.influence_sets * vertices.positions.size();
}

}  // namespace rigor::detail
