add_library(tessera_cuda STATIC cublas.cpp fused_solver.cu gpu_fft.cu gpu_graph.cu gpu_interpolation.cu gpu_mesh.cu
                                gpu_packed_matrix.cu gpu_pairs.cu graph_outline.cpp matrix_solver.cu pair_list.cu
                                slab_columns.cu slab_planes.cu)
target_link_libraries(tessera_cuda PUBLIC tessera_comm tessera_device tessera_physics CUDA::cufft ${CMAKE_DL_LIBS})
