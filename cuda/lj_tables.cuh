// Two ways for a warp to look up the Lennard-Jones parameters of its cluster's atoms with another atom.
#pragma once

#include "cuda/warp.cuh"

namespace tessera {

struct LjTableView {
  const float2* pairs;  // -6 c6 and 12 c12
  int types;
  int inert_type;
  const float* extra;  // the coefficients of a PairExtra, or null
};

using LjRow = std::array<float2, kClusterSize>;

// The Lennard-Jones parameters of a cluster's atoms with every type, in shared memory. One type's eight are adjacent,
// so a lane fetches them in four loads with no address arithmetic.
class StagedLj {
 public:
  static constexpr int kMaxTypes = 96;
  // The padding spreads the rows of different types over the banks.
  static constexpr int kRowPitch = kClusterSize + 2;

  static std::size_t shared_bytes(int types) { return sizeof(float2) * types * kRowPitch; }

  __device__ StagedLj(const LjTableView& table, int own_type) {
    extern __shared__ float4 shared[];
    auto* rows = reinterpret_cast<float2*>(shared);
    const float2* own = element(table.pairs, own_type * table.types);
    // A batch's loads overlap.
#pragma unroll 1
    for (int first = lane_index() / kClusterSize; first < table.types; first += kBatch * kClustersPerWarp) {
      std::array<float2, kBatch> loaded;
      const auto type = [&](int i) { return first + i * kClustersPerWarp; };
      UNROLL for (int i = 0; i < kBatch; ++i) loaded[i] = __ldg(element(own, min(type(i), table.types - 1)));
      UNROLL for (int i = 0; i < kBatch; ++i) {
        if (type(i) < table.types) rows[type(i) * kRowPitch + lane_index() % kClusterSize] = loaded[i];
      }
    }
    // The shuffle keeps the compiler from working the address out again in every round.
    rows_ = __shfl_sync(kAllLanes, static_cast<unsigned>(__cvta_generic_to_shared(rows)), 0);
    __syncwarp();
  }

  template <int kCount>
  [[nodiscard]] __device__ LjRow row(int type) const {
    LjRow row{};
    const auto* pairs =
        static_cast<const float4*>(__cvta_shared_to_generic(rows_ + type * unsigned{sizeof(float2) * kRowPitch}));
    UNROLL for (int i = 0; i < kCount; i += 2) {
      const float4 two = pairs[i / 2];
      row[i] = {two.x, two.y};
      row[i + 1] = {two.z, two.w};
    }
    return row;
  }

 private:
  static constexpr int kBatch = 4;

  unsigned rows_;  // an address in shared memory
};

// The same for any number of types, read through the cache.
class CachedLj {
 public:
  static std::size_t shared_bytes(int /*types*/) { return 0; }

  __device__ CachedLj(const LjTableView& table, int own_type) : table_(table.pairs) {
    UNROLL for (int i = 0; i < kClusterSize; ++i) starts_[i] = __shfl_sync(kAllLanes, own_type, i) * table.types;
  }

  template <int kCount>
  [[nodiscard]] __device__ LjRow row(int type) const {
    LjRow row{};
    const float2* column = element(table_, type);
    UNROLL for (int i = 0; i < kCount; ++i) row[i] = __ldg(element(column, starts_[i]));
    return row;
  }

 private:
  const float2* table_;
  std::array<int, kClusterSize> starts_;
};

}  // namespace tessera
