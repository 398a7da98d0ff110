#include "engine/output/running_sums.hpp"

#include <bit>
#include <cmath>

#include "core/math.hpp"

namespace tessera {

RunningSums::RunningSums(std::span<const std::int64_t> saved) : count_(saved.empty() ? 0 : saved.front()) {
  for (std::size_t i = 1; i + 1 < saved.size(); i += 2) {
    sums_.push_back(std::bit_cast<double>(saved[i]));
    squared_deviations_.push_back(std::bit_cast<double>(saved[i + 1]));
  }
}

// Sums of plain squares would lose a small fluctuation beside a large mean.
void RunningSums::add(std::span<const double> sample) {
  if (sample.size() != sums_.size()) {
    count_ = 0;
    sums_ = squared_deviations_ = std::vector<double>(sample.size());
  }
  const auto before = static_cast<double>(count_);
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (count_ > 0) squared_deviations_[i] += square(sample[i] - mean(i)) * before / (before + 1);
    sums_[i] += sample[i];
  }
  ++count_;
}

void RunningSums::append_to(FileMark& mark) const {
  mark.push_back(count_);
  for (std::size_t i = 0; i < sums_.size(); ++i)
    mark.insert(mark.end(),
                {std::bit_cast<std::int64_t>(sums_[i]), std::bit_cast<std::int64_t>(squared_deviations_[i])});
}

double RunningSums::mean(std::size_t quantity) const { return sums_.at(quantity) / static_cast<double>(count_); }

double RunningSums::rms_fluctuation(std::size_t quantity) const {
  return std::sqrt(squared_deviations_.at(quantity) / static_cast<double>(count_));
}

}  // namespace tessera
