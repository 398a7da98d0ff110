add_library(tessera_core STATIC box.cpp turns.cpp)
target_link_libraries(tessera_core PUBLIC fmt::fmt)

if(TESSERA_HAS_CUDA)
  add_library(tessera_device STATIC device_backend.cu device_buffer.cpp device_stopwatch.cpp)
  target_link_libraries(tessera_device PUBLIC tessera_core CUDA::cudart_static)
endif()
