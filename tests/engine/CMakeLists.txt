add_executable(tessera_engine_tests
  constraint_test.cpp
  dynamics_test.cpp
  ensemble_test.cpp
  finite_difference_test.cpp
  geometry_test.cpp
  harness.cpp
  layout_test.cpp
  minimiser_test.cpp
  nonbonded_test.cpp
  placement_test.cpp)
target_link_libraries(tessera_engine_tests PRIVATE tessera_engine GTest::gtest)
add_test(NAME engine COMMAND tessera_engine_tests)
