# The target `chemfiles`, from the system or from where scripts/install-chemfiles puts it.
set(fetched_chemfiles ${PROJECT_SOURCE_DIR}/.deps/chemfiles)
find_path(CHEMFILES_INCLUDE_DIR chemfiles.h PATHS ${fetched_chemfiles}/include)
find_library(CHEMFILES_LIBRARY chemfiles PATHS ${fetched_chemfiles}/lib)
if(NOT EXISTS "${CHEMFILES_INCLUDE_DIR}" OR NOT EXISTS "${CHEMFILES_LIBRARY}")
  message(FATAL_ERROR "chemfiles 0.10 is missing. Run scripts/install-chemfiles, which needs no root, "
                      "or add its prefix to CMAKE_PREFIX_PATH.")
endif()

set(chemfiles_location ${CHEMFILES_LIBRARY})
cmake_path(IS_PREFIX fetched_chemfiles ${CHEMFILES_LIBRARY} TESSERA_BUNDLES_CHEMFILES)
if(TESSERA_BUNDLES_CHEMFILES)
  # A copy lies beside the programs, so that bin/ can be copied to another host.
  set(chemfiles_location ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/libchemfiles.so)
  configure_file(${CHEMFILES_LIBRARY} ${chemfiles_location} COPYONLY)
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()

add_library(chemfiles UNKNOWN IMPORTED)
set_target_properties(chemfiles PROPERTIES
  IMPORTED_LOCATION ${chemfiles_location} INTERFACE_INCLUDE_DIRECTORIES ${CHEMFILES_INCLUDE_DIR})
