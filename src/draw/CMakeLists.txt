rigor_require(FastFloat CONFIG)
rigor_require(fmt CONFIG)
rigor_require(meshoptimizer CONFIG)
rigor_require(nlohmann_json 3.11 CONFIG)
rigor_require(ZLIB)

rigor_add_layer(draw
  lessons/guide.cpp
  lessons/interpolation.cpp
  lessons/inverse.cpp
  lessons/lessons.cpp
  lessons/product.cpp
  lessons/syntax.cpp
  lessons/table.cpp
  lessons/transform.cpp
  lessons/way_back.cpp
  page.cpp
  report/check_entry.cpp
  report/compare_entry.cpp
  report/entry.cpp
  report/export_entry.cpp
  report/footprints.cpp
  report/report.cpp
  report/retarget_entry.cpp
  report/scene/packing.cpp
  report/scene/recorder.cpp
  report/scene/scene.cpp
  report/scene/skins.cpp
  report/scene/survey.cpp
  report/scene/textures.cpp
  rig/paints.cpp
  rig/pose.cpp
  rig/posed_rig.cpp
  rig/selection.cpp
  rig/surface.cpp
  rig/upright.cpp
  svg/figure.cpp
  svg/json.cpp
  svg/labels.cpp
  svg/marks.cpp
  svg/numbers.cpp
  svg/silhouette.cpp
  svg/sketch.cpp
  svg/text.cpp)
rigor_compile_as_one(rigor_draw)
target_link_libraries(rigor_draw PUBLIC rigor::report
                      PRIVATE FastFloat::fast_float fmt::fmt meshoptimizer::meshoptimizer
                              nlohmann_json::nlohmann_json ZLIB::ZLIB)

set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(modules vectors unpack scene skinning gaps bodies framing camera shaders renderer words marks gestures
            timeline stage viewer list main)
list(JOIN modules "," module_names)
list(TRANSFORM modules REPLACE ".+" "${web}/report/\\0.js")
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/report.js)
add_custom_command(OUTPUT ${bundle} DEPENDS ${modules} ${web}/Bundle.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${web}/report -DMODULES=${module_names} -DOUTPUT=${bundle}
          -P ${web}/Bundle.cmake)

set(files picture.css page.css guide.css guide.html guide.js report.css viewer.html)
list(TRANSFORM files PREPEND ${web}/)
foreach(input ${files} ${bundle})
  get_filename_component(file ${input} NAME)
  string(MAKE_C_IDENTIFIER ${file} name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${input} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${input} -DOUTPUT=${output} -P ${script})
  target_sources(rigor_draw PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()
