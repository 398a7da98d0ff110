file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_formats STATIC ${sources})
target_link_libraries(tessera_formats PUBLIC tessera_physics PRIVATE hdf5::hdf5 netCDF::netcdf ZLIB::ZLIB)
set_property(SOURCE amber/restart_writer.cpp checkpoint/checkpoint.cpp gromacs/cpt_writer.cpp
             trajectories/amber_netcdf.cpp trajectories/h5md.cpp
             PROPERTY COMPILE_DEFINITIONS TESSERA_VERSION="${PROJECT_VERSION}")
precompile_common_headers(tessera_formats)
