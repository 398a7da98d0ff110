// How a warp looks up the coefficients of a PairExtra, beside those of Lennard-Jones.
#pragma once

#include "cuda/lj_tables.cuh"
#include "physics/pair_potential.hpp"

namespace tessera {

using ExtraRow = std::array<float, kClusterSize>;

struct NoExtra {
  static constexpr PairExtra kKind = PairExtra::kNone;

  static std::size_t shared_bytes(int /*types*/) { return 0; }

  __device__ NoExtra(const LjTableView& /*table*/, int /*own_type*/) {}

  template <int kCount>
  [[nodiscard]] __device__ ExtraRow row(int /*type*/) const {
    return {};
  }
};

// In shared memory, after the rows of StagedLj.
template <PairExtra kOwnKind>
class StagedExtra {
 public:
  static constexpr PairExtra kKind = kOwnKind;
  static constexpr int kPerLoad = 4;
  static constexpr int kRowPitch = kClusterSize + kPerLoad;

  static std::size_t shared_bytes(int types) { return sizeof(float) * types * kRowPitch; }

  __device__ StagedExtra(const LjTableView& table, int own_type) {
    extern __shared__ float4 shared[];
    auto* rows = reinterpret_cast<float*>(shared + table.types * (StagedLj::kRowPitch / 2));
    for (int type = lane_index() / kClusterSize; type < table.types; type += kClustersPerWarp)
      rows[type * kRowPitch + lane_index() % kClusterSize] = __ldg(table.extra + own_type * table.types + type);
    __syncwarp();
    rows_ = reinterpret_cast<const float4*>(rows);
  }

  template <int kCount>
  [[nodiscard]] __device__ ExtraRow row(int type) const {
    ExtraRow row{};
    UNROLL for (int i = 0; i < kCount; i += kPerLoad) {
      const float4 four = rows_[type * (kRowPitch / kPerLoad) + i / kPerLoad];
      row[i] = four.x;
      row[i + 1] = four.y;
      row[i + 2] = four.z;
      row[i + 3] = four.w;
    }
    return row;
  }

 private:
  const float4* rows_;
};

// For any number of types.
template <PairExtra kOwnKind>
class CachedExtra {
 public:
  static constexpr PairExtra kKind = kOwnKind;

  static std::size_t shared_bytes(int /*types*/) { return 0; }

  __device__ CachedExtra(const LjTableView& table, int own_type)
      : table_(table.extra), start_(own_type * table.types) {}

  template <int kCount>
  [[nodiscard]] __device__ ExtraRow row(int type) const {
    ExtraRow row{};
    UNROLL for (int i = 0; i < kCount; ++i) row[i] = __ldg(table_ + (__shfl_sync(kAllLanes, start_, i) + type));
    return row;
  }

 private:
  const float* table_;
  int start_;
};

}  // namespace tessera
