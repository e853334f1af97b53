add_subdirectory(fbx)
