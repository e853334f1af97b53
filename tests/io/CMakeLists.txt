rigor_require(meshoptimizer CONFIG)

rigor_add_tests(gltf
  SOURCES bvh_test.cpp clip_memory_test.cpp gltf_compress_test.cpp
          gltf_document_test.cpp gltf_engines_test.cpp gltf_read_test.cpp
          gltf_refusal_test.cpp gltf_write_test.cpp rig_read_test.cpp round_trip_test.cpp
  LIBRARIES rigor::io nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer)
rigor_find(draco CONFIG)
if(draco_FOUND)
  target_sources(test-gltf PRIVATE draco_test.cpp)
  target_link_libraries(test-gltf PRIVATE draco::draco)
endif()
add_subdirectory(fbx)
