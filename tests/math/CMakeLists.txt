rigor_add_tests(math SOURCES rules_test.cpp LIBRARIES rigor::math)
