#include "cuda/gpu_fft.cuh"

namespace tessera {
namespace {

void check(cufftResult result, const char* action) {
  if (result != CUFFT_SUCCESS) {
    throw std::runtime_error(std::string("cuFFT failed while ") + action + ", with error " + std::to_string(result));
  }
}

cufftComplex* as_cufft(Complex<float>* values) { return reinterpret_cast<cufftComplex*>(values); }

}  // namespace

CufftPlan::CufftPlan(std::vector<int> shape, int count, cufftType type, bool interleaved) {
  // Without this, cuFFT ignores the strides and takes the arrays to be packed.
  int* storage = interleaved ? shape.data() : nullptr;
  // Owning the work area lets the summary count it.
  std::size_t bytes = 0;
  check(cufftCreate(&plan_), "planning");
  check(cufftSetAutoAllocation(plan_, 0), "planning");
  check(cufftMakePlanMany(plan_, static_cast<int>(shape.size()), shape.data(), storage, count, 1, storage, count, 1,
                          type, count, &bytes),
        "planning");
  work_area_.resize(bytes);
  if (bytes > 0) check(cufftSetWorkArea(plan_, work_area_.data()), "planning");
}

CufftPlan::~CufftPlan() { cufftDestroy(plan_); }

cufftHandle CufftPlan::on(DeviceStream& stream) const {
  check(cufftSetStream(plan_, stream.handle()), "choosing a stream");
  return plan_;
}

void GpuRealFft::forward(DeviceStream& stream, float* values, Complex<float>* spectra) const {
  check(cufftExecR2C(forward_.on(stream), values, as_cufft(spectra)), "transforming the charge");
}

void GpuRealFft::backward(DeviceStream& stream, Complex<float>* spectra, float* values) const {
  check(cufftExecC2R(backward_.on(stream), as_cufft(spectra), values), "transforming the potential");
}

void GpuColumnFft::forward(DeviceStream& stream, const Complex<float>* values, Complex<float>* spectra) const {
  // Only the transform from complex to real overwrites its input.
  cufftComplex* input = as_cufft(const_cast<Complex<float>*>(values));
  check(cufftExecC2C(plan_.on(stream), input, as_cufft(spectra), CUFFT_FORWARD), "transforming the charge");
}

void GpuColumnFft::backward(DeviceStream& stream, Complex<float>* spectra) const {
  check(cufftExecC2C(plan_.on(stream), as_cufft(spectra), as_cufft(spectra), CUFFT_INVERSE),
        "transforming the potential");
}

}  // namespace tessera
