rigor_add_tests(report SOURCES report_test.cpp LIBRARIES rigor::report nlohmann_json::nlohmann_json)
