// What the forces of a simulation report besides their energy.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tessera {

// A number that is summed over the system for output.
struct Quantity {
  std::string column;  // of the energy table; empty if it has none
  std::string label;   // in the .edr file or a plot
  std::string unit;
};

// An xvg file with the time and some quantities.
struct Plot {
  std::string suffix;
  std::string title;
  std::int64_t interval;
  std::vector<int> quantities;  // their places in the report
};

struct Report {
  std::vector<Quantity> quantities;
  std::vector<Plot> plots;
};

}  // namespace tessera
