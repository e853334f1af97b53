rigor_add_tests(analysis
  SOURCES bake_file_test.cpp bake_motion_test.cpp check_test.cpp compare_test.cpp
          engines_test.cpp export_rig_test.cpp false_pass_test.cpp random_export_test.cpp
          verdict_test.cpp
  LIBRARIES rigor::analysis Eigen3::Eigen nlohmann_json::nlohmann_json)
