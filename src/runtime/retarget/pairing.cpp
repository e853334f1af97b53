#include "retarget/pairing.hpp"

#include "rigor/base/detail/names.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

bool is_leaf(const Skeleton& skeleton, std::uint32_t joint) {
  return Access::data(skeleton).subtree_of(joint).size() == 1;
}

Result<std::vector<JointIndex>> listed_partners(const Skeleton& source, const Skeleton& target,
                                                std::span<const JointPair> pairs) {
  std::vector<JointIndex> partners(target.size());
  const auto refuse = [](std::string_view name, const char* cause) {
    return error_at("joint '" + std::string(name) + "'", cause);
  };
  for (const JointPair& pair : pairs) {
    const JointIndex from = source.find(pair.source);
    const JointIndex to = target.find(pair.target);
    if (!from) return refuse(pair.source, "the clips' skeleton has no such joint");
    if (!to) return refuse(pair.target, "the character has no such joint");
    if (partners[*to]) return refuse(pair.target, "it is the target of two pairs");
    partners[*to] = from;
  }
  return partners;
}

}  // namespace

std::int32_t JointPairing::partner_above(std::uint32_t joint) const {
  const JointIndex anchor = anchor_of[joint];
  return anchor ? static_cast<std::int32_t>(source_of[*anchor].value_or(0)) : no_parent;
}

bool JointPairing::is_on_another_branch(std::uint32_t joint, const Skeleton& source) const {
  const JointIndex partner = source_of[joint];
  const std::int32_t above = partner_above(joint);
  return partner && above != no_parent &&
         !Access::data(source).is_in_subtree(*partner, static_cast<std::uint32_t>(above));
}

std::string joint_place(const Skeleton& skeleton, std::uint32_t joint) {
  const std::string& name = skeleton.joints()[joint].name;
  return "joint " + (name.empty() ? std::to_string(joint) : "'" + name + "'");
}

Result<JointPairing> pair_joints(const Skeleton& source, const Skeleton& target,
                                 const RetargetOptions& options) {
  const bool is_by_name = options.pairs.empty();
  Result<std::vector<JointIndex>> partners =
      is_by_name ? match_names(named(target.joints()), named(source.joints()))
                 : listed_partners(source, target, options.pairs);
  if (!partners) return partners.error();

  const bool is_strict = is_by_name && !options.skip_missing;
  JointPairing pairing{
      *std::move(partners), std::vector<JointIndex>(target.size()),
      std::vector<JointIndex>(source.size()),
      std::vector<std::string>(source.size(), is_strict ? "the character has no such joint" : "")};
  bool has_pair = false;
  for (const std::uint32_t joint : target.depth_first()) {
    JointIndex& anchor = pairing.anchor_of[joint];
    if (const JointIndex parent = parent_of(target, joint))
      anchor = pairing.source_of[*parent] ? parent : pairing.anchor_of[*parent];
    JointIndex& partner = pairing.source_of[joint];
    if (!partner) continue;

    // Bones may hang from other parents, as the thighs do from the spine in some rigs. But a leaf
    // elsewhere in the tree is more likely a namesake, such as a mesh's node.
    if (is_by_name && anchor && pairing.is_on_another_branch(joint, source) &&
        is_leaf(target, joint) && is_leaf(source, *partner)) {
      if (is_strict) {
        pairing.misfits[*partner] = "it is below " + joint_place(target, *anchor) +
                                    " in the character, but not in the clips' skeleton";
      }
      partner.reset();
      continue;
    }
    if (!pairing.target_of[*partner]) pairing.target_of[*partner] = joint;
    pairing.misfits[*partner].clear();
    has_pair = true;
  }
  if (has_pair || source.size() == 0) return pairing;
  return error_at(joint_place(source, source.depth_first().back()),
                  "the character has no such joint, nor any other of the clips' skeleton");
}

}  // namespace rigor::detail
