rigor_require(fmt CONFIG)
rigor_require(nlohmann_json 3.11 CONFIG)

rigor_add_layer(report
  check_json.cpp
  check_text.cpp
  contents.cpp
  converted_json.cpp
  converted_text.cpp
  fix_command.cpp
  info.cpp
  layout.cpp
  pose.cpp
  remedies.cpp
  report.cpp
  words/comparisons.cpp
  words/findings.cpp
  words/notes.cpp
  words/phrases.cpp
  words/retargeting.cpp)
rigor_compile_as_one(rigor_report)
target_link_libraries(rigor_report PUBLIC rigor::analysis PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # It only formats, and -O3 nearly doubles its time to compile.
  target_compile_options(rigor_report PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
