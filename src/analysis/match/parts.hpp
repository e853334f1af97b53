/// The steps of `match`, in the order that it takes them. Each adds to the correspondence.
#pragma once

#include "measure/objects.hpp"
#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

/// From the other's world to the source's, as the two files state their units and axes.
[[nodiscard]] Mat3d stated_space(const Asset& source, const Asset& other);

/// How many of the source's units one of the other's is.
[[nodiscard]] inline double unit_ratio(const Mat3d& space) { return length(space.x); }

/// Replaces the stated space if the joints fit a common unit or a quarter turn far better, as they
/// do when an exporter did not convert them.
void correct_space(const Asset& source, const Asset& other, Correspondence& matches);

/// Where two clips start at different times, one may be shifted or it may be trimmed. This keeps
/// the shift unless the poses agree far better without it.
void correct_offsets(const Asset& source, const Asset& other, Correspondence& matches);

/// The constants by which a node's axes may be turned.
enum class Turns : std::uint8_t { any, quarters };

/// Finds `turns`.
void find_turns(const Asset& source, const Asset& other, Turns allowed, double tolerance,
                Correspondence& matches);

/// Whether a node's mesh is known to have kept its vertices' order, if it kept their number.
enum class VertexOrder : std::uint8_t { unknown, kept };

/// Finds `meshes` and `unmatched_vertices`.
void match_vertices(const Asset& source, const Asset& other, VertexOrder order,
                    Correspondence& matches);

/// A loss for each mesh that is shown in the source and lacks vertices in the other, and for each
/// that lacks a morph target. Neither shows in the distances between the vertices that did pair up.
[[nodiscard]] std::vector<Warning> find_losses(const Asset& source, const Asset& other,
                                               const Correspondence& matches,
                                               const Objects& objects, double tolerance);

/// A loss if triangles were dropped, added, scrambled or turned over, though every vertex is there.
[[nodiscard]] std::optional<Warning> find_face_loss(const Asset& source, const Asset& other,
                                                    const Mat3d& space);

}  // namespace rigor::detail
