find_package(glm CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)

rigor_add_tests(math
  SOURCES
    claims_test.cpp
    constexpr_test.cpp
    decompose_test.cpp
    hierarchy_test.cpp
    interop_test.cpp
    interpolate_test.cpp
    laws_test.cpp
    matrix_test.cpp
    rotation_test.cpp
    rules_test.cpp
  LIBRARIES rigor::math glm::glm Eigen3::Eigen)
# The files instantiate the same templates, so together they compile in half the time.
set_target_properties(test-math PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(rigor-accuracy accuracy.cpp)
rigor_configure(rigor-accuracy)
target_link_libraries(rigor-accuracy PRIVATE test-support)
add_test(NAME math.RoundingErrorsAreWithinTheirBound COMMAND rigor-accuracy --quick)
