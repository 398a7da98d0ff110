#include "cuda/slab_columns.cuh"

#include "comm/transfer_kernel.cuh"
#include "cuda/column_convolution.cuh"

namespace tessera {
namespace {

constexpr int kBlockSize = 128;

__global__ void __launch_bounds__(kBlockSize, 4)
    slab_columns_kernel(const __grid_constant__ LineFft fft, const __grid_constant__ SlabColumns columns,
                        const __grid_constant__ Influence<SinglePrecision> influence,
                        const __grid_constant__ Signals signals) {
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

}  // namespace

std::optional<ColumnSender> ColumnSender::for_length(int length) {
  const std::optional<LineFft> fft = LineFft::of_length(length, kLargestWideRadix);
  return fft ? std::optional(ColumnSender(*fft)) : std::nullopt;
}

void ColumnSender::send(DeviceStream& stream, const SlabColumns& columns, const Influence<SinglePrecision>& influence,
                        const Signals& signals) const {
  launch_early(slab_columns_kernel, {divide_up(columns.count, kColumnsPerBlock), kBlockSize}, stream.handle(), fft_,
               columns, influence, signals);
}

}  // namespace tessera
