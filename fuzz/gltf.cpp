#include <algorithm>
#include <random>

#include "exercise.hpp"

namespace {

namespace gltf = rigor::detail::gltf;

/// A value anywhere in `root`, with deeper ones the likelier.
gltf::Json& pick(gltf::Json& root, std::minstd_rand& random) {
  gltf::Json* value = &root;
  while (value->is_structured() && !value->empty() && (value == &root || random() % 8 != 0)) {
    value = &*std::next(value->begin(), static_cast<std::ptrdiff_t>(random() % value->size()));
  }
  return *value;
}

void change_one_value(gltf::Json& root, std::minstd_rand& random) {
  static const gltf::Json awkward = gltf::Json::parse(R"([null, true, "", [], {}, -1, 0.5, 1e-45,
      3e38, 1e300, 256, 5120, 5122, 5125, 65536, 2147483648, 4294967295, 18446744073709551615,
      "CUBICSPLINE", "STEP", "MAT4", "weights", "TRIANGLES", "INDICES", "OCTAHEDRAL", "QUATERNION",
      "EXPONENTIAL"])");
  const gltf::Json other = pick(root, random);
  gltf::Json& value = pick(root, random);
  switch (random() % 4) {
    case 0: value = awkward[random() % awkward.size()]; break;
    case 1: value = random() % 17; break;
    case 2: value = other; break;
    default:
      if (value.is_array()) value.push_back(other);
      if (value.is_object() && other.is_object()) value.update(other);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Changing bytes at random seldom leaves JSON that parses, so most changes are to values instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  gltf::Json json = gltf::Json::parse(data, data + size, nullptr, false);
  if (!json.is_object() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  change_one_value(json, random);
  const std::string text = json.dump();
  if (text.size() > max_size) return size;
  std::copy(text.begin(), text.end(), data);
  return text.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  if (!gltf::is_gltf(bytes)) return 0;
  rigor::fuzz::exercise([&] { return gltf::read(bytes, rigor::fuzz::no_folder()); });
  return 0;
}
