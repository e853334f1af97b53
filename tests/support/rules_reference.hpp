/// Random trees under each scale rule, with the world matrices that Blender and ufbx computed.
#pragma once

#include <string>
#include <vector>

#include "rigor/math.hpp"

namespace rigor::test {

struct ReferenceNode {
  int parent = -1;  ///< Comes before its child.
  ScaleRule rule = ScaleRule::classic;
  VQVd local;
  Affined world;
};

struct ReferenceTree {
  std::string name;    ///< Such as "mixed, zero scale 1".
  std::string source;  ///< "ufbx", which computes in doubles, or "Blender 3.4.1", in floats.
  std::vector<ReferenceNode> nodes;
};

/// Reads ../shared/reference/rules.json. Call it after `SKIP_WITHOUT_SHARED()`.
std::vector<ReferenceTree> reference_trees();

}  // namespace rigor::test
