#pragma once

#include "decomposition/home_places.hpp"
#include "decomposition/slot_index.hpp"
#include "engine/forces/clock.hpp"
#include "engine/forces/pull/pull_tables.hpp"
#include "engine/forces/recorder.hpp"
#include "physics/pull/calculation.hpp"

namespace tessera {

// The members of the pull groups that are at home on this rank.
template <class P>
struct HomeMembers {
  const int* slots;
  HomePlaces<P> places;

  [[nodiscard]] HOST_DEVICE bool has(int member) const { return slots[member] != SlotIndex::kAbsent; }
  [[nodiscard]] HOST_DEVICE Unwrapped<P> place(int member) const { return places[slots[member]]; }
};

// The work of a steered coordinate, by the trapezoid rule.
struct SteeringWork {
  double is_under_way;
  double reference;
  double force;
  double work;

  [[nodiscard]] HOST_DEVICE SteeringWork after(const PullReading& now) const {
    const double more = is_under_way != 0 ? (force + now.own_force) / 2 * (now.reference - reference) : 0;
    return {now.acts, now.reference, now.own_force, work + more};
  }
};

struct ColumnSum {
  double sum;
  double count;
};

// The last kernel of pulling. Its items are the members, and after those each coordinate, centre and column at once.
template <class B>
struct UseReadings {
  using P = typename B::Precision;

  typename PullCalculation<B>::Finish finish;
  HomeMembers<P> atoms;
  int members;
  ForceSums<P> forces;
  ScalarSums sums;  // null but on the root
  Moment now;
  bool advances;
  std::span<const PullColumn> columns;
  std::array<TableRows, kMostPullTables> tables;
  ColumnSum* column_sums;
  SteeringWork* steering;  // of the first coordinate, or null

  [[nodiscard]] int items() const {
    const auto others = std::max({finish.view.coordinates.size(), columns.size(), std::size_t(finish.centres)});
    return first_other() + static_cast<int>(others);
  }

  HOST_DEVICE void operator()(int item) const {
    if (item < members && atoms.has(item))
      forces.add(atoms.slots[item], finish.force_on(item, atoms.place(item)).template as<typename P::Real>());
    const int other = item - first_other();
    if (other < 0) return;
    finish.clear(other, advances);
    if (sums && other < static_cast<int>(finish.view.coordinates.size())) add_energy(other);
    if (other < static_cast<int>(columns.size())) record(other);
  }

 private:
  // In a warp that has no members.
  [[nodiscard]] HOST_DEVICE int first_other() const { return divide_up(members, 32) * 32; }

  HOST_DEVICE void add_energy(int number) const {
    const PullCoordinate& coordinate = finish.view.coordinates[number];
    const PullReading& reading = finish.view.readings[number];
    if (coordinate.is_passive) return;
    sums.add(quantity::energy(EnergyTerm::kPull), reading.energy, number);
    // A periodic direction needs a box that does not change along it.
    if (coordinate.geometry == PullGeometry::kPeriodicDirection) return;
    // It is not symmetric, and GROMACS has the force first.
    Virial<double> virial;
    Vec3d torque;
    for (int i = 0; i < vectors_of(coordinate.geometry); ++i) {
      virial.add(reading.force * reading.gradients[i], reading.vectors[i]);
      torque += reading.force * cross(reading.gradients[i], reading.vectors[i]);
    }
    add_torque(sums, torque, number);
    add_virial(sums, virial, number);
  }

  HOST_DEVICE void record(int number) const {
    const PullColumn column = columns[number];
    const TableRows& table = tables[column.table];
    double value = reinterpret_cast<const double*>(finish.view.readings)[column.source];
    // Only a file has a use for the work, and no step that advances has another column for it.
    if (steering != nullptr && column.source == offsetof(PullReading, work) / sizeof(double)) {
      const SteeringWork next = steering->after(finish.view.readings[0]);
      if (advances) *steering = next;
      value = next.work;
    }
    double* row = table.at(now.step());
    if (column.is_averaged && advances && table.values != nullptr) {
      const ColumnSum total{column_sums[number].sum + value, column_sums[number].count + 1};
      column_sums[number] = row != nullptr ? ColumnSum{} : total;
      value = total.sum / total.count;
    }
    if (row != nullptr) row[column.place] = value;
  }
};

}  // namespace tessera
