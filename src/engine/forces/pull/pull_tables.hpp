// The files of the pull coordinates, and the readings that go into them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/report.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

inline constexpr int kMostPullTables = 3;

struct PullColumn {
  int source;  // among the doubles of all readings
  int table;   // counted from the first of pulling
  int place;   // in the row
  bool is_averaged;
};

struct PullColumns {
  int first_table = 0;
  int tables = 0;
  std::vector<PullColumn> columns;
};

PullColumns add_pull_tables(const RunParameters& run, Report& report);

// What an evaluation tells of pulling.
struct PullResults {
  std::vector<double> values;  // in nm or degrees
  std::vector<double> forces;  // each one's own, per nm or radian
};

PullResults pull_results(const Inputs& inputs, const std::vector<std::vector<double>>& recorded);

}  // namespace tessera
