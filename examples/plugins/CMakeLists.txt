cmake_minimum_required(VERSION 3.22)
project(TesseraExamplePlugins LANGUAGES CXX)

if(NOT TARGET Tessera::plugin)
  find_package(Tessera REQUIRED)
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Without nvcc, the same sources run in host mode on a GPU.
include(CheckLanguage)
option(TESSERA_CUDA "Compile the forces for the GPU if nvcc is found" ON)
if(TESSERA_CUDA)
  check_language(CUDA)
endif()
if(TESSERA_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  enable_language(CUDA)
  set_source_files_properties(electric_field.cpp metadynamics.cpp umbrella.cpp
                              PROPERTIES LANGUAGE CUDA COMPILE_OPTIONS --extended-lambda)
endif()

foreach(name electric_field metadynamics umbrella)
  add_library(${name} MODULE ${name}.cpp)
  target_link_libraries(${name} PRIVATE Tessera::plugin)
endforeach()
