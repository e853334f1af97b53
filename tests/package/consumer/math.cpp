#include <rigor/math.hpp>

int main() {
  const rigor::VQSf child{.translation = {1, 0, 0}};
  const rigor::VQSf parent{.scale = 2};
  return (child * parent).translation.x == 2 ? 0 : 1;
}
