#pragma once

#include "comm/signals.hpp"
#include "cuda/line_fft.cuh"
#include "physics/transposition.hpp"

namespace tessera {

// A rank's planes, transformed along z alone.
struct SlabPlanes {
  Transposition order;
  int row_length;
  ComplexF* spectra;  // [plane][y][z]
};

// Transforms planes along y on their way to or from the parcels, in one kernel each way.
class PlaneCourier {
 public:
  // Empty unless the length suits LineFft.
  static std::optional<PlaneCourier> for_length(int length);

  void send(DeviceStream& stream, const SlabPlanes& planes, void* const* parcels, const Signals& signals) const;
  void receive(DeviceStream& stream, const SlabPlanes& planes, const ComplexF* incoming) const;

 private:
  explicit PlaneCourier(LineFft fft) : fft_(fft) {}

  LineFft fft_;
};

}  // namespace tessera
