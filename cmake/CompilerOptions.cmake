set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
# CMake learnt nvcc's flag for this in 3.25.2, after Debian 12's and Ubuntu 22.04's versions.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
add_compile_definitions(TESSERA_HAS_CUDA=$<BOOL:${TESSERA_HAS_CUDA}> TESSERA_HAS_NCCL=$<BOOL:${TESSERA_HAS_NCCL}>)

# No compiler fuses multiply-adds on its own: energy steps must give the same force bits as other steps.
set(cxx_options -Wall -Wextra -Wpedantic -ffp-contract=off -fno-math-errno)
set(cuda_options --fmad=false --ftz=true --extended-lambda --expt-relaxed-constexpr -lineinfo
                 -Xcompiler=-Wall,-Wextra,-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13
   AND fmt_VERSION VERSION_LESS 10)
  # These compilers see an overrun that is none in that fmt's printing of floats.
  list(APPEND cxx_options -Wno-array-bounds -Wno-stringop-overflow)
endif()
if(TESSERA_WERROR)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

# Further arguments are more headers. ccache would not cache what uses any.
function(precompile_common_headers target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp>" ${ARGN})
endfunction()

if(TESSERA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
