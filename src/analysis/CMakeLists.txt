rigor_add_layer(analysis
  causes.cpp
  check.cpp
  gauge.cpp
  notes.cpp
  playback.cpp)
target_link_libraries(rigor_analysis PUBLIC rigor::io)
