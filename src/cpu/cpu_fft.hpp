// Fourier transforms by FFTW. None is normalised. cuda/gpu_fft.cuh has the same interface.
#pragma once

#include <fftw3.h>

#include <memory>
#include <vector>

#include "core/host_backend.hpp"
#include "physics/mesh_convolution.hpp"

namespace tessera {

using FftwPlan = std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>;

// Between `count` real arrays that lie one after another and their half spectra.
class CpuRealFft {
 public:
  CpuRealFft(const std::vector<int>& shape, int count);

  void forward(HostStream& stream, double* values, Complex<double>* spectra) const;
  // Destroys the spectra.
  void backward(HostStream& stream, Complex<double>* spectra, double* values) const;

 private:
  FftwPlan forward_;
  FftwPlan backward_;
};

// Down each column of a complex matrix that is stored by rows.
class CpuColumnFft {
 public:
  CpuColumnFft(int rows, int columns);

  void forward(HostStream& stream, const Complex<double>* values, Complex<double>* spectra) const;
  // In place.
  void backward(HostStream& stream, Complex<double>* spectra) const;

 private:
  FftwPlan forward_;
  FftwPlan backward_;
};

}  // namespace tessera
