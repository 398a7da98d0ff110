file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_engine STATIC ${sources})
target_link_libraries(tessera_engine PRIVATE tessera_revision hdf5::hdf5)
target_compile_definitions(tessera_engine PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_engine PUBLIC tessera_cpu tessera_decomposition tessera_formats tessera_plugin
                                            nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(TESSERA_HAS_CUDA)
  # Each provider is compiled a second time, for the GPU.
  file(GLOB providers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} forces/providers.cpp forces/*/provider.cpp)
  foreach(provider IN LISTS providers)
    file(CONFIGURE OUTPUT ${provider}.cu CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${provider}\"\n")
    target_sources(tessera_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${provider}.cu)
  endforeach()
  target_sources(tessera_engine PRIVATE doctor/gpu_checks.cu gpu_simulation.cu)
  target_link_libraries(tessera_engine PRIVATE tessera_cuda)
endif()
precompile_common_headers(tessera_engine)
