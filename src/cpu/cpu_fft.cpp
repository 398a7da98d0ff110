#include "cpu/cpu_fft.hpp"

#include <functional>
#include <numeric>

namespace tessera {
namespace {

// FFTW_MEASURE would choose by the clock, and the arrays' alignment varies between runs; both would change the bits.
constexpr unsigned kReproduciblePlan = FFTW_ESTIMATE | FFTW_UNALIGNED;

// Such a plan touches no array, and only notes whether input and output are the same.
fftw_complex any_input;
fftw_complex any_output;

fftw_complex* as_fftw(Complex<double>* values) { return reinterpret_cast<fftw_complex*>(values); }

FftwPlan plan_real(const std::vector<int>& shape, int count, int sign) {
  const int rank = static_cast<int>(shape.size());
  const int size = std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
  const int spectrum_size = size / shape.back() * (shape.back() / 2 + 1);
  return {sign == FFTW_FORWARD ? fftw_plan_many_dft_r2c(rank, shape.data(), count, any_input, nullptr, 1, size,
                                                        &any_output, nullptr, 1, spectrum_size, kReproduciblePlan)
                               : fftw_plan_many_dft_c2r(rank, shape.data(), count, &any_input, nullptr, 1,
                                                        spectrum_size, any_output, nullptr, 1, size, kReproduciblePlan),
          fftw_destroy_plan};
}

FftwPlan plan_columns(int rows, int columns, int sign, fftw_complex* output) {
  return {fftw_plan_many_dft(1, &rows, columns, &any_input, nullptr, columns, 1, output, nullptr, columns, 1, sign,
                             kReproduciblePlan),
          fftw_destroy_plan};
}

}  // namespace

CpuRealFft::CpuRealFft(const std::vector<int>& shape, int count)
    : forward_(plan_real(shape, count, FFTW_FORWARD)), backward_(plan_real(shape, count, FFTW_BACKWARD)) {}

void CpuRealFft::forward(HostStream& /*stream*/, double* values, Complex<double>* spectra) const {
  fftw_execute_dft_r2c(forward_.get(), values, as_fftw(spectra));
}

void CpuRealFft::backward(HostStream& /*stream*/, Complex<double>* spectra, double* values) const {
  fftw_execute_dft_c2r(backward_.get(), as_fftw(spectra), values);
}

CpuColumnFft::CpuColumnFft(int rows, int columns)
    : forward_(plan_columns(rows, columns, FFTW_FORWARD, &any_output)),
      backward_(plan_columns(rows, columns, FFTW_BACKWARD, &any_input)) {}

void CpuColumnFft::forward(HostStream& /*stream*/, const Complex<double>* values, Complex<double>* spectra) const {
  // A complex transform to another array leaves its input as it is.
  fftw_execute_dft(forward_.get(), as_fftw(const_cast<Complex<double>*>(values)), as_fftw(spectra));
}

void CpuColumnFft::backward(HostStream& /*stream*/, Complex<double>* spectra) const {
  fftw_execute_dft(backward_.get(), as_fftw(spectra), as_fftw(spectra));
}

}  // namespace tessera
