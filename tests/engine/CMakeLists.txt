file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera_engine_tests ${sources})
target_link_libraries(tessera_engine_tests PRIVATE tessera_engine GTest::gtest)
add_test(NAME engine COMMAND tessera_engine_tests)
