#include "cuda/gpu_pairs.cuh"
#include "cuda/pair_kernel.cuh"

namespace tessera {
namespace {

std::vector<float2> force_coefficients(const LennardJonesTable& lj) {
  std::vector<float2> table;
  for (const auto& [c6, c12] : lj.pairs) table.push_back({static_cast<float>(-6 * c6), static_cast<float>(12 * c12)});
  return table;
}

template <int kDegree, LjKernel kLj, class Table>
void launch(DeviceStream& stream, const PairArguments& arguments) {
  launch_per_cluster(arguments.sums ? pair_kernel<kDegree, kLj, Table, true> : pair_kernel<kDegree, kLj, Table, false>,
                     stream, arguments.range.count, Table::shared_bytes(arguments.lj.types), arguments);
}

template <LjKernel kLj>
auto usual_kernel(int lj_types) {
  return lj_types <= StagedLj::kMaxTypes ? launch<kUsualSplitDegree, kLj, StagedLj>
                                         : launch<kUsualSplitDegree, kLj, CachedLj>;
}

auto choose_kernel(const NonbondedParameters& parameters, int degree, int lj_types) {
  if (degree <= kUsualSplitDegree && parameters.lj_cutoff == parameters.cutoff) {
    const LjModifier modifier = parameters.lj_modifier;
    if (modifier == LjModifier::kNone || modifier == LjModifier::kPotentialShift)
      return usual_kernel<LjKernel::kShifted>(lj_types);
    if (modifier == LjModifier::kForceSwitch) return usual_kernel<LjKernel::kForceSwitched>(lj_types);
  }
  return launch<kHighestSplitDegree, LjKernel::kGeneral, CachedLj>;
}

}  // namespace

GpuPairs::GpuPairs(const PairSetup& setup, const LennardJonesTable& lj)
    : potential_(setup),
      lj_pairs_(force_coefficients(lj)),
      lj_{lj_pairs_.data(), lj.types, inert_type(lj)},
      launch_(choose_kernel(setup.parameters, potential_.smooth.degree(), lj.types)) {}

void GpuPairs::compute(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range,
                       const ForceSums<SinglePrecision>& forces, const ScalarSums& sums) {
  launch_(stream, {clusters, list_.view(), range, potential_.within(list_radius_), lj_, forces, sums});
}

}  // namespace tessera
