#include "core/device_load.hpp"
#include "cuda/gpu_pairs.cuh"
#include "cuda/pair_kernel.cuh"

namespace tessera {
namespace {

std::vector<float2> force_coefficients(const LennardJonesTable& lj) {
  std::vector<float2> table;
  for (const auto& [c6, c12] : lj.pairs) table.push_back({static_cast<float>(-6 * c6), static_cast<float>(12 * c12)});
  return table;
}

template <int kDegree, LjKernel kLj, class Table, class Extra = NoExtra>
void launch(DeviceStream& stream, const PairArguments& arguments, bool only_virial) {
  // Only the common forms are worth a third kernel.
  constexpr bool kIsCommon = kLj != LjKernel::kGeneral && Extra::kKind == PairExtra::kNone;
  constexpr PairSums kForVirial = kIsCommon ? PairSums::kVirial : PairSums::kAll;
  const auto with = [&]<class Body>(void (*kernel)(Body)) {
    const int types = arguments.lj.types;
    launch_per_cluster(kernel, stream, dim3(arguments.range.count, arguments.warps_per_cluster),
                       Table::shared_bytes(types) + Extra::shared_bytes(types), Body{arguments});
  };
  if (!arguments.sums) return with(kernel_of<PairForces<kDegree, kLj, Table, Extra, PairSums::kNone>>());
  if (only_virial) return with(kernel_of<PairForces<kDegree, kLj, Table, Extra, kForVirial>, kIsCommon>());
  with(kernel_of<PairForces<kDegree, kLj, Table, Extra, PairSums::kAll>, kIsCommon>());
}

template <PairExtra kKind>
auto kernel_with(bool is_usual) {
  return is_usual ? launch<kUsualSplitDegree, LjKernel::kShifted, StagedLj, StagedExtra<kKind>>
                  : launch<kHighestSplitDegree, LjKernel::kGeneral, CachedLj, CachedExtra<kKind>>;
}

template <LjKernel kLj>
auto usual_kernel(int lj_types) {
  return lj_types <= StagedLj::kMaxTypes ? launch<kUsualSplitDegree, kLj, StagedLj>
                                         : launch<kUsualSplitDegree, kLj, CachedLj>;
}

auto choose_kernel(const PairSetup& setup, const PairPotential<float>& potential, int lj_types) {
  const NonbondedParameters& parameters = setup.parameters;
  const LjModifier modifier = parameters.lj_modifier;
  const bool is_usual = potential.smooth.degree() <= kUsualSplitDegree && parameters.lj_cutoff == parameters.cutoff;
  const bool is_shifted = is_usual && (modifier == LjModifier::kNone || modifier == LjModifier::kPotentialShift);
  const bool stages_extra =
      is_shifted && lj_types <= StagedLj::kMaxTypes && potential.smooth_dispersion.degree() <= kUsualDispersionDegree;
  if (setup.extra == PairExtra::kMeshDispersion) return kernel_with<PairExtra::kMeshDispersion>(stages_extra);
  if (setup.extra == PairExtra::kInducedDipole) return kernel_with<PairExtra::kInducedDipole>(stages_extra);
  if (is_shifted) return usual_kernel<LjKernel::kShifted>(lj_types);
  if (is_usual && modifier == LjModifier::kForceSwitch) return usual_kernel<LjKernel::kForceSwitched>(lj_types);
  return launch<kHighestSplitDegree, LjKernel::kGeneral, CachedLj>;
}

// It sets the order of the sums, so it goes by the system's size alone.
int warps_per_cluster(int atoms) {
  constexpr int kMost = 4;
  return std::clamp(kAtomsThatFillGpu / std::max(atoms, 1), 1, kMost);
}

}  // namespace

GpuPairs::GpuPairs(const PairSetup& setup, const System& system)
    : warps_per_cluster_(warps_per_cluster(system.atom_count())),
      potential_(setup),
      lj_pairs_(force_coefficients(system.lj)),
      extra_(std::vector<float>(setup.extra_coefficients.begin(), setup.extra_coefficients.end())),
      lj_{lj_pairs_.data(), system.lj.types, inert_type(system.lj), extra_.data()},
      launch_(choose_kernel(setup, potential_, system.lj.types)) {}

void GpuPairs::compute(DeviceStream& stream, const GpuClusters& clusters, ClusterRange range,
                       const ForceSums<SinglePrecision>& forces, const ScalarSums& sums, bool only_virial) {
  launch_(stream,
          {clusters, list_.view(), range, warps_per_cluster_, potential_.within(list_radius_), lj_, forces, sums},
          only_virial);
}

}  // namespace tessera
