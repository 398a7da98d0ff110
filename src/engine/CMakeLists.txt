file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_engine STATIC ${sources})
target_link_libraries(tessera_engine PRIVATE tessera_revision chemfiles hdf5::hdf5)
target_compile_definitions(tessera_engine PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_engine PUBLIC tessera_cpu tessera_decomposition tessera_formats tessera_plugin
                                            nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(TESSERA_HAS_CUDA)
  target_sources(tessera_engine PRIVATE doctor/gpu_checks.cu gpu_simulation.cu)
  target_link_libraries(tessera_engine PRIVATE tessera_cuda)
endif()
