/// For WebAssembly, where a page has threads only if its server sends special headers.
#include "rigor/edit/detail/parallel.hpp"

namespace rigor::detail {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t i = 0; i < count; ++i) work(i);
}

std::size_t thread_count() { return 1; }
std::size_t thread_index() { return 0; }

}  // namespace rigor::detail
