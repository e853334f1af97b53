add_library(rigor_math INTERFACE)
add_library(rigor::math ALIAS rigor_math)
set_target_properties(rigor_math PROPERTIES EXPORT_NAME math)
target_compile_features(rigor_math INTERFACE cxx_std_20)
target_include_directories(rigor_math INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
