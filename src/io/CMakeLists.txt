rigor_require(FastFloat CONFIG)
rigor_require(meshoptimizer CONFIG)
rigor_require(ModpB64)
rigor_require(nlohmann_json 3.11 CONFIG)
rigor_require(Stb)
rigor_require(ZLIB)

rigor_add_layer(io
  asset.cpp
  base64.cpp
  bvh/read.cpp
  files.cpp
  gltf/compress/columns.cpp
  gltf/compress/keys.cpp
  gltf/compress/meshes.cpp
  gltf/compress/streams.cpp
  gltf/extensions.cpp
  gltf/file.cpp
  gltf/json.cpp
  gltf/read/accessors.cpp
  gltf/read/clips.cpp
  gltf/read/gltf_source.cpp
  gltf/read/materials.cpp
  gltf/read/meshes.cpp
  gltf/read/meshopt.cpp
  gltf/read/nodes.cpp
  gltf/scenes.cpp
  gltf/targets.cpp
  gltf/write/accessor_writer.cpp
  gltf/write/clips.cpp
  gltf/write/compressed_views.cpp
  gltf/write/conform.cpp
  gltf/write/materials.cpp
  gltf/write/meshes.cpp
  gltf/write/morph_weights.cpp
  gltf/write/nodes.cpp
  gltf/write/unused_data.cpp
  gltf/write/write.cpp
  image_files.cpp
  load.cpp
  node_rules.cpp
  private_folders.cpp
  rig/read.cpp rig/root_motion.cpp
  text.cpp
  save.cpp)
rigor_compile_as_one(rigor_io)
target_link_libraries(rigor_io
  PUBLIC rigor::document
  PRIVATE nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer ZLIB::ZLIB
          FastFloat::fast_float ModpB64::ModpB64 Stb::Stb)

# Without Draco, files that use it still load, with a warning that their vertices are not measured.
rigor_find(draco CONFIG)
if(draco_FOUND)
  target_sources(rigor_io PRIVATE gltf/read/draco.cpp)
  target_link_libraries(rigor_io PRIVATE draco::draco)
else()
  target_sources(rigor_io PRIVATE gltf/read/no_draco.cpp)
endif()

# Only these include the heavy headers, and apart they compile beside the rest.
set_source_files_properties(gltf/json.cpp gltf/read/draco.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(fbx)
