#include "engine/output/amber/mden.hpp"

#include <fmt/format.h>

#include "engine/output/amber/amber_series.hpp"
#include "engine/output/amber/mdout_values.hpp"
#include "engine/output/series_writers.hpp"
#include "formats/amber/cell.hpp"
#include "formats/amber/units.hpp"

namespace tessera {
namespace {

struct Column {
  const char* name;
  double value;
};

using Lines = std::vector<std::vector<Column>>;

// The step precedes these. Columns of methods that Tessera lacks have the constants that AMBER gives them.
Lines lines_of(const EnergyRow& row, const RunParameters& run, const Box& first_box) {
  using namespace mdout;
  const Values v = values_of(row, run);
  const Observables& now = row.observables;
  const Vec3d kinetic = (1 / amber::kKilocalorie) * now.kinetic_tensor.diagonal;
  const Vec3d virial = (1 / amber::kKilocalorie) * now.virial.diagonal;
  const Vec3d pressure = row.volume ? pressures_of(now) : Vec3d{};
  std::vector<double> box(3);
  if (row.volume) {
    Vec3d stretch;
    for (int axis = 0; axis < 3; ++axis) stretch[axis] = now.box_lengths[axis] / first_box.vectors[axis][axis];
    box = amber::cell_of(first_box.stretched(stretch)).lengths;
  }
  Lines lines{
      {{"time(ps)", row.time.value_or(0)}, {"Etot", v[kTotal]}, {"EKinetic", v[kKinetic]}},
      {{"Temp", v[kTemperature]}, {"T_solute", v[kTemperature]}, {"T_solv", 0}, {"Pres_scal_solu", 1}},
      {{"Pres_scal_solv", 1}, {"BoxX", box[0]}, {"BoxY", box[1]}, {"BoxZ", box[2]}},
      {{"volume", v[kVolume]}, {"pres_X", pressure.x}, {"pres_Y", pressure.y}, {"pres_Z", pressure.z}},
      {{"Pressure", v[kPressure]}, {"EKCoM_x", kinetic.x}, {"EKCoM_y", kinetic.y}, {"EKCoM_z", kinetic.z}},
      {{"EKComTot", v[kKinetic]}, {"VIRIAL_x", virial.x}, {"VIRIAL_y", virial.y}, {"VIRIAL_z", virial.z}},
      {{"VIRIAL_tot", v[kVirial]}, {"E_pot", v[kPotential]}, {"E_vdw", v[kLj]}, {"E_el", v[kCoulomb]}},
      {{"E_hbon", 0}, {"E_bon", v[kBond]}, {"E_angle", v[kAngle]}, {"E_dih", v[kDihedral]}},
      {{"E_14vdw", v[kLj14]}, {"E_14el", v[kCoulomb14]}, {"E_const", v[kRestraint]}, {"E_pol", 0}},
      {{"AV_permMoment", 0}, {"AV_indMoment", 0}, {"AV_totMoment", 0}, {"Density", v[kDensity]}, {"dV/dlambda", 0}}};
  if (run.amber_output.value().surfaces > 0) lines.push_back({{"surften", v[kSurfaceTension]}});
  return lines;
}

template <class Step, class Cell>
std::string text_of(const Lines& lines, Step step, Cell cell) {
  std::string text;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    text += line == 0 ? fmt::format("L0 {:>16}", step) : fmt::format("L{}", line);
    for (const Column& column : lines[line]) text += ' ' + cell(column);
    text += '\n';
  }
  return text;
}

}  // namespace

Series mden_series(const Inputs& inputs) {
  const auto open = [](const std::filesystem::path& path, const Inputs& run, const FileMark& mark) {
    const auto name = [](const Column& column) { return fmt::format("{:>16}", column.name); };
    const auto value = [](const Column& column) { return fmt::format("{:16.9E}", column.value); };
    return text_writer(path, mark, text_of(lines_of({}, run.parameters, {}), "Nsteps", name),
                       [&run, value](const StepOutput& step) {
                         return text_of(lines_of(step.row, run.parameters, run.state.box), step.row.step, value);
                       });
  };
  const Cadence cadence{{.row = true}, inputs.parameters.amber_output.value().energies, Ends::kNeverTheFirst};
  return {amber_suffix::kEnergies, {cadence}, open, OutputFile::check, end_of_text};
}

}  // namespace tessera
