// What lets one function compile for both the host and the device.
#pragma once

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

#ifdef __CUDA_ARCH__
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_EIGHT _Pragma("unroll 8")
#else
#define UNROLL
#define UNROLL_BY_EIGHT
#endif
