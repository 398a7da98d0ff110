#pragma once

#include <algorithm>
#include <chrono>

#include "engine/job.hpp"
#include "engine/plugins/constant_forces.hpp"
#include "engine/plugins/host_mode.hpp"
#include "engine/plugins/plugin_atoms.hpp"
#include "engine/system_sums.hpp"

namespace tessera {

// Adds what a plugin has left in its arrays to the engine's sums, and clears them. The last item has the tally that
// belongs to no atom.
template <class P>
struct CollectExternal {
  int count;
  const int* slots;
  Vec3d* plugin_forces;
  TesseraTally* tallies;  // null unless `sums` is set
  bool counts_last_tally;
  ForceSums<P> forces;
  ScalarSums sums;
  Faults not_finite;

  HOST_DEVICE void operator()(int i) const {
    if (i < count) {
      const auto force = std::exchange(plugin_forces[i], {}).template as<typename P::Real>();
      if (is_finite(norm2(force))) forces.add(slots[i], force);
    }
    if (!sums) return;
    const TesseraTally tally = std::exchange(tallies[i], {});
    const Virial<double> virial{{tally.virial[0], tally.virial[1], tally.virial[2]},
                                {tally.virial[3], tally.virial[4], tally.virial[5]}};
    if (!is_finite(tally.energy + norm2(virial.diagonal) + norm2(virial.off_diagonal)) ||
        (i == count && !counts_last_tally))
      return;
    sums.add(quantity::energy(EnergyTerm::kExternal), tally.energy, i);
    add_virial(sums, virial, i);
  }

  template <class Real>
  [[nodiscard]] HOST_DEVICE bool is_finite(Real value) const {
    if (!std::isfinite(value)) not_finite.raise(Fault::kSumOutOfRange);
    return std::isfinite(value);
  }
};

// One plugin's force on a rank's atoms.
template <class B>
class ExternalForce {
 public:
  using P = typename B::Precision;
  using Stream = typename B::Stream;

  ExternalForce(const Job& job, int number, Domain<B>& domain)
      : world_(job.world),
        plugin_(job.plan.additions.plugins[number],
                {nullptr, job.inputs.system.atom_count(), world_.rank(), world_.size(), B::kOnGpu ? 1 : 0}),
        state_name_("plugin_state_" + std::to_string(number + 1)),
        time_of_step_zero_(job.inputs.parameters.time_at(0)),
        time_step_(job.inputs.parameters.time_step),
        lattice_(domain.lattice()),
        atoms_(plugin_.chosen(), job.inputs.system, domain),
        sums_(job.world, job.transport, TESSERA_MAX_SUMS),
        state_(plugin_.state_size()) {}

  [[nodiscard]] const Plugin& plugin() const { return plugin_; }
  [[nodiscard]] bool can_be_captured() const {
    return plugin_.has(TESSERA_REPLAYABLE) && !plugin_.has(TESSERA_HOST_MODE);
  }
  // In host mode, the host's microseconds a call.
  [[nodiscard]] std::optional<double> host_cost() const {
    return host_calls_ > 0 ? std::optional(host_time_.count() / static_cast<double>(host_calls_)) : std::nullopt;
  }

  void start_at(Stream& stream, std::int64_t step) { stream.upload(std::vector{step}, next_step_); }

  // After each search.
  void rebuild(Stream& stream) {
    atoms_.locate(stream);
    forces_.resize(atoms_.size());
    tallies_.resize(atoms_.size() + 1);
    terms_.resize(static_cast<std::size_t>(atoms_.size()) * plugin_.sums());
    kept_state_ = stream.download(state_.data(), state_.size());
    if (is_constant()) keep_constant_forces(stream);
  }

  void compute(Stream& stream, bool advances, const ForceSums<P>& forces, const ScalarSums& sums, Nudge nudge) {
    if (is_constant() && !sums) {
      const AddConstantForces<P> add{atoms_.size(), atoms_.slots(), constant_forces_.data(), forces,
                                     advances ? next_step_.data() : nullptr};
      return stream.for_each(add.items(), add);
    }
    call(stream, advances, static_cast<bool>(sums), nudge);
    stream.for_each(atoms_.size() + 1,
                    CollectExternal<P>{atoms_.size(), atoms_.slots(), forces_.data(), tallies_.data(), world_.is_root(),
                                       forces, sums, sums_.wide_scale().faults});
  }

  // Over all ranks, at the present positions. It changes no state.
  AtomForce largest_force(Stream& stream) {
    call(stream, false, false, {});
    const std::vector<Vec3d> forces = stream.download(forces_.data(), atoms_.size());
    const std::vector<TesseraAtom> atoms = stream.download(atoms_.atoms(), atoms_.size());
    stream.zero(forces_.data(), forces_.size());
    AtomForce largest;
    for (std::size_t i = 0; i < forces.size(); ++i) {
      if (norm(forces[i]) > largest.force) largest = {atoms[i].number, norm(forces[i])};
    }
    return std::ranges::max(world_.from_each(largest), {}, &AtomForce::force);
  }

  // Whether any rank has had a value that is not finite since the last call.
  bool take_fault(Stream& stream) { return sums_.take_fault(stream).has_value(); }

  void save(Snapshot& snapshot) const {
    if (!kept_state_.empty()) snapshot.reals[state_name_] = kept_state_;
  }

  void restore(Stream& stream, const Snapshot& snapshot) {
    start_at(stream, snapshot.step);
    if (plugin_.state_size() > 0) stream.upload(snapshot_entry(snapshot.reals, state_name_, state_.size()), state_);
  }

  // The stages of compute. nvcc allows a kernel's lambda only in a public function.

  void update_conditions(Stream& stream, bool advances) {
    TesseraConditions* now = conditions_.data();
    std::int64_t* next_step = next_step_.data();
    const Lattice<P>* lattice = lattice_;
    const double start = time_of_step_zero_;
    const double time_step = time_step_;
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) {
      now->step = *next_step;
      now->time = start + static_cast<double>(now->step) * time_step;
      const Box box = lattice->box();
      UNROLL for (int i = 0; i < 9; ++i) now->box[i / 3][i % 3] = box.vectors[i / 3][i % 3];
      if (advances) ++*next_step;
    });
  }

  void keep_constant_forces(Stream& stream) {
    call(stream, false, false, {});
    constant_forces_.resize(atoms_.size());
    Vec3d* forces = forces_.data();
    auto* kept = constant_forces_.data();
    stream.for_each(atoms_.size(),
                    [=] HOST_DEVICE(int i) { kept[i] = std::exchange(forces[i], {}).template as<typename P::Real>(); });
  }

  const double* sum(Stream& stream) {
    const int width = plugin_.sums();
    const ScalarSums sums = sums_.sums();
    const ScalarTotal* exact = sums_.totals();
    double* terms = terms_.data();
    double* totals = totals_.data();
    stream.for_each(static_cast<int>(terms_.size()),
                    [=] HOST_DEVICE(int i) { sums.add(i % width, std::exchange(terms[i], 0), i); });
    sums_.reduce(stream, 0, width);
    stream.for_each(width, [=] HOST_DEVICE(int i) { totals[i] = exact[i].value(sums.wide_scale); });
    return totals;
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] bool is_constant() const {
    return plugin_.has(TESSERA_CONSTANT) && !plugin_.has(TESSERA_HOST_MODE) && plugin_.state_size() == 0;
  }

  void call(Stream& stream, bool advances, bool energies, Nudge nudge) {
    update_conditions(stream, advances);
    atoms_.update_positions(stream, nudge);
    plugin_.has(TESSERA_HOST_MODE) ? call_on_host(stream, advances, energies)
                                   : call_in_place(stream, advances, energies);
  }

  void call_in_place(Stream& stream, bool advances, bool energies) {
    std::pair<ExternalForce*, Stream*> engine{this, &stream};
    plugin_.compute({.on_gpu = B::kOnGpu ? 1 : 0,
                     .stream = stream.handle(),
                     .advances = advances ? 1 : 0,
                     .conditions = conditions_.data(),
                     .count = atoms_.size(),
                     .atoms = atoms_.atoms(),
                     .positions = reinterpret_cast<const double*>(atoms_.positions()),
                     .forces = reinterpret_cast<double*>(forces_.data()),
                     .tallies = energies ? tallies_.data() : nullptr,
                     .terms = terms_.data(),
                     .sum =
                         [](void* address) {
                           const auto [self, on] = *static_cast<std::pair<ExternalForce*, Stream*>*>(address);
                           return self->sum(*on);
                         },
                     .engine = &engine,
                     .state = state_.data()});
  }

  void call_on_host(Stream& stream, bool advances, bool energies) {
    stream.synchronize();
    const auto start = std::chrono::steady_clock::now();
    HostArrays own{stream.download(conditions_.data(), 1).front(),
                   stream.download(atoms_.atoms(), atoms_.size()),
                   stream.download(atoms_.positions(), atoms_.size()),
                   stream.download(state_.data(), state_.size()),
                   {},
                   {}};
    compute_in_host_mode(world_, plugin_, advances, energies, own);
    stream.upload(own.forces, forces_);
    stream.upload(own.state, state_);
    if (energies) stream.upload(own.tallies, tallies_);
    host_time_ += std::chrono::steady_clock::now() - start;
    ++host_calls_;
  }

  const World& world_;
  Plugin plugin_;
  std::string state_name_;
  double time_of_step_zero_;
  double time_step_;
  const Lattice<P>* lattice_;
  PluginAtoms<B> atoms_;
  SystemSums<B> sums_;
  Buffer<double> state_;
  std::vector<double> kept_state_;  // as of the last search
  Buffer<std::int64_t> next_step_ = Buffer<std::int64_t>(1);
  Buffer<TesseraConditions> conditions_ = Buffer<TesseraConditions>(1);
  Buffer<double> totals_ = Buffer<double>(TESSERA_MAX_SUMS);
  Buffer<Vec3d> forces_;
  Buffer<Vec3<typename P::Real>> constant_forces_;
  Buffer<TesseraTally> tallies_;
  Buffer<double> terms_;
  std::chrono::duration<double, std::micro> host_time_{0};
  std::int64_t host_calls_ = 0;
};

}  // namespace tessera
