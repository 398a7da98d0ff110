#pragma once

#include <span>

#include "formats/files/output_file.hpp"

namespace tessera {

// The sums and spreads of several quantities over some samples. A writer keeps them in its mark, so that they survive a
// restart to the bit.
class RunningSums {
 public:
  RunningSums() = default;
  // From what `append_to` added to a mark. With nothing there, it has no samples.
  explicit RunningSums(std::span<const std::int64_t> saved);

  // A sample of another length starts the sums afresh.
  void add(std::span<const double> sample);
  void append_to(FileMark& mark) const;

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] const std::vector<double>& sums() const { return sums_; }
  [[nodiscard]] const std::vector<double>& squared_deviations() const { return squared_deviations_; }
  // These two need a sample.
  [[nodiscard]] double mean(std::size_t quantity) const;
  [[nodiscard]] double rms_fluctuation(std::size_t quantity) const;

 private:
  std::int64_t count_ = 0;
  std::vector<double> sums_;
  std::vector<double> squared_deviations_;  // from the mean
};

}  // namespace tessera
