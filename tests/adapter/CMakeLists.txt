# NCCL loads it. It lies beside the program, so that bin/ can be copied to another host.
add_library(tessera_adapter MODULE adapter.cpp plugin.cpp)
set_target_properties(tessera_adapter PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(tessera_adapter PRIVATE CUDA::cuda_driver Threads::Threads)
