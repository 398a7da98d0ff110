#include "formats/gromacs/mdp_electric_field.hpp"

#include <algorithm>

namespace tessera {
namespace {

FieldComponent component(const Mdp& mdp, std::string_view key) {
  const std::vector<double> values = mdp.reals(key);
  if (std::ranges::count(values, 0.0) == std::ssize(values)) return {};
  if (values.size() != 4) mdp.fail(key, "is not valid; write four numbers: E0, omega, t0 and sigma");
  const double frequency = values[1];
  const double peak_time = values[2];
  const double width = values[3];
  if (width < 0) mdp.fail(key, "has a negative sigma; make it 0 or more");
  if (width == 0 && peak_time != 0) mdp.fail(key, "has a t0, but no pulse; make sigma positive, or t0 zero");
  return {kEnergyPerElectronvolt * values[0], frequency, frequency * peak_time, peak_time, width};
}

}  // namespace

std::optional<ElectricField> electric_field(const Mdp& mdp) {
  const ElectricField field{
      {component(mdp, "electric-field-x"), component(mdp, "electric-field-y"), component(mdp, "electric-field-z")}};
  if (std::ranges::count(field.along, 0.0, &FieldComponent::amplitude) == 3) return std::nullopt;
  return field;
}

}  // namespace tessera
