#include "cuda/slab_columns.cuh"

#include "comm/transfer_kernel.cuh"
#include "cuda/column_convolution.cuh"

namespace tessera {
namespace {

constexpr int kBlockSize = 128;

struct ColumnInfluence {
  const float* values;  // [x][column]
  int columns;

  [[nodiscard]] __device__ ComplexF apply(Vec3i m, ComplexF charge, int /*work_item*/) const {
    const float influence = values[m.x * columns + own_column()];
    return {influence * charge.real, influence * charge.imaginary};
  }
};

template <class Function>
__global__ void __launch_bounds__(kBlockSize, 4)
    slab_columns_kernel(const __grid_constant__ LineFft fft, const __grid_constant__ SlabColumns columns,
                        const __grid_constant__ Function influence, const __grid_constant__ Signals signals) {
  await_earlier_kernels();
  const int column = own_column();
  const Vec3i m{0, (columns.first + column) / columns.row_length, (columns.first + column) % columns.row_length};
  convolve_columns<kLargestWideRadix>(
      fft, columns.incoming, columns.count, m, influence, [&](int plane, ComplexF value) {
        auto* parcel = static_cast<ComplexF*>(columns.outgoing[plane / columns.planes_per_parcel]);
        parcel[plane % columns.planes_per_parcel * columns.count + column] = conjugate(value);
      });
  signal_from_last_block(signals);
}

template <class Function>
void launch(DeviceStream& stream, const LineFft& fft, const SlabColumns& columns, const Function& influence,
            const Signals& signals) {
  launch_early(slab_columns_kernel<Function>, {divide_up(columns.count, kColumnsPerBlock), kBlockSize}, stream.handle(),
               fft, columns, influence, signals);
}

}  // namespace

std::optional<ColumnSender> ColumnSender::for_length(int length) {
  const std::optional<LineFft> fft = LineFft::of_length(length, kLargestWideRadix);
  return fft ? std::optional(ColumnSender(*fft)) : std::nullopt;
}

void ColumnSender::send(DeviceStream& stream, const SlabColumns& columns, const Influence<SinglePrecision>& influence,
                        const Signals& signals) const {
  launch(stream, fft_, columns, influence, signals);
}

void ColumnSender::send(DeviceStream& stream, const SlabColumns& columns, const float* influence,
                        const Signals& signals) const {
  launch(stream, fft_, columns, ColumnInfluence{influence, columns.count}, signals);
}

}  // namespace tessera
