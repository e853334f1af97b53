/// What is worked out once about a subject, whatever room the page has for it.
#pragma once

#include "report/scene/side.hpp"
#include "report/scene/skins.hpp"
#include "report/scene/subject.hpp"
#include "report/scene/textures.hpp"

namespace rigor::draw {

struct Survey {
  Side source;  ///< Each side has its drawn joints, and nothing else yet.
  Side other;
  std::vector<std::array<std::size_t, 2>> bones{};  ///< Places among the joints: parent and child.
  /// For each spot, whether each node of the source counts towards it.
  std::vector<std::vector<bool>> branches{};

  Surface surface{};           ///< Of the source, in full.
  std::vector<Vec3f> posed{};  ///< Where its vertices are at the first spot's moment.
  std::map<MeshVertex, MeshVertex> partners{};  ///< From the source's vertices to the other's.
  /// For each spot, its vertex if it has one. The page keeps them even if simplifying does not.
  std::vector<OptionalVertex> furthest{};
  std::vector<std::optional<detail::Pixels>> textures{};  ///< For each of the surface's images.

  double precision = 0;  ///< A share of the size, fine enough to show the smallest spot.
  std::vector<std::string> omissions{};  ///< What is left out, for the reader.
};

/// The pair that has this clip of the source, or null for the rest pose.
const detail::ClipPair* pair_of(const Subject& subject, std::optional<std::size_t> clip);

/// Throws a `Refusal` if a pose overflows.
Survey survey(const Subject& subject);

}  // namespace rigor::draw
