set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # The sources expect fmt::format and fmt::join in the headers that have them in Debian's fmt 9.
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
  target_compile_options(fmt::fmt INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-includefmt/ranges.h>)
endif()
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_LIBRARY fftw3 REQUIRED)

# Ask the compiler: find_path also sees /usr/include, which conda's compilers do not.
include(CheckIncludeFileCXX)
check_include_file_cxx(Random123/philox.h HAS_RANDOM123)
if(NOT HAS_RANDOM123)
  set(RANDOM123_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/cmake/philox)
endif()

set(HDF5_PREFER_PARALLEL OFF)
find_package(HDF5 REQUIRED COMPONENTS C)

# Not find_package: a netCDF that was built with autotools, as on most clusters, has no CMake package.
find_path(NETCDF_INCLUDE_DIR netcdf.h REQUIRED)
find_library(NETCDF_LIBRARY netcdf REQUIRED)
add_library(netCDF::netcdf UNKNOWN IMPORTED)
set_target_properties(netCDF::netcdf PROPERTIES
  IMPORTED_LOCATION ${NETCDF_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${NETCDF_INCLUDE_DIR})

find_package(chemfiles 0.10 CONFIG QUIET)
if(NOT chemfiles_FOUND)
  set(chemfiles_prefix ${PROJECT_SOURCE_DIR}/.deps/chemfiles)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-chemfiles ${chemfiles_prefix} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Could not fetch chemfiles. Install python3-pip, or put chemfiles on CMAKE_PREFIX_PATH.")
  endif()
  # The library lies beside the programs, so that bin/ can be copied to another host.
  file(COPY ${chemfiles_prefix}/lib/libchemfiles.so DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
  add_library(chemfiles SHARED IMPORTED)
  set_target_properties(chemfiles PROPERTIES
    IMPORTED_LOCATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/libchemfiles.so
    INTERFACE_INCLUDE_DIRECTORIES ${chemfiles_prefix}/include)
endif()

set(TESSERA_HAS_CUDA OFF)
set(TESSERA_HAS_NCCL OFF)
if(TESSERA_CUDA)
  # Also looks where toolkits install themselves, which is often not on the PATH.
  find_package(CUDAToolkit 12.0)
endif()
if(TESSERA_CUDA AND CUDAToolkit_FOUND)
  set(TESSERA_HAS_CUDA ON)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for Ampere, Ada and Hopper; the driver compiles the PTX for Turing and for later GPUs.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
endif()
if(TESSERA_HAS_CUDA AND TESSERA_NCCL)
  find_path(NCCL_INCLUDE_DIR nccl.h HINTS ENV NCCL_ROOT ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES include)
  find_library(NCCL_LIBRARY nccl HINTS ENV NCCL_ROOT ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES lib)
  if(NCCL_INCLUDE_DIR AND NCCL_LIBRARY)
    set(TESSERA_HAS_NCCL ON)
  endif()
endif()
message(STATUS "Tessera: CUDA ${TESSERA_HAS_CUDA}, NCCL ${TESSERA_HAS_NCCL}")
