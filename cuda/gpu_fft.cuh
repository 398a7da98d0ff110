// Fourier transforms by cuFFT. cpu/cpu_fft.hpp describes the interface.
#pragma once

#include <cufft.h>

#include <vector>

#include "core/device_backend.cuh"
#include "physics/mesh_convolution.hpp"

namespace tessera {

class CufftPlan {
 public:
  // For `count` arrays. Interleaved ones are the columns of a matrix; otherwise each follows the one before.
  CufftPlan(std::vector<int> shape, int count, cufftType type, bool interleaved = false);
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan();

  [[nodiscard]] cufftHandle on(DeviceStream& stream) const;

 private:
  cufftHandle plan_ = 0;
  DeviceBuffer<std::byte> work_area_;
};

class GpuRealFft {
 public:
  GpuRealFft(const std::vector<int>& shape, int count)
      : forward_(shape, count, CUFFT_R2C), backward_(shape, count, CUFFT_C2R) {}

  void forward(DeviceStream& stream, float* values, Complex<float>* spectra) const;
  void backward(DeviceStream& stream, Complex<float>* spectra, float* values) const;

 private:
  CufftPlan forward_;
  CufftPlan backward_;
};

class GpuColumnFft {
 public:
  GpuColumnFft(int rows, int columns) : plan_({rows}, columns, CUFFT_C2C, true) {}

  void forward(DeviceStream& stream, const Complex<float>* values, Complex<float>* spectra) const;
  void backward(DeviceStream& stream, Complex<float>* spectra) const;

 private:
  CufftPlan plan_;
};

}  // namespace tessera
