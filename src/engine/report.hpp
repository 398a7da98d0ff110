// What the forces of a simulation report besides their energy. The outputs follow from it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tessera {

// A number that is summed over the system for output.
struct Quantity {
  std::string column;  // of the energy table; empty if it is only plotted
  std::string label;   // in the .edr file and in a plot
  std::string unit;
};

// An xvg file with the time and a run of quantities.
struct Plot {
  std::string suffix;
  std::string title;
  std::int64_t interval;
  int first;
  int count;
};

// A text file whose rows a provider leaves on the device. Unlike a plot's, they cost no energies and no wait.
struct Table {
  std::string suffix;
  std::int64_t interval = 0;  // 0: it has no file, and only an evaluation gives its row
  int width = 0;
  std::string header{};
  std::function<std::string(std::int64_t step, double time, std::span<const double> row)> line{};
  std::string path{};  // in place of the prefix and the suffix
};

struct Report {
  std::vector<Quantity> quantities;
  std::vector<Plot> plots;
  int first_of_free_energy = 0;  // forces/free_energy/results.hpp reads those
  std::vector<Table> tables;

  [[nodiscard]] int size() const { return static_cast<int>(quantities.size()); }

  // Returns the place of the first; the others follow.
  int add(const std::vector<Quantity>& more) {
    quantities.insert(quantities.end(), more.begin(), more.end());
    return size() - static_cast<int>(more.size());
  }

  int add_dipole() { return add({{"dipole_x", "Mu-X", "D"}, {"dipole_y", "Mu-Y", "D"}, {"dipole_z", "Mu-Z", "D"}}); }

  // Returns its number.
  int add_table(Table table) {
    tables.push_back(std::move(table));
    return static_cast<int>(tables.size()) - 1;
  }

  // Like `add`, with a file of their own with a line every `interval` steps.
  int plot(std::string suffix, std::string title, std::int64_t interval, const std::vector<Quantity>& curves) {
    plots.push_back({std::move(suffix), std::move(title), interval, size(), static_cast<int>(curves.size())});
    return add(curves);
  }
};

struct Inputs;

// Of all the forces that the inputs ask for.
Report report_of(const Inputs& inputs);

}  // namespace tessera
