// The ways in which H5MD stores a quantity, and its units.
#pragma once

#include <optional>

#include "core/error.hpp"
#include "formats/hdf5/objects.hpp"

namespace tessera::h5md {

// A quantity with a row for each frame; a constant one has a single row. Throws hdf5::Error or InputError.
class Element {
 public:
  Element(hid_t parent, const char* name, const Location& file);

  [[nodiscard]] bool is_constant() const { return is_constant_; }
  [[nodiscard]] const hdf5::Shape& row_shape() const { return row_shape_; }
  // Those with a value, a step and a time.
  [[nodiscard]] hsize_t whole_rows() const { return whole_rows_; }
  [[nodiscard]] hsize_t begun_rows() const { return begun_rows_; }

  // In nm; empty if the file names none.
  [[nodiscard]] std::optional<double> length_unit() const;
  // As doubles, in the file's unit.
  void read(hsize_t row, void* values) const;
  // These two are the row's index if the file lacks them. The time is in ps.
  [[nodiscard]] double step(hsize_t row) const { return step_ ? step_->at(row) : static_cast<double>(row); }
  [[nodiscard]] double time(hsize_t row) const {
    return time_ ? time_unit_ * time_->at(row) : static_cast<double>(row);
  }

 private:
  // A value for each row, or one interval with an offset.
  struct Clock {
    [[nodiscard]] double at(hsize_t row) const;

    hdf5::Handle dataset;
    hdf5::Shape shape;
  };

  void open_clock(const char* name, std::optional<Clock>& clock);

  Location file_;
  hdf5::Handle object_;
  bool is_constant_;
  hdf5::Handle values_;
  hdf5::Shape row_shape_;
  hsize_t whole_rows_ = 1;
  hsize_t begun_rows_ = 1;
  std::optional<Clock> step_;
  std::optional<Clock> time_;
  double time_unit_ = 1;
};

}  // namespace tessera::h5md
