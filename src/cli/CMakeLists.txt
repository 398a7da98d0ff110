file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(tessera_cli STATIC ${sources})
target_link_libraries(tessera_cli PUBLIC tessera_engine PRIVATE CLI11::CLI11)

add_executable(tessera main.cpp)
target_link_libraries(tessera PRIVATE tessera_cli)
precompile_common_headers(tessera_cli)
