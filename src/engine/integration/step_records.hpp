#pragma once

#include "engine/integration/box_moves.hpp"

namespace tessera {

// What a step that reports leaves for the host.
struct StepRecord {
  std::int64_t step;
  std::vector<double> totals;
  Stretch stretch;  // these three only with a barostat
  Vec3d strain_per_period;
  Vec3d shear_per_period;
  std::vector<double> scales;
  std::vector<double> frictions;
};

// Records pile up in the backend's memory until the host has another reason to wait, or there is no more room. The
// place of the next one lies there too, so one graph serves for all.
template <class B>
class StepRecords {
 public:
  using Stream = typename B::Stream;
  static constexpr int kCapacity = 256;

  StepRecords(int quantities, int baths)
      : quantities_(quantities), baths_(baths), values_(static_cast<std::size_t>(kCapacity) * width()), count_(1) {}

  [[nodiscard]] int room() const { return kCapacity - static_cast<int>(steps_.size()); }

  // For each record, in their order and outside any graph.
  void expect(std::int64_t step) { steps_.push_back(step); }

  // After the sums have been reduced, and before the coupling acts on them. `box` is null without a barostat.
  void append(Stream& stream, const SystemSums<B>& sums, const CouplingState* coupling, const BoxState* box,
              bool has_rescaled) {
    const ScalarTotal* totals = sums.totals();
    const WideScale wide_scale = sums.wide_scale();
    const int quantities = quantities_;
    const int baths = baths_;
    const int stride = width();
    double* values = values_.data();
    int* count = count_.data();
    stream.for_each(quantities, [=] HOST_DEVICE(int i) { values[*count * stride + i] = totals[i].value(wide_scale); });
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) {
      double* rest = values + *count * stride + quantities;
      for (int axis = 0; box != nullptr && axis < 3; ++axis) {
        rest[axis] = box->stretch.factors[axis];
        rest[3 + axis] = box->stretch.shear[axis];
        rest[6 + axis] = box->strain_per_period[axis];
        rest[9 + axis] = box->shear_per_period[axis];
      }
      for (int bath = 0; bath < baths; ++bath) {
        rest[kBoxValues + bath] = has_rescaled ? coupling->scales[bath] : 1;
        rest[kBoxValues + baths + bath] = coupling->frictions[bath];
      }
      ++*count;
    });
  }

  // If there are any, it waits for the stream.
  std::vector<StepRecord> take(Stream& stream) {
    if (steps_.empty()) return {};
    const std::vector<double> values = stream.download(values_.data(), steps_.size() * width());
    stream.zero(count_.data(), 1);

    std::vector<StepRecord> records;
    const double* first = values.data();
    for (const std::int64_t step : steps_) {
      const double* box = first + quantities_;
      const double* scales = box + kBoxValues;
      const double* frictions = scales + baths_;
      const auto vector = [&](int i) { return Vec3d{box[i], box[i + 1], box[i + 2]}; };
      records.push_back({step,
                         std::vector<double>(first, box),
                         {vector(0), vector(3)},
                         vector(6),
                         vector(9),
                         std::vector<double>(scales, frictions),
                         std::vector<double>(frictions, frictions + baths_)});
      first += width();
    }
    steps_.clear();
    return records;
  }

 private:
  static constexpr int kBoxValues = 12;

  [[nodiscard]] int width() const { return quantities_ + kBoxValues + 2 * baths_; }

  int quantities_;
  int baths_;
  typename B::template Buffer<double> values_;
  typename B::template Buffer<int> count_;
  std::vector<std::int64_t> steps_;
};

}  // namespace tessera
