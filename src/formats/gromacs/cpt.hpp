// GROMACS's checkpoint, as far as it tells where a run has got to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/state.hpp"

namespace tessera {

// An output, and how much of it precedes the checkpoint's step.
struct CptOutput {
  std::string name;
  std::int64_t length = 0;
  std::string digest;  // of the last bytes before that

  // Throws if the file cannot be read.
  static CptOutput of(const std::filesystem::path& path, std::int64_t length);
};

struct Cpt {
  bool is_tesseras = true;
  bool has_double_outputs = false;  // as a GROMACS in double precision writes them
  std::int64_t step = 0;
  double time = 0;
  std::int64_t part = 1;  // which job of the run wrote it
  State state;
  std::vector<CptOutput> outputs{};
};

// That of GROMACS 2022 to 2026, or of Tessera. Throws InputError.
Cpt read_cpt(const std::filesystem::path& path);
// Without reading all of it.
bool is_tesseras_cpt(const std::filesystem::path& path);

// In double precision, and in the format of GROMACS 2022, which the later ones read too.
void write_cpt(const std::filesystem::path& path, const Cpt& cpt);

}  // namespace tessera
