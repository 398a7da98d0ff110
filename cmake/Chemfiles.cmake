# The target `chemfiles`, with which tests read trajectories: the system's, or that of scripts/install-chemfiles.
set(fetched_chemfiles ${PROJECT_SOURCE_DIR}/.deps/chemfiles)
find_path(CHEMFILES_INCLUDE_DIR chemfiles.h PATHS ${fetched_chemfiles}/include)
find_library(CHEMFILES_LIBRARY chemfiles PATHS ${fetched_chemfiles}/lib)
if(NOT EXISTS "${CHEMFILES_INCLUDE_DIR}" OR NOT EXISTS "${CHEMFILES_LIBRARY}")
  message(FATAL_ERROR "chemfiles 0.10 is missing. Run scripts/install-chemfiles, which needs no root, "
                      "or add its prefix to CMAKE_PREFIX_PATH.")
endif()

add_library(chemfiles UNKNOWN IMPORTED)
set_target_properties(chemfiles PROPERTIES
  IMPORTED_LOCATION ${CHEMFILES_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${CHEMFILES_INCLUDE_DIR})
