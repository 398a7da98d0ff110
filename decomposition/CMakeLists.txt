add_library(tessera_decomposition STATIC domain_layout.cpp mesh/block_traffic.cpp mesh/mesh_blocks.cpp slices.cpp)
target_link_libraries(tessera_decomposition PUBLIC tessera_comm tessera_physics)
