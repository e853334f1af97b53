#include "rigor/edit/detail/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace rigor::detail {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), [&](const auto& range) {
    tbb::this_task_arena::isolate([&] {
      for (std::size_t i = range.begin(); i < range.end(); ++i) work(i);
    });
  });
}

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()) + 1;
}

std::size_t thread_index() {
  // A thread that has not entered a loop yet has a negative index.
  return static_cast<std::size_t>(std::max(tbb::this_task_arena::current_thread_index(), 0));
}

}  // namespace rigor::detail
