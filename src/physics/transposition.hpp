#pragma once

#include "core/shares.hpp"

namespace tessera {

// A slab's spectrum is a matrix of planes by columns. In transit it is cut into one such matrix for each rank.
struct Transposition {
  int planes;
  Shares columns;

  [[nodiscard]] HOST_DEVICE int place_in_parcel(int plane, int column) const {
    const int rank = columns.owner(column);
    return plane * columns.count(rank) + column - columns.first(rank);
  }

  // Among all parcels, one after another.
  [[nodiscard]] HOST_DEVICE int place_in_transit(int plane, int column) const {
    return planes * columns.first(columns.owner(column)) + place_in_parcel(plane, column);
  }
  [[nodiscard]] HOST_DEVICE int place_in_transit(int i) const {
    return place_in_transit(i / columns.total, i % columns.total);
  }
};

}  // namespace tessera
