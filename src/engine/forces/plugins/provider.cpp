#include <chrono>

#include "core/this_backend.hpp"
#include "engine/forces/plugins/collect_external.hpp"
#include "engine/forces/plugins/constant_forces.hpp"
#include "engine/forces/plugins/host_mode.hpp"
#include "engine/forces/plugins/plugin_atoms.hpp"
#include "engine/forces/provider.hpp"
#include "engine/sum_buffers.hpp"

namespace tessera {
namespace {

// One plugin's force on a rank's atoms.
class PluginProvider final : public ForceProvider<ThisBackend> {
 public:
  PluginProvider(const ForceContext<ThisBackend>& context, const std::string& specification, int number)
      : ForceProvider(context, provider_name_of_plugin(specification)),
        plugin_(specification, {nullptr, job_.inputs.system.atom_count(), job_.world.rank(), job_.world.size(),
                                ThisBackend::kOnGpu ? 1 : 0}),
        atoms_(plugin_.chosen(), job_.inputs.system, domain_),
        sums_(job_.world, job_.transport, TESSERA_MAX_SUMS),
        state_(context.declare.state("plugin_state_" + std::to_string(number), plugin_.state_size())) {
    context.declare.reads_clock = context.declare.needs_whole_molecules = true;
    context.declare.needs_host |= plugin_.has(TESSERA_HOST_MODE) || !plugin_.has(TESSERA_REPLAYABLE);
  }

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment now) override {
    atoms_.locate(stream);
    set_captured(captured_atoms_, atoms_.size());
    forces_.resize(atoms_.size());
    tallies_.resize(atoms_.size() + 1);
    terms_.resize(static_cast<std::size_t>(atoms_.size()) * plugin_.sums());
    if (is_constant()) keep_constant_forces(stream, now);
  }

  void enqueue(Stage stage, const Request& request) override {
    if (stage == Stage::kLate) timer_.time(Phase::kExternal, streams_.nonlocal, [&] { compute(request); });
  }

  void check(Stream& stream) override {
    if (sums_.take_fault(stream))
      throw SharedError("--plugin " + plugin_.name() + ": it gave a force, energy or term that is not a finite number");
  }

  void describe(Profile& profile) const override {
    if (host_calls_ > 0)
      profile.host_mode.push_back({plugin_.name(), host_time_.count() / static_cast<double>(host_calls_)});
  }

  // The stages of compute. nvcc allows a kernel's lambda only in a public function.
  void update_conditions(Stream& stream, Moment now) {
    TesseraConditions* conditions = conditions_.data();
    const Lattice<P>* lattice = domain_.lattice();
    stream.for_each(1, [=] HOST_DEVICE(int /*item*/) {
      conditions->step = now.step();
      conditions->time = now.time();
      const Box box = lattice->box();
      UNROLL for (int i = 0; i < 9; ++i) conditions->box[i / 3][i % 3] = box.vectors[i / 3][i % 3];
    });
  }

  void keep_constant_forces(Stream& stream, Moment now) {
    call(stream, {}, now, false);
    constant_forces_.resize(atoms_.size());
    Vec3d* forces = forces_.data();
    Vec3<Real>* kept = constant_forces_.data();
    stream.for_each(atoms_.size(), [=] HOST_DEVICE(int i) { kept[i] = std::exchange(forces[i], {}).as<Real>(); });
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
  [[nodiscard]] bool is_constant() const {
    return plugin_.has(TESSERA_CONSTANT) && !plugin_.has(TESSERA_HOST_MODE) && plugin_.state_size() == 0;
  }

  void compute(const Request& request) {
    Stream& stream = streams_.nonlocal;
    if (is_constant() && !request.sums) {
      const AddConstantForces<P> add{atoms_.size(), atoms_.slots(), constant_forces_.data(), request.forces};
      return stream.for_each(add.items(), add);
    }
    call(stream, request.work, request.now, static_cast<bool>(request.sums));
    stream.for_each(atoms_.size() + 1,
                    CollectExternal<P>{atoms_.size(), atoms_.slots(), forces_.data(), tallies_.data(),
                                       job_.world.is_root(), request.forces, request.sums, sums_.wide_scale().faults});
  }

  void call(Stream& stream, const ForceWork& work, Moment now, bool energies) {
    update_conditions(stream, now);
    atoms_.update_positions(stream, work.nudge);
    plugin_.has(TESSERA_HOST_MODE) ? call_on_host(stream, work.advances, energies)
                                   : call_in_place(stream, work.advances, energies);
  }

  void call_in_place(Stream& stream, bool advances, bool energies) {
    std::pair<PluginProvider*, Stream*> engine{this, &stream};
    plugin_.compute({.on_gpu = ThisBackend::kOnGpu ? 1 : 0,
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
                           const auto [self, on] = *static_cast<std::pair<PluginProvider*, Stream*>*>(address);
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
    compute_in_host_mode(job_.world, plugin_, advances, energies, own);
    stream.upload(own.forces, forces_);
    stream.upload(own.state, state_);
    if (energies) stream.upload(own.tallies, tallies_);
    host_time_ += std::chrono::steady_clock::now() - start;
    ++host_calls_;
  }

  Plugin plugin_;
  PluginAtoms<ThisBackend> atoms_;
  int captured_atoms_ = 0;
  SumBuffers<ThisBackend> sums_;
  Buffer<double>& state_;
  Buffer<TesseraConditions> conditions_ = Buffer<TesseraConditions>(1);
  Buffer<double> totals_ = Buffer<double>(TESSERA_MAX_SUMS);
  Buffer<Vec3d> forces_;
  Buffer<Vec3<Real>> constant_forces_;
  Buffer<TesseraTally> tallies_;
  Buffer<double> terms_;
  std::chrono::duration<double, std::micro> host_time_{0};
  std::int64_t host_calls_ = 0;
};

}  // namespace

template <>
void declare<struct PluginForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  int number = 0;
  for (const std::string& plugin : inputs.parameters.plugins) forces.add<PluginProvider>(plugin, ++number);
}

}  // namespace tessera
