// What the mesh's templates use on the device that is being compiled for.
#pragma once

#ifdef __CUDACC__
#include "cuda/gpu_fft.cuh"
#include "cuda/gpu_interpolation.cuh"
#include "cuda/gpu_mesh.cuh"
#include "cuda/slab_columns.cuh"
#include "cuda/slab_planes.cuh"
#else
#include "cpu/cpu_fft.hpp"
#include "cpu/cpu_interpolation.hpp"
#include "cpu/cpu_mesh.hpp"
#endif

namespace tessera {

#ifdef __CUDACC__
struct GpuMeshPlatform {
  using Backend = DeviceBackend;
  using Interpolation = GpuInterpolation;
  using Mesh = GpuMesh;
  using RealFft = GpuRealFft;
  using ColumnFft = GpuColumnFft;
  using ColumnSender = tessera::ColumnSender;
  using PlaneCourier = tessera::PlaneCourier;
};
using MeshPlatform = GpuMeshPlatform;
#else
struct CpuMeshPlatform {
  using Backend = HostBackend;
  using Interpolation = CpuInterpolation;
  using Mesh = CpuMesh;
  using RealFft = CpuRealFft;
  using ColumnFft = CpuColumnFft;
  struct ColumnSender {};  // never made
  struct PlaneCourier {};  // never made
};
using MeshPlatform = CpuMeshPlatform;
#endif

}  // namespace tessera
