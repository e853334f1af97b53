/// All of rigor's threads come from here.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace rigor::detail {

/// Calls `work(i)` for each `i` below `count`, on every core, and throws what any call throws. A
/// call that waits for a loop of its own starts no other call of this one meanwhile.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

[[nodiscard]] std::size_t thread_count();
[[nodiscard]] std::size_t thread_index();  ///< Below `thread_count`.

/// One `T` for each thread of a `parallel_for`, made when that thread first asks.
template <class T>
class PerThread {
 public:
  template <class... Arguments>
  T& get(const Arguments&... arguments) {
    std::optional<T>& own = all_[thread_index()];
    return own ? *own : own.emplace(arguments...);
  }

 private:
  std::vector<std::optional<T>> all_{thread_count()};
};

}  // namespace rigor::detail
