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
// For code that few threads run: they wait longer for its instructions to be fetched than for their results.
#define KEEP_ROLLED _Pragma("unroll 1")
#else
#define UNROLL
#define UNROLL_BY_EIGHT
#define KEEP_ROLLED
#endif
