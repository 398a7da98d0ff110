add_library(tessera_cpu STATIC cpu_fft.cpp cpu_interpolation.cpp cpu_mesh.cpp cpu_packed_matrix.cpp cpu_pairs.cpp)
target_include_directories(tessera_cpu SYSTEM PUBLIC ${FFTW_INCLUDE_DIR})
target_link_libraries(tessera_cpu PUBLIC tessera_physics OpenMP::OpenMP_CXX ${FFTW_LIBRARY})
