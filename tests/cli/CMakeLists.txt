find_package(Python3 COMPONENTS Interpreter REQUIRED)

foreach(name info_and_pose deep_chain check_and_bake engines export export_rig clips pipeline
             compress
             shared_export gate reference safety
             retarget warnings)
  add_test(NAME cli.${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(cli.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200
                       ENVIRONMENT RIGOR_BIN=$<TARGET_FILE_DIR:rigor_cli>)
endforeach()
