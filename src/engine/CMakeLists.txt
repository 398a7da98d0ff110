add_library(tessera_engine STATIC
  cpu_simulation.cpp
  doctor/doctor.cpp
  doctor/water_check.cpp
  failures.cpp
  forces/uniform_terms.cpp
  hardware.cpp
  integration/thermal_motion.cpp
  jobs/blow_up.cpp
  jobs/dynamics.cpp
  jobs/minimisation.cpp
  jobs/objections.cpp
  jobs/preparation.cpp
  jobs/resume_point.cpp
  jobs/run.cpp
  jobs/single_point.cpp
  jobs/snapshot_upgrade.cpp
  jobs/stop_requests.cpp
  jobs/strongest_term.cpp
  jobs/supervisor.cpp
  minimisation/curvature.cpp
  minimisation/line_search.cpp
  minimisation/minimiser.cpp
  output/background_writer.cpp
  output/energy_table.cpp
  output/gromacs_energies.cpp
  output/output_prefix.cpp
  output/progress.cpp
  output/run_log.cpp
  output/run_outputs.cpp
  output/run_summary.cpp
  output/series_files.cpp
  output/timing_report.cpp
  output/whole_molecules.cpp
  planning/adaptive_plan.cpp
  planning/far_interactions.cpp
  planning/geometry.cpp
  planning/layout_choice.cpp
  planning/list_error.cpp
  planning/list_schedule.cpp
  planning/mesh_choice.cpp
  planning/mesh_error.cpp
  planning/plan.cpp
  plugins/gradient_check.cpp
  plugins/host_mode.cpp
  plugins/plugin.cpp
  version.cpp)
target_link_libraries(tessera_engine PRIVATE tessera_revision chemfiles hdf5::hdf5)
target_compile_definitions(tessera_engine PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_engine PUBLIC tessera_cpu tessera_decomposition tessera_formats tessera_plugin
                                            nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(TESSERA_HAS_CUDA)
  target_sources(tessera_engine PRIVATE doctor/gpu_checks.cu gpu_simulation.cu)
  target_link_libraries(tessera_engine PRIVATE tessera_cuda)
endif()
