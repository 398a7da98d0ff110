add_executable(tessera command_line.cpp energy_report.cpp main.cpp standard_streams.cpp)
target_link_libraries(tessera PRIVATE tessera_engine CLI11::CLI11)
