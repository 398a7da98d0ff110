#pragma once

#include <optional>
#include <vector>

#include "engine/forces/plumed/kernel.hpp"
#include "engine/forces/plumed/plumed_files.hpp"
#include "formats/inputs.hpp"
#include "model/quantities.hpp"

namespace tessera {

// What PLUMED adds to a step, besides the forces on the atoms that it has asked for.
struct PlumedResult {
  double bias = 0;
  Virial<double> virial;
  double scale = 1;  // of all other forces, if the bias depends on the energy
  bool ends_run = false;
};

// PLUMED, which runs on the root alone. It starts with the first step that it is asked for, and throws.
class PlumedSession {
 public:
  explicit PlumedSession(const Inputs& inputs);

  // Returns whether it needs the potential energy.
  bool begin_step(std::int64_t step);
  // Those that it needs at this step.
  [[nodiscard]] const std::vector<int>& atoms() const { return atoms_; }
  void set_position(int index, Vec3d position) { positions_[atoms_[index]] = position; }
  // Only a step that advances deposits and prints. One that `precedes_checkpoint` also writes grids and states.
  PlumedResult compute(const Box& box, std::optional<double> energy, bool advances, bool precedes_checkpoint);
  std::vector<Vec3d> take_forces();

  // At each search.
  void mark_files();
  [[nodiscard]] PlumedFiles& files() { return files_; }
  [[nodiscard]] const PlumedFiles& files() const { return files_; }

 private:
  void start();
  bool prepare();
  PlumedResult calculate(const Box& box, std::optional<double> energy, bool advances, bool precedes_checkpoint);

  const RunParameters& run_;
  std::vector<double> masses_;  // these four are of all atoms
  std::vector<double> charges_;
  std::vector<Vec3d> positions_;
  std::vector<Vec3d> forces_;
  std::vector<int> atoms_;
  std::int64_t step_ = 0;
  bool owes_first_update_ = false;
  int wants_to_stop_ = 0;
  PlumedFiles files_;
  std::optional<PlumedKernel> plumed_;  // last, since it refers to the rest
};

// Before the run. Throws InputError if the input file or PLUMED is missing.
void check_plumed(Inputs& inputs);

}  // namespace tessera
