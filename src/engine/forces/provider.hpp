// The seam between the engine and a force. docs/architecture.md shows how to add one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "decomposition/domain.hpp"
#include "engine/failures.hpp"
#include "engine/forces/clock.hpp"
#include "engine/forces/declarations.hpp"
#include "engine/forces/force_work.hpp"
#include "engine/forces/recorder.hpp"
#include "engine/job.hpp"
#include "engine/profile.hpp"
#include "engine/report.hpp"
#include "model/quantities.hpp"

namespace tessera {

// Every provider is called at each of these, in this order.
enum class Stage {
  kEarly,  // for the start of a long chain of kernels
  kHome,   // the home atoms' positions are there
  kHalo,   // on the non-local stream, so are the halo's; forces on them will go back to their owners
  kLate,   // those have gone
};

template <class B>
struct ForceStreams {
  using Stream = typename B::Stream;

  Stream& local;
  // Other ranks wait for the halo, and the mesh is a long chain of short kernels, so both go ahead of the local pairs.
  Stream nonlocal{Stream::Priority::kHigh};
  Stream mesh{Stream::Priority::kHighest};
  // One rank has no messages to hide beside a search, and another stream in use would slow each of its steps.
  std::optional<Stream> own_search{};

  Stream& search() { return own_search ? *own_search : local; }
};

template <class B>
struct ForceContext {
  const Job& job;
  Domain<B>& domain;
  ForceStreams<B>& streams;
  PhaseTimer<B>& timer;
  Declarations<B>& declare;
  Recorder<B>& recorder;
};

template <class P>
struct ForceRequest {
  const ForceWork& work;
  Moment now;  // for those that have declared that they read the clock
  ForceSums<P> forces;
  ForceSums<P> slow_forces;  // for home atoms. They are the same sums unless the work gives them another weight
  ScalarSums sums;           // null unless energies are wanted
  ScalarSums reported;       // by the places in the Report; null unless the work reports

  [[nodiscard]] bool wants_slow_forces() const { return work.slow_weight != 0 || sums; }
};

template <class B>
class ForceProvider {
 public:
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;
  using Request = ForceRequest<P>;
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  ForceProvider(const ForceContext<B>& context, std::string name)
      : job_(context.job),
        domain_(context.domain),
        streams_(context.streams),
        timer_(context.timer),
        name_(std::move(name)) {}
  ForceProvider(const ForceProvider&) = delete;
  ForceProvider& operator=(const ForceProvider&) = delete;
  virtual ~ForceProvider() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  // After each search, which has given the atoms new ranks and slots. Only these two may allocate.
  virtual void rebuild(Stream& /*stream*/, const Plan& /*plan*/, Moment /*now*/) {}
  // Waits for what `rebuild` has left running on the search stream.
  virtual void finish_rebuild() {}

  // It may be captured in a graph, so for the same work it must launch the same, unless `rebuild` has reported a change
  // to core/graph_watch.hpp. The counts of slots and of terms do that themselves.
  virtual void enqueue(Stage stage, const Request& request) = 0;

  // Only if some provider `needs_host`: before the first stage, and once the local stream has joined the others. The
  // first returns whether this one needs the energies.
  virtual bool begin_on_host(const ForceWork& /*work*/, std::int64_t /*step*/) { return false; }
  virtual void end_on_host(const Request& /*request*/) {}

  // Before the search that follows a move of the atoms from outside.
  virtual void forget_positions(Stream& /*stream*/) {}
  // For state that is not in the Declarations, as of the last rebuild. All ranks restore what the root has saved.
  virtual void save(Snapshot& /*snapshot*/) const {}
  virtual void restore(const Snapshot& /*snapshot*/) {}

  // After a rebuild: this rank's work in pairs of atoms, for balancing.
  virtual std::int64_t count_pairs(Stream& /*stream*/) { return 0; }
  // After a rebuild: what the ranks together must hold exactly once.
  virtual void add_to(std::vector<Census>& /*census*/) const {}
  // Before any output. All ranks call it, and throw the same SharedError.
  virtual void check(Stream& /*stream*/) {}
  virtual void describe(Profile& /*profile*/) const {}

 protected:
  const Job& job_;
  Domain<B>& domain_;
  ForceStreams<B>& streams_;
  PhaseTimer<B>& timer_;

 private:
  std::string name_;
};

template <class B>
using Providers = std::vector<std::unique_ptr<ForceProvider<B>>>;

// The forces that some inputs ask for, before any of them is on a device.
template <class B>
struct Forces {
  Report report;
  std::vector<std::function<std::unique_ptr<ForceProvider<B>>(const ForceContext<B>&)>> makers;

  // The provider will be made from the context and these arguments, without communicating.
  template <class Provider, class... Arguments>
  void add(Arguments... arguments) {
    makers.push_back([=](const ForceContext<B>& context) { return std::make_unique<Provider>(context, arguments...); });
  }
};

// Adds a force, if the inputs ask for it. Each folder's provider.cpp defines this for its own name.
template <class Name, class B>
void declare(const Inputs& inputs, Forces<B>& forces);

// Those of the list in providers.cpp.
template <class B>
Forces<B> forces_of(const Inputs& inputs);

}  // namespace tessera
