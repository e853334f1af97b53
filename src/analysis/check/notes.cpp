#include "check/notes.hpp"

#include <algorithm>

namespace rigor {

std::string_view to_string(NoteKind kind) {
  constexpr std::array names{"shear",
                             "mirror",
                             "determinant_sign",
                             "zero_scale",
                             "unnormalised_rotation",
                             "weight_count",
                             "weight_sum",
                             "joint_count",
                             "broken_skeleton",
                             "several_roots",
                             "late_clip",
                             "empty_clip",
                             "armature_scale",
                             "bind_pose",
                             "duplicate_names",
                             "duplicate_clip_names",
                             "layered_clips",
                             "long_turn",
                             "resampling",
                             "missing_extension",
                             "morph_count",
                             "twin_siblings",
                             "skinned_mesh_track",
                             "hiding",
                             "dual_quaternion",
                             "unkeyed_parts",
                             "partial_clips",
                             "unskinned_mesh",
                             "rig_across_scenes"};
  return names.at(static_cast<std::size_t>(kind));
}

namespace detail {

void NoteTally::add(NoteKind kind, std::uint32_t node, const Moment& moment, double amount) {
  Cases& cases = kinds_[kind];
  if (cases.nodes.empty() || amount > cases.worst.amount)
    cases.worst = {kind, node, moment, amount};
  if (cases.nodes.empty() || cases.nodes.back() != node) cases.nodes.push_back(node);
}

void NoteTally::add(const NoteTally& later) {
  for (const auto& [kind, cases] : later.kinds_) {
    add(kind, cases.worst.node, cases.worst.moment, cases.worst.amount);
    std::vector<std::uint32_t>& nodes = kinds_[kind].nodes;
    nodes.insert(nodes.end(), cases.nodes.begin(), cases.nodes.end());
  }
}

void NoteTally::append_to(std::vector<Note>& notes) const {
  for (const auto& [kind, cases] : kinds_) {
    std::vector<std::uint32_t> nodes = cases.nodes;
    std::ranges::sort(nodes);
    notes.emplace_back(cases.worst).nodes =
        static_cast<std::size_t>(std::unique(nodes.begin(), nodes.end()) - nodes.begin());
  }
}

}  // namespace detail
}  // namespace rigor
