rigor_add_tests(edit
  SOURCES biped.cpp clips_test.cpp contacts_test.cpp loops_test.cpp mirror_test.cpp
          travel_test.cpp
          merge_test.cpp retarget_feet_test.cpp retarget_test.cpp
          engines_test.cpp fixture.cpp keys_test.cpp nodes_test.cpp refit_test.cpp skins_test.cpp
  LIBRARIES rigor::edit rigor_person)
