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
    for (int type = lane_index() / kClusterSize; type < table.types; type += kClustersPerWarp) {
      rows[type * kRowPitch + lane_index() % kClusterSize] = __ldg(table.pairs + own_type * table.types + type);
    }
    __syncwarp();
    rows_ = reinterpret_cast<const float4*>(rows);
  }

  template <int kCount>
  [[nodiscard]] __device__ LjRow row(int type) const {
    LjRow row{};
    UNROLL for (int i = 0; i < kCount; i += 2) {
      const float4 two = rows_[type * (kRowPitch / 2) + i / 2];
      row[i] = {two.x, two.y};
      row[i + 1] = {two.z, two.w};
    }
    return row;
  }

 private:
  const float4* rows_;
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
    const float2* column = offset(table_, type);
    UNROLL for (int i = 0; i < kCount; ++i) row[i] = __ldg(offset(column, starts_[i]));
    return row;
  }

 private:
  // One instruction. The compiler would merge two of these into a longer sequence.
  __device__ static const float2* offset(const float2* from, int entries) {
    const float2* to = nullptr;
    asm("mad.wide.s32 %0, %1, 8, %2;" : "=l"(to) : "r"(entries), "l"(from));
    return to;
  }

  const float2* table_;
  std::array<int, kClusterSize> starts_;
};

}  // namespace tessera
