// Along each axis, wave 2k is the cosine of frequency k, and wave 2k + 1 its sine.
#include "cuda/matrix_solver.cuh"

#include "cuda/line_fft.cuh"

namespace tessera {
namespace {

// A block takes a strip of lines, and has a warp for each tile of their transforms.
constexpr int kStrip = kTileRows;
constexpr int kTilesAcross = kStrip / kTileColumns;
constexpr int kMostPoints = TiledMatrix::kLargest;
constexpr int kStripThreads = kMostPoints / kTileRows * kTilesAcross * kWarpSize;
// So that a block finds room soon beside the pair kernel.
constexpr int kResidentStrips = 5;
// The padding spreads the lines over the banks.
using Strip = float[kStrip][kMostPoints + 4];

struct OwnTile {
  int row_tile = static_cast<int>(threadIdx.x) / (kTilesAcross * kWarpSize);
  int first_line = static_cast<int>(threadIdx.x) / kWarpSize % kTilesAcross * kTileColumns;

  [[nodiscard]] __device__ int row(int half) const { return row_tile * kTileRows + tile_row(half); }
};

// In a plane of the spectrum, the four products of waves for one pair of frequencies are adjacent.
template <bool kOfWaves>
__device__ int place_in_plane(int y, int z, int row_length) {
  return kOfWaves ? (y & ~1) * row_length + (y & 1) * 2 + (z & ~1) * 2 + (z & 1) : y * row_length + z;
}

// A block makes a strip of one plane's rows by the matrix for y, and takes those through the one for z.
template <bool kToWaves, class Value>
struct TransformPlanes {
  static constexpr int kMostThreads = kStripThreads;
  static constexpr int kLeastBlocks = kResidentStrips;

  TiledMatrix y;
  TiledMatrix z;
  const Value* from;
  float* to;

  __device__ void operator()() const {
    __shared__ Strip strip;
    const int row_tile = static_cast<int>(blockIdx.x);
    const int plane = static_cast<int>(blockIdx.y) * y.size * z.size;
    const int first_column = static_cast<int>(threadIdx.x) / kWarpSize * kTileColumns;
    const int column = std::min(first_column + given_column(), z.size - 1);
    await_earlier_kernels();
    if (kToWaves) admit_next_kernel();
    const Tile rows =
        y.times(row_tile, [&](int k) { return *element(from, plane + place_in_plane<!kToWaves>(k, column, z.size)); });
    UNROLL for (int half = 0; half < 2; ++half) {
      strip[tile_row(half)][first_column + tile_column()] = rows[half].x;
      strip[tile_row(half)][first_column + tile_column() + 1] = rows[half].y;
    }
    __syncthreads();

    const OwnTile own;
    const Tile result = z.times(own.row_tile, [&](int k) { return strip[own.first_line + given_column()][k]; });
    const int line = row_tile * kStrip + own.first_line + tile_column();
    UNROLL for (int half = 0; half < 2; ++half) {
      if (line >= y.size || own.row(half) >= z.size) continue;
      to[plane + place_in_plane<kToWaves>(line, own.row(half), z.size)] = result[half].x;
      to[plane + place_in_plane<kToWaves>(line + 1, own.row(half), z.size)] = result[half].y;
    }
  }
};

// Two lanes that differ in one bit have a cosine's and a sine's share, or those of a frequency and of its negative.
struct WavePair {
  int bit;
  int frequency;
  bool is_second = (lane_index() & bit) != 0;

  [[nodiscard]] __device__ int index(int points) const {
    return is_second && frequency > 0 ? points - frequency : frequency;
  }

  // Zero has no negative.
  [[nodiscard]] __device__ ComplexF to_signed(ComplexF own) const {
    const ComplexF other = partners(own);
    if (!is_second) return own + times_i(other);
    return frequency > 0 ? other - times_i(own) : ComplexF{};
  }

  [[nodiscard]] __device__ ComplexF from_signed(ComplexF own) const {
    const ComplexF other = partners(own);
    if (!is_second) return own + other;
    return times_i(own) - times_i(other);
  }

  [[nodiscard]] __device__ ComplexF partners(ComplexF own) const {
    return {__shfl_xor_sync(kAllLanes, own.real, bit), __shfl_xor_sync(kAllLanes, own.imaginary, bit)};
  }
};

// A block transforms a strip of columns along x, convolves them, and transforms them back. It also clears the charges.
template <class Function>
struct ConvolveColumns {
  static constexpr int kMostThreads = kStripThreads;
  static constexpr int kLeastBlocks = kResidentStrips;

  TiledMatrix to_waves;
  TiledMatrix from_waves;
  Vec3i points;
  TakeCharges<SinglePrecision> charges;
  Function influence;
  float* spectrum;

  __device__ void operator()() const {
    __shared__ Strip strip;
    const int block = static_cast<int>(blockIdx.x);
    const OwnTile own;
    const int columns = points.y * points.z;
    const int first = block * kStrip + own.first_line;
    const int column = first + tile_column();
    const int frequencies = std::min(column, columns - 1) / 4;
    const WavePair y{1, frequencies / (points.z / 2)};
    const int z = frequencies % (points.z / 2);
    const int thread = static_cast<int>(block * blockDim.x + threadIdx.x);
    auto* runs = reinterpret_cast<MeshRun<int>*>(charges.sums);
    const bool has_run = thread < product(points) / kPointsPerRun;
    await_earlier_kernels();
    const MeshRun<int> run = has_run ? std::exchange(runs[thread], {}) : MeshRun<int>{};

    const int given = std::min(first + given_column(), columns - 1);
    const Tile waves = to_waves.times(own.row_tile, [&](int k) { return *element(spectrum, k * columns + given); });
    const float unit = column < columns ? charges.charge_per_unit : 0;
    // As in a half spectrum, a component also stands for its conjugate.
    const float weight = z > 0 ? 2 : 1;
    UNROLL for (int half = 0; half < 2; ++half) {
      const WavePair x{4, std::min(own.row(half), points.x - 1) / 2};
      const ComplexF charge = x.to_signed(y.to_signed({unit * waves[half].x, unit * waves[half].y}));
      const ComplexF potential =
          y.from_signed(x.from_signed(influence.apply({x.index(points.x), y.index(points.y), z}, charge, thread)));
      strip[own.first_line + tile_column()][own.row(half)] = weight * potential.real;
      strip[own.first_line + tile_column() + 1][own.row(half)] = weight * potential.imaginary;
    }
    __syncthreads();

    const Tile result =
        from_waves.times(own.row_tile, [&](int k) { return strip[own.first_line + given_column()][k]; });
    UNROLL for (int half = 0; half < 2; ++half) {
      if (column < columns && own.row(half) < points.x)
        *reinterpret_cast<float2*>(spectrum + (own.row(half) * columns + column)) = result[half];
    }
    UNROLL for (const int sum : run.values) charges.check_range(sum);
  }
};

float wave_at(int wave, int point, int points) {
  const double angle = 2 * kPi * (wave / 2 * point % points) / points;
  return static_cast<float>(wave % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

}  // namespace

bool MatrixSolver::suits(Vec3i points) {
  constexpr int kAmpere = 80;
  return architecture_of_kernels() >= kAmpere && std::max({points.x, points.y, points.z}) <= kMostPoints;
}

MatrixSolver::MatrixSolver(Vec3i points) : points_(points) {
  for (int axis = 0; axis < 3; ++axis) {
    const int size = points[axis];
    to_waves_[axis] =
        DeviceBuffer(TiledMatrix::lay_out(size, [&](int wave, int point) { return wave_at(wave, point, size); }));
    from_waves_[axis] =
        DeviceBuffer(TiledMatrix::lay_out(size, [&](int point, int wave) { return wave_at(wave, point, size); }));
  }
}

template <class Function>
void MatrixSolver::solve(DeviceStream& stream, const TakeCharges<SinglePrecision>& charges, const Function& influence,
                         float* spectrum) const {
  const auto to = [&](int axis) { return TiledMatrix{to_waves_[axis].data(), points_[axis]}; };
  const auto from = [&](int axis) { return TiledMatrix{from_waves_[axis].data(), points_[axis]}; };
  const auto threads = [&](int axis) { return to(axis).row_tiles() * kTilesAcross * kWarpSize; };
  const LaunchShape planes{dim3(to(1).row_tiles(), points_.x), threads(2)};
  launch_early(kernel_of<TransformPlanes<true, int>>(), planes, stream.handle(),
               {to(1), to(2), charges.sums, spectrum});
  launch_early(kernel_of<ConvolveColumns<Function>>(), {divide_up(points_.y * points_.z, kStrip), threads(0)},
               stream.handle(), {to(0), from(0), points_, charges, influence, spectrum});
  launch_early(kernel_of<TransformPlanes<false, float>>(), planes, stream.handle(),
               {from(1), from(2), spectrum, charges.charges});
}

template void MatrixSolver::solve(DeviceStream&, const TakeCharges<SinglePrecision>&, const Influence<SinglePrecision>&,
                                  float*) const;
template void MatrixSolver::solve(DeviceStream&, const TakeCharges<SinglePrecision>&, const StoredInfluence<float>&,
                                  float*) const;

}  // namespace tessera
