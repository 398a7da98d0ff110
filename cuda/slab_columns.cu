#include "cuda/slab_columns.cuh"

#include "comm/transfer_kernel.cuh"
#include "cuda/column_convolution.cuh"

namespace tessera {
namespace {

constexpr int kBlockSize = 128;

template <class Function>
__global__ void __launch_bounds__(kBlockSize, 4)
    slab_columns_kernel(const __grid_constant__ LineFft fft, const __grid_constant__ SlabColumns columns,
                        const __grid_constant__ Function influence, const __grid_constant__ Signals signals) {
  await_earlier_kernels();
  const int column = own_column();
  convolve_columns<kLargestWideRadix>(
      fft, columns.incoming, columns.own.count, columns.own.component(column), influence,
      [&](int plane, ComplexF value) {
        auto* parcel = static_cast<ComplexF*>(columns.outgoing[plane / columns.planes_per_parcel]);
        parcel[plane % columns.planes_per_parcel * columns.own.count + column] = conjugate(value);
      });
  signal_from_last_block(signals);
}

}  // namespace

std::optional<ColumnSender> ColumnSender::for_length(int length) {
  const std::optional<LineFft> fft = LineFft::of_length(length, kLargestWideRadix);
  return fft ? std::optional(ColumnSender(*fft)) : std::nullopt;
}

template <class Function>
void ColumnSender::send(DeviceStream& stream, const SlabColumns& columns, const Function& influence,
                        const Signals& signals) const {
  launch_early(slab_columns_kernel<Function>, {divide_up(columns.own.count, kColumnsPerBlock), kBlockSize},
               stream.handle(), fft_, columns, influence, signals);
}

template void ColumnSender::send(DeviceStream&, const SlabColumns&, const Influence<SinglePrecision>&,
                                 const Signals&) const;
template void ColumnSender::send(DeviceStream&, const SlabColumns&, const StoredInfluence<float>&,
                                 const Signals&) const;

}  // namespace tessera
