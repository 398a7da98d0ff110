#include "engine/doctor/gpu_checks.hpp"

#include <cufft.h>

#include <cmath>
#include <sstream>

#include "core/device_backend.cuh"

namespace tessera {
namespace {

void check_cufft(cufftResult status) {
  if (status == CUFFT_SUCCESS) return;
  throw std::runtime_error("cuFFT failed with status " + std::to_string(status) +
                           "; put the libcufft of this build's toolkit first on LD_LIBRARY_PATH");
}

[[noreturn]] void report_wrong(const std::string& subject) {
  throw std::runtime_error(subject + " gave a wrong result; look for errors in nvidia-smi -q, and use another GPU");
}

}  // namespace

std::string describe_cufft() {
  const auto running = [](libraryPropertyType part) {
    int number = 0;
    cufftGetProperty(part, &number);
    return number;
  };
  std::ostringstream text;
  text << "built with " << CUFFT_VER_MAJOR << '.' << CUFFT_VER_MINOR << '.' << CUFFT_VER_PATCH << ", running "
       << running(MAJOR_VERSION) << '.' << running(MINOR_VERSION) << '.' << running(PATCH_LEVEL);
  return text.str();
}

void check_kernel() {
  constexpr int kCount = 1 << 20;
  DeviceStream stream;
  DeviceBuffer<std::int64_t> buffer(kCount);
  std::int64_t* squares = buffer.data();
  stream.for_each(kCount, [=] __device__(int i) { squares[i] = std::int64_t{i} * i; });
  const std::vector<std::int64_t> found = stream.download(squares, kCount);
  for (std::int64_t i = 0; i < kCount; ++i) {
    if (found[i] != i * i) report_wrong("a kernel");
  }
}

// One plane wave must give one peak.
void check_fft() {
  constexpr int kEdge = 32;
  constexpr int kPoints = kEdge * kEdge * kEdge;
  constexpr int kKept = kEdge / 2 + 1;  // along the last axis
  constexpr int kPeak = (1 * kEdge + 2) * kKept + 3;
  std::vector<float> wave(kPoints);
  for (int i = 0; i < kPoints; ++i) {
    const int phase = 1 * (i / (kEdge * kEdge)) + 2 * (i / kEdge % kEdge) + 3 * (i % kEdge);
    wave[i] = static_cast<float>(std::cos(2 * kPi * phase / kEdge) * 2 / kPoints);
  }

  DeviceStream stream;
  DeviceBuffer<float> input(wave);
  DeviceBuffer<cufftComplex> output(kEdge * kEdge * kKept);
  cufftHandle plan = 0;
  check_cufft(cufftPlan3d(&plan, kEdge, kEdge, kEdge, CUFFT_R2C));
  check_cufft(cufftSetStream(plan, stream.handle()));
  check_cufft(cufftExecR2C(plan, input.data(), output.data()));
  const std::vector<cufftComplex> spectrum = stream.download(output.data(), output.size());
  check_cufft(cufftDestroy(plan));

  constexpr float kTolerance = 1e-5F;
  for (int i = 0; i < static_cast<int>(spectrum.size()); ++i) {
    const float error = std::hypot(spectrum[i].x - (i == kPeak ? 1.0F : 0.0F), spectrum[i].y);
    if (!(error < kTolerance)) report_wrong("an FFT");
  }
}

}  // namespace tessera
