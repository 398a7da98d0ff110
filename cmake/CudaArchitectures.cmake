# Sets `result` to the architectures for a build that does not know its GPUs.
# Machine code serves the later GPUs of its major version. For any other, the driver compiles the newest PTX that is not
# newer than the GPU.
function(default_cuda_architectures result toolkit_version)
  set(architectures 75-virtual 80-real 90)
  if(toolkit_version VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120)
  endif()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()
