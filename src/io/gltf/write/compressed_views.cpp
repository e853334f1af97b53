#include "gltf/read/accessors.hpp"
#include "gltf/read/meshopt.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {

void decode_compressed_views(Writing& writing) {
  const Slot views = writing.file.json["bufferViews"];
  Accessors limit(writing.file);
  for (const char* const name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    if (!writing.avoids(name)) continue;
    for (std::size_t i = 0; i < writing.source_root["bufferViews"].size(); ++i) {
      const Field record = writing.source_root["bufferViews"].at(i).extension(name);
      if (!record) continue;
      limit.spend(record, record["count"].count() * record["byteStride"].count());
      writing.accessors.fill_view(views.at(i), decode_meshopt(record, slice(writing.file, record)));
      views.at(i).extension(name).erase();
    }
  }
}

}  // namespace rigor::gltf
