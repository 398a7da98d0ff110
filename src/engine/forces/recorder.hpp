#pragma once

#include <algorithm>
#include <vector>

#include "engine/forces/force_work.hpp"
#include "engine/observables.hpp"
#include "engine/report.hpp"

namespace tessera {

// Where a kernel writes a table's row. A row's place follows from its step, so one graph serves for all steps.
struct TableRows {
  static constexpr int kCapacity = 256;

  double* values = nullptr;   // null if this work leaves no row
  std::int64_t interval = 0;  // 0 for an evaluation, which has one row
  int width = 0;

  // Null if the step has none.
  [[nodiscard]] HOST_DEVICE double* at(std::int64_t step) const {
    if (values == nullptr || interval == 0) return values;
    return step % interval == 0 ? values + step / interval % kCapacity * width : nullptr;
  }
};

// Keeps the rows of the Report's tables in the backend's memory until the host has a reason to wait, or there is no
// more room. Every rank writes the same.
template <class B>
class Recorder {
 public:
  using Stream = typename B::Stream;

  explicit Recorder(const std::vector<Table>& tables) {
    for (const Table& table : tables) {
      const std::size_t rows = table.interval > 0 ? TableRows::kCapacity : 0;
      tables_.push_back({table.interval, table.width, Values(rows * table.width), Values(table.width)});
    }
  }

  [[nodiscard]] TableRows rows(int number, const ForceWork& work) {
    Stored& table = tables_[number];
    if (!work.advances) return {work.reports ? table.evaluated.data() : nullptr, 0, table.width};
    return {table.interval > 0 ? table.ring.data() : nullptr, table.interval, table.width};
  }

  // The rest is the engine's. Steps run from `begin` up to, but without, `end`.
  [[nodiscard]] bool has_room(std::int64_t begin, std::int64_t end) const {
    return std::ranges::all_of(
        tables_, [&](const Stored& table) { return table.rows_before(end) - table.rows_before(begin) <= kCapacity; });
  }

  // If there are any, it waits for the stream.
  std::vector<RecordedRows> take(Stream& stream, std::int64_t begin, std::int64_t end) {
    std::vector<RecordedRows> taken;
    for (int number = 0; number < std::ssize(tables_); ++number) {
      const Stored& table = tables_[number];
      for (std::int64_t row = table.rows_before(begin); row < table.rows_before(end);) {
        const std::int64_t count = std::min(table.rows_before(end) - row, kCapacity - row % kCapacity);
        taken.push_back({number, row * table.interval,
                         stream.download(table.ring.data() + row % kCapacity * table.width, count * table.width)});
        row += count;
      }
    }
    return taken;
  }

  std::vector<std::vector<double>> evaluated(Stream& stream) const {
    std::vector<std::vector<double>> rows;
    rows.reserve(tables_.size());
    for (const Stored& table : tables_) rows.push_back(stream.download(table.evaluated.data(), table.width));
    return rows;
  }

 private:
  using Values = typename B::template Buffer<double>;
  static constexpr std::int64_t kCapacity = TableRows::kCapacity;

  struct Stored {
    std::int64_t interval;
    int width;
    Values ring;
    Values evaluated;

    [[nodiscard]] std::int64_t rows_before(std::int64_t step) const {
      return interval > 0 ? divide_up(step, interval) : 0;
    }
  };

  std::vector<Stored> tables_;
};

}  // namespace tessera
