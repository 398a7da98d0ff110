#include "cli/energy_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/text_file.hpp"

namespace tessera {
namespace {

void write_forces(const std::filesystem::path& path, const std::vector<Vec3d>& forces) {
  std::string text;
  for (const Vec3d force : forces) fmt::format_to(std::back_inserter(text), "{} {} {}\n", force.x, force.y, force.z);
  TextFile(path).write(text);
}

void print_json(const SinglePoint& result) {
  const Observables& observables = result.measurement.observables;
  nlohmann::ordered_json json;
  for (int term = 0; term < kEnergyTermCount; ++term)
    json["energies"][std::string(kEnergyTermNames[term])] = observables.energies[term];
  json["energies"]["potential"] = observables.potential();
  const auto virial = [&](int row, int column) { return observables.virial_at(row, column); };
  for (int row = 0; row < 3; ++row) json["virial"].push_back({virial(row, 0), virial(row, 1), virial(row, 2)});
  if (result.free_energy) {
    for (const auto& [which, value] : result.free_energy->derivatives)
      json["dhdl"][std::string(name_of(which))] = value;
    json["delta_h"] = result.free_energy->differences;
  }
  for (std::size_t i = 0; i < result.pull.values.size(); ++i)
    json["pull"].push_back({{"value", result.pull.values[i]}, {"force", result.pull.forces[i]}});
  fmt::print("{}\n", json.dump(2));
}

void print_table(const Observables& observables) {
  fmt::print("Energies, kJ/mol\n");
  for (int term = 0; term < kEnergyTermCount; ++term)
    fmt::print("  {:<22}{:18.4f}\n", kEnergyTermNames[term], observables.energies[term]);
  fmt::print("  {:<22}{:18.4f}\nVirial, kJ/mol\n", "potential", observables.potential());
  const auto virial = [&](int row, int column) { return observables.virial_at(row, column); };
  for (int row = 0; row < 3; ++row)
    fmt::print("  {:16.4f}{:16.4f}{:16.4f}\n", virial(row, 0), virial(row, 1), virial(row, 2));
}

void print_free_energy(const FreeEnergyResults& results) {
  fmt::print("dH/dlambda, kJ/mol\n");
  for (const auto& [which, value] : results.derivatives) fmt::print("  {:<22}{:18.4f}\n", name_of(which), value);
  if (!results.differences.empty()) fmt::print("Each state's energy less this one's, kJ/mol\n");
  for (int state = 0; const double value : results.differences) fmt::print("  {:<22}{:18.4f}\n", state++, value);
}

void print_pull(const PullResults& pull) {
  if (!pull.values.empty()) fmt::print("Pull coordinates, in nm or degrees, and their forces per nm or radian\n");
  for (std::size_t i = 0; i < pull.values.size(); ++i)
    fmt::print("  {:<6}{:16.6f}{:18.4f}\n", i + 1, pull.values[i], pull.forces[i]);
}

}  // namespace

void report_single_point(const SinglePoint& result, const EnergyRequest& request) {
  const auto& [observables, forces] = result.measurement;
  if (request.forces) write_forces(*request.forces, forces);
  request.json ? print_json(result) : print_table(observables);
  if (result.free_energy && !request.json) print_free_energy(*result.free_energy);
  if (!request.json) print_pull(result.pull);
  if (result.gradient_check) fmt::print(request.json ? stderr : stdout, "{}\n", *result.gradient_check);
}

}  // namespace tessera
