add_executable(tessera_cluster_tests two_gpus_test.cpp)
target_link_libraries(tessera_cluster_tests PRIVATE tessera_engine GTest::gtest MPI::MPI_CXX CUDA::cudart_static)
foreach(call IN ITEMS
    cudaDeviceGetByPCIBusId cudaDeviceGetP2PAttribute cudaDeviceGetPCIBusId cudaFree cudaFreeHost cudaGetDevice
    cudaGetLastError cudaHostAlloc cudaIpcCloseMemHandle cudaIpcGetMemHandle cudaIpcOpenMemHandle cudaMalloc
    cudaMallocHost cudaMemcpyAsync cudaMemset cudaStreamSynchronize MPI_Irecv MPI_Isend MPIX_Query_cuda_support)
  target_link_options(tessera_cluster_tests PRIVATE LINKER:--wrap=${call})
endforeach()

add_test(NAME cluster COMMAND mpirun --oversubscribe --bind-to none -n 2 $<TARGET_FILE:tessera_cluster_tests>)
# As in end_to_end/harness.py.
set(mpi_settings OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
                 OMPI_MCA_btl_vader_single_copy_mechanism=none)
set_tests_properties(cluster PROPERTIES TIMEOUT 120 ENVIRONMENT "${mpi_settings}")
