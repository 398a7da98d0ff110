#pragma once

#include "engine/output/output_names.hpp"

namespace tessera {

// A line for the log. It vouches for a configuration whose checkpoint is damaged, or was never written.
std::string receipt_for(const std::filesystem::path& configuration);

// The files that lie at a prefix, judged by the checkpoint beside them.
class EarlierFiles {
 public:
  // The checkpoint is null if there is none that can be read.
  EarlierFiles(const OutputNames& names, const Checkpoint* checkpoint) : names_(names), checkpoint_(checkpoint) {}

  // Throws InputError if a series no longer has all that precedes its mark.
  void check_series() const;
  // Whether they are as the last step of a finished run left them.
  [[nodiscard]] bool are_final() const;
  // Whether the file holds something that Tessera is not known to have written.
  [[nodiscard]] bool is_foreign(const std::string& suffix) const;

 private:
  [[nodiscard]] bool is_own(const std::string& suffix) const;
  [[nodiscard]] bool is_own(const Series& series) const;
  [[nodiscard]] bool is_own_configuration() const;
  [[nodiscard]] bool log_has_receipt() const;
  [[nodiscard]] bool begins_as_own(const std::string& suffix) const;
  [[nodiscard]] bool holds(const Series& series, const FileMark& mark) const;

  const OutputNames& names_;
  const Checkpoint* checkpoint_;
};

}  // namespace tessera
