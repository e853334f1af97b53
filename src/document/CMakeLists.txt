rigor_add_layer(document editing.cpp frame_rate.cpp space.cpp validate.cpp)
rigor_compile_as_one(rigor_document)
target_link_libraries(rigor_document PUBLIC rigor::runtime)
rigor_without_exceptions(rigor_document)
