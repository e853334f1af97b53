#pragma once

#include <map>
#include <string>
#include <vector>

namespace rigor::fbx {

/// Gathers warnings by cause, so that a rig with 300 constraints gets one line and not 300.
class Warnings {
 public:
  void add(const std::string& place, const std::string& cause);

  /// "place, place and 3 more: cause", for each cause.
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Places {
    std::vector<std::string> first;
    std::size_t more = 0;
  };
  std::map<std::string, Places> by_cause_;
};

}  // namespace rigor::fbx
