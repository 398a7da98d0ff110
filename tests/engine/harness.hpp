// Runs systems that are built in code, on either device.
#pragma once

#include <gtest/gtest.h>

#include "engine/hardware.hpp"
#include "engine/output/energy_table.hpp"

namespace tessera {

// A simulation with everything that it refers to.
class Experiment {
 public:
  Experiment(DeviceChoice device, Inputs inputs, Plan plan);
  Experiment(DeviceChoice device, Inputs inputs, Purpose purpose);

  Simulation* operator->() { return simulation_.get(); }
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  Measurement evaluate();

  // Starts the dynamics, and measures every `stride` steps.
  std::vector<EnergyRow> sample(int samples, int stride);

 private:
  Inputs inputs_;
  Plan plan_;
  Hardware hardware_;
  std::unique_ptr<Simulation> simulation_;
};

const World& test_world();
bool has_gpu();

// A suite that runs on both devices. Its GPU half is skipped where there is none.
class OnEachDevice : public testing::TestWithParam<DeviceChoice> {
 protected:
  void SetUp() override {
    if (GetParam() == DeviceChoice::kGpu && !has_gpu()) GTEST_SKIP() << "there is no GPU";
  }

  [[nodiscard]] static double tolerance(double on_cpu, double on_gpu) {
    return GetParam() == DeviceChoice::kGpu ? on_gpu : on_cpu;
  }
};

#define RUN_ON_EACH_DEVICE(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(DeviceChoice::kCpu, DeviceChoice::kGpu), \
                           [](const auto& test) { return test.param == DeviceChoice::kGpu ? "gpu" : "cpu"; })

// One molecule of free, neutral atoms without Lennard-Jones (type 0; type 1 has it), in a triclinic box, with PME.
Inputs loose_atoms(std::vector<Vec3d> positions);

// Rigid three-site water on a grid, at about its real density and at 300 K.
Inputs water_box(int molecules_along_edge);

// That water once it has melted, without a thermostat.
Inputs liquid_water(DeviceChoice device, int molecules_along_edge);

// Free atoms at 300 K that do not interact, so that every average is known exactly.
Inputs ideal_gas(int atoms);

AtomGroups everything(const Inputs& inputs);

// At 300 K.
void add_bath(Inputs& inputs, Thermostat kind, double time_constant, int interval);

void exclude(MoleculeType& molecule, int a, int b);

// Three normal deviates that depend on the arguments alone.
Vec3d random_vector(int seed, int index);

}  // namespace tessera
