# The end-to-end tests preload these into the program. They lie beside it, so that bin/ can be copied to another host.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_library(tessera_faulty_disk MODULE faulty_disk.cpp)
target_link_libraries(tessera_faulty_disk PRIVATE ${CMAKE_DL_LIBS})

add_library(tessera_other_processor MODULE other_processor.cpp)
target_link_libraries(tessera_other_processor PRIVATE ${CMAKE_DL_LIBS})

add_library(tessera_old_driver MODULE old_driver.cpp)
target_link_options(tessera_old_driver PRIVATE LINKER:-soname,libcuda.so.1)

if(TESSERA_HAS_CUDA)
  add_library(tessera_stuck_kernel MODULE stuck_kernel.cu)
  target_link_libraries(tessera_stuck_kernel PRIVATE MPI::MPI_CXX CUDA::cudart_static)
endif()
