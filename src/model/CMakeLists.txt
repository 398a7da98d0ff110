add_library(tessera_model STATIC connectivity.cpp end_states.cpp freezing.cpp prototypes.cpp)
target_link_libraries(tessera_model PUBLIC tessera_core)
