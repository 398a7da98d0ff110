#include "cuda/slab_planes.cuh"

#include "comm/transfer_kernel.cuh"
#include "cuda/column_convolution.cuh"

namespace tessera {
namespace {

constexpr int kBlockSize = 128;

// A block takes as many lines along y as it would columns along x, and a thread stays with one.
struct OwnLine {
  int plane, z;
  int values;  // the block's, or none if there is no such line
  ComplexF* first;

  __device__ OwnLine(const LineFft& fft, const SlabPlanes& planes)
      : plane(own_column() / planes.row_length),
        z(own_column() % planes.row_length),
        values(plane < planes.order.planes ? fft.length() * kColumnsPerBlock : 0),
        first(planes.spectra + plane * planes.order.columns.total + z) {}
};

__global__ void __launch_bounds__(kBlockSize, 4)
    send_planes_kernel(const __grid_constant__ LineFft fft, const __grid_constant__ SlabPlanes planes,
                       void* const* parcels, const __grid_constant__ Signals signals) {
  __shared__ ComplexF values[most_values_in_block(kLargestWideRadix)];
  const OwnLine line(fft, planes);
  await_earlier_kernels();
  for_each_in_block(line.values, [&](int i) { values[i] = line.first[i / kColumnsPerBlock * planes.row_length]; });
  fft.to_frequencies<kLargestWideRadix>(values, columns_in_block());
  for_each_in_block(line.values, [&](int i) {
    const int column = fft.frequency_at(i / kColumnsPerBlock) * planes.row_length + line.z;
    auto* parcel = static_cast<ComplexF*>(parcels[planes.order.columns.owner(column)]);
    parcel[planes.order.place_in_parcel(line.plane, column)] = values[i];
  });
  signal_from_last_block(signals);
}

__global__ void __launch_bounds__(kBlockSize, 4)
    receive_planes_kernel(const __grid_constant__ LineFft fft, const __grid_constant__ SlabPlanes planes,
                          const ComplexF* incoming) {
  __shared__ ComplexF values[most_values_in_block(kLargestWideRadix)];
  const OwnLine line(fft, planes);
  await_earlier_kernels();
  for_each_in_block(line.values, [&](int i) {
    const int column = fft.frequency_at(i / kColumnsPerBlock) * planes.row_length + line.z;
    values[i] = conjugate(incoming[planes.order.place_in_transit(line.plane, column)]);
  });
  fft.from_frequencies<kLargestWideRadix>(values, columns_in_block());
  for_each_in_block(line.values,
                    [&](int i) { line.first[i / kColumnsPerBlock * planes.row_length] = conjugate(values[i]); });
}

int blocks_for(const SlabPlanes& planes) {
  return divide_up(planes.order.planes * planes.row_length, kColumnsPerBlock);
}

}  // namespace

std::optional<PlaneCourier> PlaneCourier::for_length(int length) {
  const std::optional<LineFft> fft = LineFft::of_length(length, kLargestWideRadix);
  return fft ? std::optional(PlaneCourier(*fft)) : std::nullopt;
}

void PlaneCourier::send(DeviceStream& stream, const SlabPlanes& planes, void* const* parcels,
                        const Signals& signals) const {
  launch_early(send_planes_kernel, {blocks_for(planes), kBlockSize}, stream.handle(), fft_, planes, parcels, signals);
}

void PlaneCourier::receive(DeviceStream& stream, const SlabPlanes& planes, const ComplexF* incoming) const {
  launch_early(receive_planes_kernel, {blocks_for(planes), kBlockSize}, stream.handle(), fft_, planes, incoming);
}

}  // namespace tessera
