target_sources(rigor_io PRIVATE
  container/ascii.cpp
  container/binary.cpp
  container/record.cpp
  container/version6.cpp
  geometry/blend_shapes.cpp
  geometry/meshes.cpp
  geometry/morph_offsets.cpp
  geometry/primitives.cpp
  geometry/skins.cpp
  geometry/surface.cpp
  geometry/triangulate.cpp
  geometry/vertices.cpp
  materials/image_search.cpp
  materials/images.cpp
  materials/materials.cpp
  materials/pixels.cpp
  materials/shading.cpp
  materials/textures.cpp
  motion/channels.cpp
  motion/clips.cpp
  motion/curve.cpp
  motion/keys.cpp
  motion/layers.cpp
  motion/skinned_meshes.cpp
  motion/stack.cpp
  nodes/cameras.cpp
  nodes/nodes.cpp
  nodes/transform.cpp
  objects/left_out.cpp
  objects/objects.cpp
  objects/warnings.cpp
  read.cpp)

# It defines stb's macros and functions.
set_source_files_properties(materials/pixels.cpp TARGET_DIRECTORY rigor_io
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
