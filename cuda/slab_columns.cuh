#pragma once

#include "comm/signals.hpp"
#include "cuda/line_fft.cuh"

namespace tessera {

// A rank's columns along x of a half spectrum, from the parcels that bring them to those that take them back.
struct SlabColumns {
  SpectrumColumns own;
  const ComplexF* incoming;  // [x][column]
  void* const* outgoing;     // the same, in parcels
  int planes_per_parcel;
};

// Transforms, convolves, transforms back and sends in one kernel. Beside the pairs, each kernel waits long for room.
class ColumnSender {
 public:
  // Empty unless the length suits LineFft.
  static std::optional<ColumnSender> for_length(int length);

  // The function is an Influence or a StoredInfluence.
  template <class Function>
  void send(DeviceStream& stream, const SlabColumns& columns, const Function& influence, const Signals& signals) const;

 private:
  explicit ColumnSender(LineFft fft) : fft_(fft) {}

  LineFft fft_;
};

}  // namespace tessera
