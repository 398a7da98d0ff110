#pragma once

#include "comm/signals.hpp"
#include "cuda/line_fft.cuh"

namespace tessera {

// A rank's columns along x of a half spectrum, from the parcels that bring them to those that take them back.
struct SlabColumns {
  int first;
  int count;
  int row_length;            // of the spectrum
  const ComplexF* incoming;  // [x][column]
  void* const* outgoing;     // the same, in parcels
  int planes_per_parcel;
};

// Transforms, convolves, transforms back and sends in one kernel. Beside the pairs, each kernel waits long for room.
void convolve_and_send(DeviceStream& stream, const LineFft& fft, const SlabColumns& columns,
                       const Influence<SinglePrecision>& influence, const Signals& signals);

}  // namespace tessera
