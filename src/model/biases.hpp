// What steers a run besides its force field.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/pull.hpp"

namespace tessera {

// A column of the energy table, or with curves a file of its own.
struct PluginOutput {
  std::string name;
  std::string unit;
  std::int64_t interval = 0;
  std::vector<std::string> curves{};
};

// What a plugin has asked for before the run.
struct PluginNeeds {
  std::vector<PluginOutput> outputs;
  std::map<std::string, std::vector<int>> selections;  // by the group's name or the mask
  std::vector<double> starting_state;                  // from an earlier run; empty for zeros
};

struct Biases {
  std::optional<Pull> pull;
  std::string plumed;                // its input file, if any
  std::vector<PluginNeeds> plugins;  // one for each of RunParameters::plugins, or none
  std::string prefix;                // of the run's outputs; empty for single points
  std::string earlier_end;           // the file of -t, if any
};

}  // namespace tessera
