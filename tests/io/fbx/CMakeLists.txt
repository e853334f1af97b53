rigor_require(nlohmann_json CONFIG)
include(Writer.cmake)

rigor_add_tests(fbx
  SOURCES bad_input_test.cpp blend_shape_test.cpp container_test.cpp curve_test.cpp fixture.cpp
          gltf_test.cpp layer_test.cpp material_test.cpp mesh_test.cpp reference_test.cpp
          scene_test.cpp skinned_mesh_test.cpp surface_test.cpp transform_test.cpp
          version6_test.cpp
  LIBRARIES rigor::io rigor_fbx_writer nlohmann_json::nlohmann_json)
target_include_directories(test-fbx PRIVATE ${PROJECT_SOURCE_DIR}/src/io)
