#include "exercise.hpp"
#include "io/fbx/read.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  if (!rigor::fbx::is_fbx(bytes)) return 0;
  rigor::fuzz::exercise([&] { return rigor::fbx::read(bytes, rigor::fuzz::no_folder()); });
  return 0;
}
