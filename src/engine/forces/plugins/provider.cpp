#include <chrono>
#include <optional>

#include "core/this_backend.hpp"
#include "engine/forces/plugins/collect_external.hpp"
#include "engine/forces/plugins/constant_forces.hpp"
#include "engine/forces/plugins/host_mode.hpp"
#include "engine/forces/plugins/plugin_atoms.hpp"
#include "engine/forces/plugins/plugin_start.hpp"
#include "engine/forces/provider.hpp"
#include "engine/sum_buffers.hpp"

namespace tessera {
namespace {

// One plugin's force on a rank's atoms.
class PluginProvider final : public ForceProvider<ThisBackend> {
 public:
  PluginProvider(const ForceContext<ThisBackend>& context, int index, const std::vector<OutputRoute>& routes)
      : ForceProvider(context, provider_name_of_plugin(context.job.inputs.parameters.plugins[index])),
        plugin_(start_plugin(job_.inputs, index, job_.world, ThisBackend::kOnGpu)),
        atoms_(plugin_.chosen(), job_.inputs.system, domain_),
        sums_(job_.world, job_.transport, plugin_.sums()),
        state_(context.declare.state(state_name_of_plugin(index + 1), plugin_.state_size())),
        outputs_(routes, context.recorder) {
    context.declare.reads_clock = context.declare.needs_whole_molecules = true;
    context.declare.needs_host |= plugin_.has(TESSERA_HOST_MODE) || !plugin_.has(TESSERA_REPLAYABLE);
    streams_.local.upload(starting_state(plugin_, job_.inputs, index, context.declare.notes, context.declare.warnings),
                          state_);
  }

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment now) override {
    atoms_.locate(stream);
    set_captured(captured_atoms_, atoms_.size());
    forces_.resize(atoms_.size());
    tallies_.resize(atoms_.size() + 1);
    terms_.resize(static_cast<std::size_t>(atoms_.size()) * plugin_.sums());
    if (plugin_.has(TESSERA_HOST_MODE))
      host_mode_.emplace(job_.world, stream.download(atoms_.atoms(), atoms_.size()),
                         stream.download(state_.data(), state_.size()));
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
    return plugin_.has(TESSERA_CONSTANT) && !plugin_.has(TESSERA_HOST_MODE) && plugin_.state_size() == 0 &&
           outputs_.size() == 0;
  }

  void compute(const Request& request) {
    Stream& stream = streams_.nonlocal;
    if (is_constant() && !request.sums) {
      const AddConstantForces<P> add{atoms_.size(), atoms_.slots(), constant_forces_.data(), request.forces};
      return stream.for_each(add.items(), add);
    }
    call(stream, request.work, request.now, static_cast<bool>(request.sums));
    const bool is_root = job_.world.is_root();
    const Faults faults = sums_.wide_scale().faults;
    stream.for_each(
        atoms_.size() + 1 + outputs_.size(),
        CollectExternal<P>{
            atoms_.size(), atoms_.slots(), forces_.data(), tallies_.data(), is_root, request.forces, request.sums,
            faults, outputs_.collect(request.work, is_root ? request.reported : ScalarSums{}, request.now, faults)});
  }

  void call(Stream& stream, const ForceWork& work, Moment now, bool energies) {
    atoms_.update(stream, work.nudge, now);
    plugin_.has(TESSERA_HOST_MODE) ? call_on_host(stream, work.advances, energies)
                                   : call_in_place(stream, work.advances, energies);
  }

  void call_in_place(Stream& stream, bool advances, bool energies) {
    std::pair<PluginProvider*, Stream*> engine{this, &stream};
    plugin_.compute({.on_gpu = ThisBackend::kOnGpu ? 1 : 0,
                     .stream = stream.handle(),
                     .advances = advances ? 1 : 0,
                     .conditions = atoms_.conditions(),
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
                     .state = state_.data(),
                     .outputs = outputs_.values.data()});
  }

  void call_on_host(Stream& stream, bool advances, bool energies) {
    stream.synchronize();
    const auto start = std::chrono::steady_clock::now();
    HostArrays own{stream.download(atoms_.conditions(), 1).front(), stream.download(atoms_.positions(), atoms_.size()),
                   std::vector<double>(outputs_.size())};
    HostMode& host = host_mode_.value();
    host.compute(plugin_, advances, energies, own);
    stream.upload(own.forces, forces_);
    stream.upload(own.outputs, outputs_.values);
    if (advances) stream.upload(host.state, state_);
    if (energies) stream.upload(own.tallies, tallies_);
    host_time_ += std::chrono::steady_clock::now() - start;
    ++host_calls_;
  }

  Plugin plugin_;
  PluginAtoms<ThisBackend> atoms_;
  int captured_atoms_ = 0;
  SumBuffers<ThisBackend> sums_;
  Buffer<double>& state_;
  PluginOutputs<ThisBackend> outputs_;
  std::optional<HostMode> host_mode_;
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
  const RunParameters& run = inputs.parameters;
  for (int index = 0; index < std::ssize(run.plugins); ++index)
    forces.add<PluginProvider>(index, add_plugin_outputs(needs_of(inputs, index), run, forces.report));
}

}  // namespace tessera
