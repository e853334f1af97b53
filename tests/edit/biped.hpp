/// A character with legs, whose clips are worked out from where its hips and feet should be.
#pragma once

#include <functional>

#include "fixture.hpp"

namespace rigor::test {

/// 1.7 tall and facing +z, with a vertex on each joint and the mesh's node last.
Document biped();

std::uint32_t node_called(const Document& document, std::string_view name);
Vec3d place_of(const Document& document, std::string_view name, const When& when);

/// Where something is in the world at each time.
using Course = std::function<VQd(double time)>;

/// A clip of `biped` at 30 frames a second, with its hips and its ankles on these courses.
doc::Clip biped_clip(std::string name, double seconds, const Course& hips_at, const Course& left,
                     const Course& right);

/// A walk along `course`, which is on the ground. In each second the left foot is down from 0.1 to
/// 0.7, and the right from 0.6 to 1.2. The hips sway by 0.03 to either side, and bob.
doc::Clip walk_along(const Course& course, double seconds = 1);

/// Along +z.
Course straight(double speed);

/// The biped with one clip.
Document biped_with(doc::Clip clip);

/// Moves the hips alone, and so all that hangs from them.
void shift_hips(doc::Clip& clip, const std::function<Vec3d(double time)>& shift);

/// The furthest that a node gets from where it is at `from`, on ground that has that velocity.
double slide_of(const Document& document, std::string_view name, double from, double to,
                const Vec3d& ground = {});

}  // namespace rigor::test
