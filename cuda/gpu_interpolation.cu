#include "cuda/gpu_interpolation.cuh"

#include "core/device_load.hpp"
#include "cuda/gather_kernel.cuh"
#include "cuda/matrix_solver.cuh"
#include "cuda/spread_kernel.cuh"

namespace tessera {

void GpuInterpolation::spread(DeviceStream& stream, const MeshSetup& setup, const MeshAtoms<P>& atoms, P::Int* charges,
                              Faults faults) {
  if (atoms.count == 0) return;
  // Otherwise the pair kernel takes the room that this one leaves.
  const bool admits_solver =
      !setup.is_shared && !setup.on_own_rank && MatrixSolver::suits(setup.points) && may_idle_in_room(atoms.count);
  with_spline_order(setup.order, [&](auto order) {
    constexpr int kOrder = decltype(order)::value;
    const auto launch = [&](auto kernel) {
      launch_early(kernel, {divide_up(atoms.count, kSpreadAtoms), dim3(kSpreadAtoms, kSpreadRows)}, stream.handle(),
                   {atoms, static_cast<float>(setup.charge_scale<P>()), charges, faults, admits_solver});
    };
    atoms.patch.extent.z < atoms.patch.points.z ? launch(single_kernel<SpreadCharges<kOrder, true>>)
                                                : launch(kernel_of<SpreadCharges<kOrder, false>>());
  });
}

void GpuInterpolation::gather(DeviceStream& stream, const MeshSetup& setup, const MeshAtoms<P>& atoms,
                              const float* potential, const Lattice<P>* lattice, const ForceSums<P>& forces) {
  if (atoms.count == 0) return;
  with_spline_order(setup.order, [&](auto order) {
    launch_early(kernel_of<GatherForces<decltype(order)::value>>(),
                 {divide_up(atoms.count, kGatherAtoms), kGatherAtoms}, stream.handle(),
                 {atoms, potential, lattice, forces});
  });
}

}  // namespace tessera
