file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera ${sources})
target_link_libraries(tessera PRIVATE tessera_engine CLI11::CLI11)
