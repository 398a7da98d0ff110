add_library(tessera_comm STATIC
  checked/checked_transport.cpp checked/graph_ledger.cpp checked/mismatch.cpp checked/operation.cpp
  channel_transport.cpp gpu_assignment.cpp mpi_network.cpp mpi_session.cpp nccl_settings.cpp placement.cpp process.cpp
  postbox.cpp transport_choice.cpp versions.cpp watchdog.cpp world.cpp)
target_link_libraries(tessera_comm PUBLIC tessera_core PRIVATE MPI::MPI_CXX Threads::Threads)

if(TESSERA_HAS_CUDA)
  target_sources(tessera_comm PRIVATE
    gpu_mpi_network.cpp gpu_probe.cu gpu_transfer_device.cpp gpu_transport_check.cu gpu_trouble.cpp peer_mailbox.cu
    peer_reach.cpp peer_transport.cu transfer_kernel.cu)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  target_compile_definitions(tessera_comm PRIVATE TESSERA_CUDA_ARCHITECTURES="${architectures}")
  target_link_libraries(tessera_comm PRIVATE tessera_device)
endif()
if(TESSERA_HAS_NCCL)
  target_sources(tessera_comm PRIVATE nccl_network.cpp)
  target_include_directories(tessera_comm SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(tessera_comm PRIVATE ${NCCL_LIBRARY})
endif()
if(TESSERA_HAS_GIN)
  target_sources(tessera_comm PRIVATE gin_lanes.cu)
  # NCCL's initialisers leave fields out.
  set_source_files_properties(gin_lanes.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-Wno-missing-field-initializers)
else()
  target_sources(tessera_comm PRIVATE no_gin_lanes.cpp)
endif()
precompile_common_headers(tessera_comm)
