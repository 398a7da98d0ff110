#include "cuda/fused_solver.cuh"

#include "cuda/column_convolution.cuh"

namespace tessera {
namespace {

constexpr int kPlaneBlockSize = 256;
constexpr int kWidePlaneBlockSize = 384;
// It holds the kernels to 128 or 64 registers, with which even a wide block leaves room for others.
constexpr int kPlaneLaunchBound = 512;
constexpr int kColumnBlockSize = 256;
constexpr std::size_t kSharedBytesLimit = 48 * 1024;

// One plane of constant x in shared memory, in its two forms.
struct Plane {
  ComplexF* rows;     // [y / 2][z], with an odd pitch that spreads the lines over the banks
  ComplexF* columns;  // [y][frequency along z]
  Lines along_z;
  Lines along_y;

  static std::size_t bytes(Vec3i points) { return sizeof(ComplexF) * (points.y * points.z + points.y / 2); }

  __device__ explicit Plane(const FusedSolver& solver)
      : along_z{solver.row_pairs, solver.points.z + 1, 1}, along_y{solver.half_row, 1, solver.half_row.divisor} {
    extern __shared__ ComplexF shared[];
    rows = shared;
    columns = shared + along_z.count.divisor * along_z.pitch;
  }
};

template <int kRadix>
__global__ void __launch_bounds__(kPlaneLaunchBound, kRadix > kLargestRadix ? 1 : 2)
    planes_forward_kernel(const __grid_constant__ FusedSolver solver, const TakeCharges<SinglePrecision> charges,
                          ComplexF* spectrum) {
  await_earlier_kernels();
  const Plane plane(solver);
  const int nz = solver.points.z;
  const int size = solver.points.y * nz / 2;
  int* sums = charges.sums + blockIdx.x * 2 * size;
  // Converting only afterwards keeps its range check from holding up the loads.
  for_each_in_block(size, [&](int i) {
    const int pair = solver.row_length.quotient(i);
    plane.rows[i + pair] = {__int_as_float(sums[i + pair * nz]), __int_as_float(sums[i + pair * nz + nz])};
  });
  for_each_in_block(size, [&](int i) {
    ComplexF& value = plane.rows[i + solver.row_length.quotient(i)];
    value = {charges.convert(__float_as_int(value.real)), charges.convert(__float_as_int(value.imaginary))};
  });
  solver.z.to_frequencies<kRadix>(plane.rows, plane.along_z);

  // The even part of a line's spectrum is the first row's, and the odd part the second's.
  for_each_in_block(size / 2, [&](int i) {
    const int pair = solver.half_row.quotient(i);
    const int k = solver.half_row.remainder(i);
    const ComplexF* line = plane.rows + pair * plane.along_z.pitch;
    const ComplexF ahead = line[solver.z.place_of(k)];
    const ComplexF behind = conjugate(line[solver.z.place_of(k == 0 ? 0 : nz - k)]);
    plane.columns[pair * nz + k] = mad(0.5F, ahead + behind, {});
    plane.columns[pair * nz + nz / 2 + k] = mad(0.5F, times_i(behind - ahead), {});
  });
  solver.y.to_frequencies<kRadix>(plane.columns, plane.along_y);
  for_each_in_block(size, [&](int i) {
    spectrum[blockIdx.x * size + i] = plane.columns[i];
    reinterpret_cast<int2*>(sums)[i] = {};
  });
}

template <class Function>
__global__ void __launch_bounds__(kColumnBlockSize, 4)
    columns_kernel(const __grid_constant__ FusedSolver solver, const __grid_constant__ Function influence,
                   ComplexF* spectrum) {
  await_earlier_kernels();
  const int columns = solver.points.y * solver.points.z / 2;
  const int column = own_column();
  const Vec3i m{0, solver.y.frequency_at(solver.half_row.quotient(column)), solver.half_row.remainder(column)};
  convolve_columns<kLargestRadix>(solver.x, spectrum, columns, m, influence,
                                  [&](int plane, ComplexF value) { spectrum[plane * columns + column] = value; });
}

template <int kRadix>
__global__ void __launch_bounds__(kPlaneLaunchBound, kRadix > kLargestRadix ? 1 : 2)
    planes_backward_kernel(const __grid_constant__ FusedSolver solver, const ComplexF* spectrum, float* potential) {
  await_earlier_kernels();
  const Plane plane(solver);
  const int nz = solver.points.z;
  const int size = solver.points.y * nz / 2;
  for_each_in_block(size, [&](int i) { plane.columns[i] = spectrum[blockIdx.x * size + i]; });
  solver.y.from_frequencies<kRadix>(plane.columns, plane.along_y);

  for_each_in_block(size / 2, [&](int i) {
    const int pair = solver.half_row.quotient(i);
    const int k = solver.half_row.remainder(i);
    const ComplexF first = plane.columns[pair * nz + k];
    const ComplexF second = plane.columns[pair * nz + nz / 2 + k];
    ComplexF* line = plane.rows + pair * plane.along_z.pitch;
    line[solver.z.place_of(k)] = first + times_i(second);
    line[solver.z.place_of(k == 0 ? nz / 2 : nz - k)] =
        k == 0 ? ComplexF{} : conjugate(first) + times_i(conjugate(second));
  });
  solver.z.from_frequencies<kRadix>(plane.rows, plane.along_z);

  float* values = potential + blockIdx.x * 2 * size;
  for_each_in_block(size, [&](int i) {
    const int pair = solver.row_length.quotient(i);
    values[i + pair * nz] = plane.rows[i + pair].real;
    values[i + pair * nz + nz] = plane.rows[i + pair].imaginary;
  });
}

// Lets the planes' kernels have more shared memory, and returns how much. Beyond that, a plane is too much work for
// one block.
std::size_t claim_shared_memory() {
  constexpr int kMostBytes = 80 * 1024;
  int device = 0;
  int bytes = 0;
  check(cudaGetDevice(&device), "asking for the GPU");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "asking for shared memory");
  bytes = std::min(bytes, kMostBytes);
  const auto claim = [&](auto... kernels) {
    (check(cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
           "asking for shared memory"),
     ...);
  };
  claim(planes_forward_kernel<kLargestRadix>, planes_backward_kernel<kLargestRadix>,
        planes_forward_kernel<kLargestWideRadix>, planes_backward_kernel<kLargestWideRadix>);
  return bytes;
}

}  // namespace

std::optional<FusedSolver> FusedSolver::for_grid(Vec3i points, bool is_awaited) {
  const int radix = is_awaited ? kLargestWideRadix : kLargestRadix;
  const std::optional<LineFft> x = LineFft::of_length(points.x, kLargestRadix);
  const std::optional<LineFft> y = LineFft::of_length(points.y, radix);
  const std::optional<LineFft> z = LineFft::of_length(points.z, radix);
  if (!x || !y || !z || Plane::bytes(points) > (is_awaited ? claim_shared_memory() : kSharedBytesLimit))
    return std::nullopt;
  return FusedSolver{points,
                     *x,
                     *y,
                     *z,
                     SmallDivisor(points.y / 2),
                     SmallDivisor(points.z),
                     SmallDivisor(points.z / 2),
                     is_awaited ? kWidePlaneBlockSize : kPlaneBlockSize};
}

template <class Function>
void FusedSolver::solve(DeviceStream& stream, const TakeCharges<SinglePrecision>& charges, const Function& influence,
                        ComplexF* spectrum) const {
  const int column_blocks = divide_up(points.y * points.z / 2, kColumnsPerBlock);
  const LaunchShape planes{points.x, plane_threads, Plane::bytes(points)};
  const bool is_wide = std::max(y.largest_radix(), z.largest_radix()) > kLargestRadix;
  launch_early(is_wide ? planes_forward_kernel<kLargestWideRadix> : planes_forward_kernel<kLargestRadix>, planes,
               stream.handle(), *this, charges, spectrum);
  launch_early(columns_kernel<Function>, {column_blocks, kColumnBlockSize}, stream.handle(), *this, influence,
               spectrum);
  launch_early(is_wide ? planes_backward_kernel<kLargestWideRadix> : planes_backward_kernel<kLargestRadix>, planes,
               stream.handle(), *this, spectrum, charges.charges);
}

template void FusedSolver::solve(DeviceStream&, const TakeCharges<SinglePrecision>&, const Influence<SinglePrecision>&,
                                 ComplexF*) const;
template void FusedSolver::solve(DeviceStream&, const TakeCharges<SinglePrecision>&, const StoredInfluence<float>&,
                                 ComplexF*) const;

}  // namespace tessera
