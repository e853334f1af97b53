#pragma once

#include <filesystem>
#include <fstream>
#include <random>

namespace rigor::test {

/// An empty folder that lasts as long as the object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     ("rigor-test-" + std::to_string(std::random_device{}()));
};

}  // namespace rigor::test
