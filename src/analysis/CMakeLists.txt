rigor_add_layer(analysis
  bake.cpp
  branch.cpp
  causes.cpp
  check.cpp
  gauge.cpp
  keys.cpp
  measure.cpp
  notes.cpp
  plan.cpp
  playback.cpp
  rebase.cpp
  resample.cpp)
rigor_compile_as_one(rigor_analysis)
target_link_libraries(rigor_analysis PUBLIC rigor::io)
