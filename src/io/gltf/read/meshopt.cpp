#include "gltf/read/meshopt.hpp"

#include <meshoptimizer.h>

#include "gltf/vocabulary.hpp"

namespace rigor::gltf {
namespace {

/// The decoder asserts all this.
bool suits(MeshoptMode mode, MeshoptFilter filter, std::uint64_t stride) {
  if (mode != MeshoptMode::attributes) {
    return (stride == 2 || stride == 4) && filter == MeshoptFilter::none;
  }
  if (stride == 0 || stride > 256 || stride % 4 != 0) return false;
  if (filter == MeshoptFilter::none || filter == MeshoptFilter::exponential) return true;
  return stride == 8 || (stride == 4 && filter != MeshoptFilter::quaternion);
}

/// `version` is as `MESHOPTIMIZER_VERSION` counts: 230 is 0.23.
void require_meshoptimizer(int version, const Field& record) {
  if (MESHOPTIMIZER_VERSION >= version) return;
  record.refuse("needs meshoptimizer 0." + std::to_string(version / 10) +
                    " or later, and rigor was built with 0." +
                    std::to_string(MESHOPTIMIZER_VERSION / 10) +
                    "; build it with a newer one, or compress with EXT_meshopt_compression",
                ErrorKind::unsupported);
}

}  // namespace

std::string decode_meshopt(const Field& record, std::string_view packed) {
  const auto mode = static_cast<MeshoptMode>(record["mode"].one_of(meshopt_mode_names));
  const auto filter = static_cast<MeshoptFilter>(
      record["filter"] ? record["filter"].one_of(meshopt_filter_names) : 0);
  const std::uint64_t stride = record["byteStride"].count();
  const std::uint64_t count = record["count"].count();
  if (!suits(mode, filter, stride))
    record["byteStride"].refuse("does not suit the mode and filter");
  if (count == 0 || (mode == MeshoptMode::triangles && count % 3 != 0)) {
    record["count"].refuse("does not suit the mode");
  }
  // The first byte of vertex data is 0xA0 plus the version of its encoding.
  if (mode == MeshoptMode::attributes && packed.starts_with('\xA1'))
    require_meshoptimizer(230, record);
  if (filter == MeshoptFilter::color) require_meshoptimizer(250, record);

  std::string bytes(count * stride, '\0');
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      &meshopt_decodeVertexBuffer;
  if (mode == MeshoptMode::triangles) decode = &meshopt_decodeIndexBuffer;
  if (mode == MeshoptMode::indices) decode = &meshopt_decodeIndexSequence;
  const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
  if (decode(bytes.data(), count, stride, source, packed.size()) != 0) {
    record.refuse("the data is damaged");
  }

  if (filter == MeshoptFilter::octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == MeshoptFilter::quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == MeshoptFilter::exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
#if MESHOPTIMIZER_VERSION >= 250
  if (filter == MeshoptFilter::color) meshopt_decodeFilterColor(bytes.data(), count, stride);
#endif
  return bytes;
}

}  // namespace rigor::gltf
