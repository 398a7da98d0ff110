// Fourier transforms of many short lines in shared memory, by a whole block.
//
// A length is the product of two radices, and a transform is one pass of each, in place. It leaves the frequencies out
// of order, which a convolution does not mind; the transform back takes them in that order.
#pragma once

#include <algorithm>
#include <optional>

#include "core/device_backend.cuh"
#include "physics/mesh_convolution.hpp"

namespace tessera {

using ComplexF = Complex<float>;

__device__ inline ComplexF operator+(ComplexF a, ComplexF b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
__device__ inline ComplexF operator-(ComplexF a, ComplexF b) { return {a.real - b.real, a.imaginary - b.imaginary}; }
__device__ inline ComplexF operator*(ComplexF a, ComplexF b) {
  return {mad(a.real, b.real, -a.imaginary * b.imaginary), mad(a.real, b.imaginary, a.imaginary * b.real)};
}
__device__ inline ComplexF mad(float s, ComplexF a, ComplexF b) {
  return {mad(s, a.real, b.real), mad(s, a.imaginary, b.imaginary)};
}
__device__ inline ComplexF conjugate(ComplexF a) { return {a.real, -a.imaginary}; }
__device__ inline ComplexF times_i(ComplexF a) { return {-a.imaginary, a.real}; }

// Division by multiplication, which is exact for the indices of a block.
struct SmallDivisor {
  int divisor;
  unsigned inverse;

  __host__ __device__ explicit SmallDivisor(int by) : divisor(by), inverse(0xFFFFFFFFU / by + 1) {}
  [[nodiscard]] __device__ int quotient(int value) const { return static_cast<int>(__umulhi(value, inverse)); }
  [[nodiscard]] __device__ int remainder(int value) const { return value - quotient(value) * divisor; }
};

// A direct transform in registers. Pairing x[j] with x[R - j] leaves a quarter of the multiplications.
template <int R>
__device__ std::array<ComplexF, R> small_transform(const std::array<ComplexF, R>& x) {
  std::array<ComplexF, R> result;
  UNROLL for (int k = 0; 2 * k <= R; ++k) {
    ComplexF even = R % 2 != 0 ? x[0] : k % 2 != 0 ? x[0] - x[R / 2] : x[0] + x[R / 2];
    ComplexF odd{};
    UNROLL for (int j = 1; 2 * j < R; ++j) {
      const float half_turns = 2.0F * static_cast<float>(j * k % R) / R;
      if (4 * j * k % (2 * R) != R) even = mad(cospif(half_turns), x[j] + x[R - j], even);
      if (2 * j * k % R != 0) odd = mad(sinpif(half_turns), x[j] - x[R - j], odd);
    }
    result[(R - k) % R] = even + times_i(odd);
    result[k] = even - times_i(odd);
  }
  return result;
}

struct Lines {
  SmallDivisor count;
  int pitch;   // from one line to the next
  int stride;  // from one element to the next
};

struct FftPass {
  int radix;
  int groups;
  int group_step;  // in elements, like the next
  int member_step;
  bool twiddles;
};

template <int R>
__device__ void run_pass(ComplexF* data, Lines lines, FftPass pass) {
  for (int item = static_cast<int>(threadIdx.x); item < lines.count.divisor * pass.groups;
       item += static_cast<int>(blockDim.x)) {
    const int group = lines.count.quotient(item);
    ComplexF* members = data + (lines.count.remainder(item) * lines.pitch + group * pass.group_step * lines.stride);
    std::array<ComplexF, R> x;
    UNROLL for (int j = 0; j < R; ++j) x[j] = members[j * pass.member_step * lines.stride];
    x = small_transform<R>(x);
    if (pass.twiddles) {
      ComplexF turn;
      sincospif(__fdividef(static_cast<float>(-2 * group), static_cast<float>(R * pass.groups)), &turn.imaginary,
                &turn.real);
      ComplexF twiddle = turn;
      UNROLL for (int k = 1; k < R; ++k, twiddle = twiddle * turn) x[k] = x[k] * twiddle;
    }
    UNROLL for (int k = 0; k < R; ++k) members[k * pass.member_step * lines.stride] = x[k];
  }
}

// Up to the first, a kernel needs so few registers that it runs well beside others.
inline constexpr int kLargestRadix = 10;
inline constexpr int kLargestWideRadix = 16;

template <int R>
__device__ void run_pass_of_any_radix(ComplexF* data, Lines lines, FftPass pass) {
  if constexpr (R > 2) {
    if (pass.radix < R) return run_pass_of_any_radix<R - (R > kLargestRadix ? 2 : 1)>(data, lines, pass);
  }
  run_pass<R>(data, lines, pass);
}

// Both directions have a negative exponent; the caller conjugates in between.
class LineFft {
 public:
  // Empty if the length is not the product of two radices. The wide ones are even.
  static std::optional<LineFft> of_length(int length, int largest_radix) {
    for (int first = std::min(static_cast<int>(std::sqrt(length)), kLargestRadix); first >= 2; --first) {
      const int second = length / first;
      if (length % first == 0 && second <= largest_radix && (second <= kLargestRadix || second % 2 == 0))
        return LineFft(first, second);
    }
    return std::nullopt;
  }

  [[nodiscard]] __host__ __device__ int length() const { return first_.divisor * second_.divisor; }
  [[nodiscard]] int largest_radix() const { return second_.divisor; }

  [[nodiscard]] __device__ int frequency_at(int place) const {
    return second_.quotient(place) + first_.divisor * second_.remainder(place);
  }
  [[nodiscard]] __device__ int place_of(int frequency) const {
    return first_.remainder(frequency) * second_.divisor + first_.quotient(frequency);
  }

  // These synchronise the block before and after.
  template <int kRadix = kLargestRadix>
  __device__ void to_frequencies(ComplexF* data, Lines lines) const {
    transform<kRadix>(data, lines, true);
  }
  template <int kRadix = kLargestRadix>
  __device__ void from_frequencies(ComplexF* data, Lines lines) const {
    transform<kRadix>(data, lines, false);
  }

 private:
  LineFft(int first, int second) : first_(first), second_(second) {}

  template <int kRadix>
  __device__ void transform(ComplexF* data, Lines lines, bool wide_first) const {
    const int first = first_.divisor;
    const int second = second_.divisor;
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
      __syncthreads();
      const bool wide = (round == 0) == wide_first;
      run_pass_of_any_radix<kRadix>(
          data, lines,
          wide ? FftPass{first, second, 1, second, round == 0} : FftPass{second, first, second, 1, round == 0});
    }
    __syncthreads();
  }

  SmallDivisor first_;
  SmallDivisor second_;
};

}  // namespace tessera
