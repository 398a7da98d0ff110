add_library(tessera_physics STATIC cmap.cpp dispersion_components.cpp dispersion_splitting.cpp mesh.cpp
            mesh_convolution.cpp mesh_levels.cpp pull/tables.cpp splitting.cpp)
target_link_libraries(tessera_physics PUBLIC tessera_model)
