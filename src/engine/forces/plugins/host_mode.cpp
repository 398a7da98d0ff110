#include "engine/forces/plugins/host_mode.hpp"

#include <utility>

namespace tessera {
namespace {

template <class T>
std::vector<T> in_order(const std::vector<std::vector<T>>& values, const std::vector<std::vector<TesseraAtom>>& atoms) {
  std::size_t count = 0;
  for (const std::vector<T>& rank : values) count += rank.size();
  std::vector<T> ordered(count);
  for (std::size_t rank = 0; rank < values.size(); ++rank) {
    for (std::size_t i = 0; i < values[rank].size(); ++i) ordered[atoms[rank][i].choice] = values[rank][i];
  }
  return ordered;
}

struct HostSums {
  std::vector<double> terms;
  std::vector<double> totals;

  static const double* add_up(void* self) {
    auto& [terms, totals] = *static_cast<HostSums*>(self);
    totals.assign(totals.size(), 0);
    for (std::size_t i = 0; i < terms.size(); ++i) totals[i % totals.size()] += std::exchange(terms[i], 0);
    return totals.data();
  }
};

}  // namespace

HostMode::HostMode(const World& world, const std::vector<TesseraAtom>& own, std::vector<double> present_state)
    : state(std::move(present_state)),
      world_(world),
      by_rank_(world.all_gather(own)),
      atoms_(in_order(by_rank_, by_rank_)) {}

void HostMode::compute(const Plugin& plugin, bool advances, bool energies, HostArrays& own) {
  const std::vector<Vec3d> positions = in_order(world_.all_gather(own.positions), by_rank_);
  std::vector<Vec3d> forces(atoms_.size());
  std::vector<TesseraTally> tallies(energies ? atoms_.size() + 1 : 0);
  HostSums sums{std::vector<double>(atoms_.size() * plugin.sums()), std::vector<double>(plugin.sums())};
  plugin.compute({.on_gpu = 0,
                  .stream = nullptr,
                  .advances = advances ? 1 : 0,
                  .conditions = &own.conditions,
                  .count = static_cast<int>(atoms_.size()),
                  .atoms = atoms_.data(),
                  .positions = &positions.front().x,
                  .forces = &forces.front().x,
                  .tallies = energies ? tallies.data() : nullptr,
                  .terms = sums.terms.data(),
                  .sum = HostSums::add_up,
                  .engine = &sums,
                  .state = state.data(),
                  .outputs = own.outputs.data()});

  for (const TesseraAtom& atom : by_rank_[world_.rank()]) {
    own.forces.push_back(forces[atom.choice]);
    if (energies) own.tallies.push_back(tallies[atom.choice]);
  }
  if (energies) own.tallies.push_back(tallies.back());
}

}  // namespace tessera
