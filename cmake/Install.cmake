# What `cmake --install` and `cpack` deliver. The result may be moved as a whole.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(data_folder ${CMAKE_INSTALL_DATADIR}/tessera)
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/tessera)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tessera)

# The programs remember where their libraries were, so that a job finds them without the modules of the build.
set(programs tessera tessera_links tessera_replay)
set_property(TARGET ${programs} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

set_property(TARGET tessera_plugin PROPERTY EXPORT_NAME plugin)
install(TARGETS tessera tessera_plugin EXPORT Tessera INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS tessera_links tessera_replay)
install(DIRECTORY include/tessera DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The package depends on no other, so its targets are all of its configuration.
install(EXPORT Tessera NAMESPACE Tessera:: FILE TesseraConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(TesseraConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/TesseraConfigVersion.cmake DESTINATION ${package_folder})

install(DIRECTORY examples DESTINATION ${data_folder} PATTERN build EXCLUDE)
install(DIRECTORY scripts/slurm DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/follow-walkers scripts/free-energy scripts/plot-energy benchmarks/plot-scaling DESTINATION ${data_folder})
# The acceptance job finds this from the programs, also those of a build folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tessera)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/benchmarks/plot-scaling ${PROJECT_BINARY_DIR}/share/tessera/plot-scaling SYMBOLIC)
install(PROGRAMS benchmarks/make-systems DESTINATION ${data_folder}/benchmarks)
install(DIRECTORY benchmarks/parameters benchmarks/suite DESTINATION ${data_folder}/benchmarks
        PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})

set(flavour cpu)
if(TESSERA_HAS_CUDA)
  set(flavour cuda${CUDAToolkit_VERSION_MAJOR})
endif()
string(TOLOWER tessera-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}-${flavour}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
