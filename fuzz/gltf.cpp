#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  if (!rigor::detail::gltf::is_gltf(bytes)) return 0;
  rigor::fuzz::exercise([&] { return rigor::detail::gltf::read(bytes, rigor::fuzz::no_folder()); });
  return 0;
}
