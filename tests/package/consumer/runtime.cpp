#include <rigor/runtime.hpp>

int main() {
  const auto skeleton = rigor::Skeleton::build(
      {{.rest = {.scale = {2, 1, 1}}}, {.parent = 0, .rest = {.translation = {1, 0, 0}}}});
  if (!skeleton) return 1;
  rigor::Workspace workspace(*skeleton);
  std::array<rigor::Affinef, 2> world;
  local_to_world(*skeleton, skeleton->rest_pose(), world, workspace);
  return world[1].origin.x == 2 ? 0 : 1;
}
