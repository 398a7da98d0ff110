find_package(GTest REQUIRED)

add_subdirectory(engine)
add_subdirectory(faults)
add_subdirectory(formats)
add_subdirectory(plugins)
if(TESSERA_HAS_CUDA)
  add_subdirectory(cluster)
  add_subdirectory(../benchmarks/kernels kernel_benchmarks)
endif()
if(TESSERA_HAS_GIN)
  add_subdirectory(adapter)
endif()

# Only Clang links the fuzzers, but any compiler keeps them building and gets them linted.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
add_library(tessera_fuzzer_objects OBJECT ${fuzzers})
target_link_libraries(tessera_fuzzer_objects PRIVATE tessera_formats)
target_compile_definitions(tessera_fuzzer_objects PRIVATE
  TESSERA_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}" TESSERA_FUZZED_FILE=topology)
