/// The nodes through which a whole character is moved.
#pragma once

#include "gait/footwork.hpp"
#include "rigor/edit/root_motion.hpp"

namespace rigor::edit {

/// Whether the children of `node` can be moved freely from `start` on, and turned if `turns`. A
/// scale of zero allows neither, and a turn under an uneven scale would need a shear.
[[nodiscard]] bool lets_children_move(const Motion& motion, std::uint32_t node, double start,
                                      bool turns);

/// The topmost nodes of all that belongs to the character in one clip: the hips or a node above
/// them, the other joints of its skins, and whatever goes along with it, such as a loose prop.
/// `movers` is from `find_vertex_movers`.
[[nodiscard]] std::vector<std::uint32_t> find_carriers(const Document& document,
                                                       const std::vector<bool>& movers,
                                                       const Footwork& footwork,
                                                       const Motion& motion, bool turns);

/// Moves each of `carriers` by `change`, which is smooth wherever `travel` is. False if the motion
/// is too wild to be followed.
[[nodiscard]] bool move_all(Motion& motion, std::span<const std::uint32_t> carriers,
                            const RootMotion& travel, const std::function<VQd(double)>& change,
                            const Body& body);

}  // namespace rigor::edit
