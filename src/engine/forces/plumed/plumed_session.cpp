#include "engine/forces/plumed/plumed_session.hpp"

#include <algorithm>
#include <utility>

namespace tessera {

PlumedSession::PlumedSession(const Inputs& inputs)
    : run_(inputs.parameters), positions_(inputs.system.atom_count()), forces_(positions_.size()) {
  inputs.system.for_each_atom([&](const Atom& atom, int /*number*/) {
    masses_.push_back(atom.mass);
    charges_.push_back(atom.charge);
  });
}

// The units are PLUMED's own.
void PlumedSession::start() {
  const int precision = sizeof(double);
  const int atoms = static_cast<int>(masses_.size());
  const int restarts = step_ > run_.first_step ? 1 : 0;
  const double thermal_energy = run_.thermostat ? kBoltzmann * run_.thermostat->baths.front().temperature : 0;
  files_.cut_back();
  const PlumedKernel& plumed =
      plumed_.emplace(run_.biases.prefix.empty() ? "/dev/null" : run_.biases.prefix + ".plumed.log");
  const std::vector<std::filesystem::path> others = PlumedFiles::open_now();
  plumed("setRealPrecision", &precision);
  plumed("setMDEngine", "Tessera");
  plumed("setNatoms", &atoms);
  plumed("setTimestep", &run_.time_step);
  if (thermal_energy > 0) plumed("setKbT", &thermal_energy);
  plumed("setRestart", &restarts);
  plumed("setPlumedDat", run_.biases.plumed.c_str());
  try {
    plumed("init");
  } catch (const std::runtime_error& error) {
    throw InputError({run_.biases.plumed}, error.what());
  }
  plumed("setStopFlag", &wants_to_stop_);
  files_.watch(others);
  mark_files();
  owes_first_update_ = restarts != 0;
}

bool PlumedSession::begin_step(std::int64_t step) {
  step_ = step;
  if (!plumed_) start();
  return prepare();
}

bool PlumedSession::prepare() {
  const PlumedKernel& plumed = plumed_.value();
  const long step = step_;
  int count = 0;
  const int* list = nullptr;
  int needs_energy = 0;
  plumed("setStepLong", &step);
  plumed("prepareDependencies");
  plumed("createFullList", &count);
  plumed("getFullList", static_cast<const void*>(&list));
  atoms_.assign(list, list + count);
  plumed("clearFullList");
  plumed("isEnergyNeeded", &needs_energy);
  return needs_energy != 0;
}

// Metadynamics adds no hill at its first update, since other programs have done that step before their checkpoint. Here
// it is yet to be done. So a restarted PLUMED gets it twice, and what it writes the first time is dropped.
PlumedResult PlumedSession::compute(const Box& box, std::optional<double> energy, bool advances,
                                    bool precedes_checkpoint) {
  if (advances && std::exchange(owes_first_update_, false)) {
    const std::vector<int> atoms = atoms_;
    calculate(box, energy, true, false);
    take_forces();
    PlumedKernel::flush();
    files_.drop_new_rows();
    prepare();
    atoms_ = atoms;  // all that it now asks for is among them
  }
  const bool is_last = advances && run_.steps && step_ == run_.first_step + *run_.steps;
  const PlumedResult result = calculate(box, energy, advances, precedes_checkpoint || is_last);
  if (is_last) plumed_.value()("runFinalJobs");
  return result;
}

PlumedResult PlumedSession::calculate(const Box& box, std::optional<double> energy, bool advances,
                                      bool precedes_checkpoint) {
  // For a bias on the energy PLUMED multiplies the forces and the virial that it is given. A number that dwarfs all
  // else, in an element that symmetry makes spare, brings the factor back without any force having left the device.
  constexpr double kProbe = 0x1p100;
  std::array<Vec3d, 3> virial{};
  if (energy) virial[1].x = kProbe;
  const int checkpoints = precedes_checkpoint ? 1 : 0;
  PlumedResult result;

  const PlumedKernel& plumed = plumed_.value();
  plumed("setBox", box.vectors.data());
  plumed("setPositions", positions_.data());
  plumed("setMasses", masses_.data());
  plumed("setCharges", charges_.data());
  plumed("setForces", forces_.data());
  plumed("setVirial", virial.data());
  plumed("doCheckPoint", &checkpoints);
  plumed("shareData");
  if (energy) plumed("setEnergy", &*energy);
  plumed(advances ? "performCalc" : "performCalcNoUpdate");
  plumed("getBias", &result.bias);

  if (energy) result.scale = std::exchange(virial[1].x, virial[0].y) / kProbe;
  // PLUMED's virial lacks the half.
  result.virial = {0.5 * Vec3d{virial[0].x, virial[1].y, virial[2].z},
                   0.25 * Vec3d{virial[1].z + virial[2].y, virial[2].x + virial[0].z, virial[0].y + virial[1].x}};
  result.ends_run = wants_to_stop_ != 0;
  return result;
}

std::vector<Vec3d> PlumedSession::take_forces() {
  std::vector<Vec3d> forces(atoms_.size());
  std::ranges::transform(atoms_, forces.begin(), [&](int atom) { return std::exchange(forces_[atom], {}); });
  return forces;
}

void PlumedSession::mark_files() {
  if (!plumed_) return;
  PlumedKernel::flush();
  files_.mark();
}

void check_plumed(Inputs& inputs) {
  const std::string& path = inputs.parameters.biases.plumed;
  if (path.empty()) return;
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable))
    throw InputError({path}, "PLUMED's input file is missing; check its name");
  PlumedKernel::load();
  inputs.files_read.emplace_back(path);
}

}  // namespace tessera
