// The user's PLUMED. The atoms that it asks for leave the device first, and it runs once all other forces are launched.
#include <chrono>

#include "core/this_backend.hpp"
#include "engine/forces/plumed/plumed_session.hpp"
#include "engine/forces/provider.hpp"
#include "engine/forces/uniform_terms.hpp"

namespace tessera {
namespace {

// An atom of PLUMED's list.
struct FoundAtom {
  Vec3d position;
  int index;  // negative if it is on another rank
};

class PlumedProvider final : public ForceProvider<ThisBackend> {
 public:
  explicit PlumedProvider(const ForceContext<ThisBackend>& context)
      : ForceProvider(context, "PLUMED"), declared_(context.declare), uniform_terms_(job_.inputs.system, job_.plan) {
    if (job_.world.is_root()) session_.emplace(job_.inputs);
    declared_.needs_host = declared_.needs_whole_molecules = true;
    domain_.track_places();
  }

  void rebuild(Stream& /*stream*/, const Plan& /*plan*/, Moment /*now*/) override {
    on_root([](PlumedSession& session) { session.mark_files(); });
  }

  bool begin_on_host(const ForceWork& /*work*/, std::int64_t step) override {
    step_ = step;
    std::array<bool, 2> news{};
    on_root([&](PlumedSession& session) { news = {session.begin_step(step), session.atoms() != atoms_}; });
    news = job_.world.from_root(news);
    if (news[1]) {
      if (session_) atoms_ = session_->atoms();
      job_.world.broadcast(atoms_);
      stream_.upload(atoms_, numbers_);
      slots_.resize(atoms_.size());
      found_.resize(atoms_.size() + 3);
    }
    return needs_energy_ = news[0];
  }

  void enqueue(Stage stage, const Request& /*request*/) override {
    if (stage != Stage::kEarly) return;
    stream_.wait_for(streams_.local);
    find_atoms();
  }

  void end_on_host(const Request& request) override {
    stream_.synchronize();
    std::vector<FoundAtom> own(found_.begin(), found_.end());
    const FoundAtom* axes = &own[atoms_.size()];
    const Box box = Stretch::onto(axes[0].position, axes[1].position, axes[2].position).of(job_.inputs.state.box);
    std::erase_if(own, [](const FoundAtom& atom) { return atom.index < 0; });
    const std::vector<FoundAtom> all = job_.world.gather(own);
    const std::optional<Observables> others = needs_energy_ ? std::optional(so_far(request.sums, box)) : std::nullopt;

    const auto start = std::chrono::steady_clock::now();
    PlumedResult result;
    std::vector<Vec3d> forces;
    on_root([&](PlumedSession& session) {
      for (const FoundAtom& atom : all) session.set_position(atom.index, atom.position);
      result = session.compute(box, others ? std::optional(others->potential()) : std::nullopt, request.work.advances,
                               step_ + 1 == declared_.next_checkpoint);
      forces = session.take_forces();
    });
    host_time_ += std::chrono::steady_clock::now() - start;
    ++host_calls_;
    result = job_.world.from_root(result);
    job_.world.broadcast(forces);
    declared_.ends_run |= result.ends_run;

    if (others && result.scale != 1) {
      scale_forces(request.forces, static_cast<Real>(result.scale - 1));
      if (request.work.slow_weight != 1) scale_forces(request.slow_forces, static_cast<Real>(result.scale - 1));
      result.virial.diagonal += (result.scale - 1) * others->virial.diagonal;
      result.virial.off_diagonal += (result.scale - 1) * others->virial.off_diagonal;
    }
    forces_.assign(forces.begin(), forces.end());
    add(request.forces, job_.world.is_root() ? request.sums : ScalarSums{}, result);
    streams_.local.wait_for(stream_);
  }

  void save(Snapshot& snapshot) const override {
    job_.world.together([&] {
      if (session_) session_->files().save(snapshot);
    });
  }

  void restore(const Snapshot& snapshot) override {
    if (session_) session_->files().restore(snapshot);
  }

  void describe(Profile& profile) const override {
    if (session_ && host_calls_ > 0)
      profile.host_mode.push_back({"PLUMED", host_time_.count() / static_cast<double>(host_calls_)});
  }

  // The kernels. nvcc allows their lambdas only in a public function.

  // The last three items have what the box's stretch has made of the axes.
  void find_atoms() {
    const Clusters<P> clusters = domain_.atoms().clusters();
    const SlotIndex index = domain_.atoms().index();
    const HomePlaces<P> places = domain_.home_places();
    const bool has_atoms = domain_.atoms().home_slots() > 0;
    const int count = static_cast<int>(atoms_.size());
    const int* numbers = numbers_.data();
    int* slots = slots_.data();
    FoundAtom* found = found_.data();
    stream_.for_each(count + 3, [=] HOST_DEVICE(int i) {
      if (i >= count) {
        Vec3<Real> axis;
        axis[i - count] = 1;
        found[i] = {axis.as<double>() + clusters.lattice->strain_of(axis).as<double>(), -1};
        return;
      }
      const int slot = slots[i] = has_atoms ? index.find_home(clusters, numbers[i]) : SlotIndex::kAbsent;
      found[i] = slot == SlotIndex::kAbsent ? FoundAtom{{}, -1}
                                            : FoundAtom{places[slot].cartesian(clusters.lattice->box()), i};
    });
  }

  // The local stream is idle.
  void scale_forces(const ForceSums<P> forces, const Real excess) {
    stream_.for_each(domain_.atoms().home_slots(),
                     [=] HOST_DEVICE(int slot) { forces.add(slot, excess * forces.read(slot)); });
  }

  void add(const ForceSums<P> forces, const ScalarSums sums, const PlumedResult result) {
    const int count = static_cast<int>(atoms_.size());
    const int* slots = slots_.data();
    const Vec3d* own = forces_.data();
    stream_.for_each(count + (sums ? 1 : 0), [=] HOST_DEVICE(int i) {
      if (i == count) {
        sums.add(quantity::energy(EnergyTerm::kExternal), result.bias, 0);
        add_virial(sums, result.virial, 0);
      } else if (slots[i] != SlotIndex::kAbsent) {
        forces.add(slots[i], own[i].as<Real>());
      }
    });
  }

 private:
  template <class Task>
  void on_root(Task task) {
    job_.world.together([&] {
      if (session_) task(*session_);
    });
  }

  // The energies and the virial of all other forces, which stay in their sums. It waits for them.
  Observables so_far(const ScalarSums& sums, const Box& box) {
    const auto* words = reinterpret_cast<const ScalarTotal*>(sums.words);
    const std::vector<ScalarTotal> own = streams_.local.download(words, ScalarSums::kStripes * sums.quantities);
    std::vector<ScalarTotal> totals(sums.quantities);
    for (const std::vector<ScalarTotal>& rank : job_.world.all_gather(own)) {
      for (std::size_t i = 0; i < rank.size(); ++i) {
        totals[i % totals.size()].fine += rank[i].fine;
        totals[i % totals.size()].wide += rank[i].wide;
      }
    }
    std::vector<double> values;
    values.reserve(totals.size());
    for (const ScalarTotal& total : totals) values.push_back(total.value(sums.wide_scale));
    Observables observables = observables_from(values, box);
    uniform_terms_.add_to(observables);
    return observables;
  }

  Declarations<ThisBackend>& declared_;
  UniformTerms uniform_terms_;
  std::optional<PlumedSession> session_;
  Stream stream_{Stream::Priority::kHighest};
  std::int64_t step_ = 0;
  bool needs_energy_ = false;
  std::vector<int> atoms_;
  Buffer<int> numbers_;
  Buffer<int> slots_;
  ThisBackend::HostBuffer<FoundAtom> found_ = ThisBackend::HostBuffer<FoundAtom>(3);
  ThisBackend::HostBuffer<Vec3d> forces_;
  std::chrono::duration<double, std::micro> host_time_{0};
  std::int64_t host_calls_ = 0;
};

}  // namespace

template <>
void declare<struct PlumedForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (!inputs.parameters.biases.plumed.empty()) forces.add<PlumedProvider>();
}

}  // namespace tessera
