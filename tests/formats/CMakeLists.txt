include(${PROJECT_SOURCE_DIR}/cmake/Chemfiles.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera_format_tests ${sources})
target_link_libraries(tessera_format_tests PRIVATE tessera_formats chemfiles hdf5::hdf5 GTest::gtest_main)
target_compile_definitions(tessera_format_tests PRIVATE TESSERA_DOCS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/../../docs")
target_compile_definitions(tessera_format_tests PRIVATE
  TESSERA_AMBER_SAMPLE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/amber_sample"
  TESSERA_GROMACS_SAMPLE_DIR="${PROJECT_SOURCE_DIR}/tests/fuzz/gromacs_sample")
add_test(NAME formats COMMAND tessera_format_tests)
precompile_common_headers(tessera_format_tests <gtest/gtest.h>)
# They spend their time in the library, and compile twice as fast.
target_compile_options(tessera_format_tests PRIVATE -O0)
