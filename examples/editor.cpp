/// Dragging a node onto another in an editor's outliner: it must not move, and bad drops are
/// refused.
#include <iostream>
#include <rigor/math/print.hpp>
#include <rigor/runtime.hpp>

using namespace rigor;

namespace {

const char* drop(Scene& scene, SceneNode dragged, SceneNode target) {
  switch (scene.reparent(dragged, target, Keep::world)) {
    case EditResult::done: break;
    case EditResult::cycle: return "refused: a node cannot go under its own descendant";
    case EditResult::singular: return "refused: the target has a zero scale";
    case EditResult::stale_node:
    case EditResult::not_finite: return "refused: one of the two is gone";
  }
  return scene.shear(dragged) == Mat3f{} ? "moved" : "moved, with a shear to keep its shape";
}

}  // namespace

int main() {
  Scene scene;
  const SceneNode table = *scene.add({.translation = {5, 0, 0}, .scale = {2, 1, 1}});
  const SceneNode book = *scene.add({from_axis_angle<float>({0, 0, 1}, radians(45.0F)), {6, 1, 0}});
  scene.update();
  std::cout << "book: " << *scene.world(book) << '\n';

  std::cout << "book onto table: " << drop(scene, book, table) << '\n';
  std::cout << "table onto book: " << drop(scene, table, book) << '\n';
  std::cout << "matrices recomputed: " << scene.update() << '\n';
  std::cout << "book: " << *scene.world(book) << '\n';

  if (scene.remove(table) != EditResult::done) return 1;
  std::cout << "book, after deleting the table: " << drop(scene, book, {}) << '\n';
}
