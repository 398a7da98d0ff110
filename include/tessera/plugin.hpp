// Lets a force be written once, in C++17, for the GPU, host mode and the CPU path. plugin.h has the units and the
// rules.
//
//   struct Pull {
//     explicit Pull(tessera::plugin::Setup& setup) { setup.choose({0}); }
//     void compute(tessera::plugin::Step step) const {
//       step.for_each_atom([] TESSERA_ANYWHERE(tessera::plugin::Atom atom) { atom.add_force({1, 0, 0}); });
//     }
//   };
//   TESSERA_PLUGIN(Pull)
//
// Compiled by nvcc with --extended-lambda, it stays on the GPU. Any other compiler gives host mode there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tessera/plugin.h"

#ifdef __CUDACC__
#define TESSERA_ANYWHERE __host__ __device__
#else
#define TESSERA_ANYWHERE
#endif

namespace tessera::plugin {

struct Vector {
  double x = 0, y = 0, z = 0;

  TESSERA_ANYWHERE static Vector at(const double* values) { return {values[0], values[1], values[2]}; }
  TESSERA_ANYWHERE friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  TESSERA_ANYWHERE friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  TESSERA_ANYWHERE friend Vector operator*(double s, Vector a) { return {s * a.x, s * a.y, s * a.z}; }
  TESSERA_ANYWHERE friend double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};

// What a loop body sees of the system as a whole, and where its energy goes.
class Context {
 public:
  TESSERA_ANYWHERE Context(const TesseraStep& step, int index) : step_(step), index_(index) {}

  [[nodiscard]] TESSERA_ANYWHERE const TesseraConditions& conditions() const { return *step_.conditions; }
  [[nodiscard]] TESSERA_ANYWHERE double& state(int index) const { return step_.state[index]; }
  [[nodiscard]] TESSERA_ANYWHERE bool wants_energy() const { return step_.tallies != nullptr; }

  // Sets a column or a curve, by its place. It is for `once`, which runs alike on all ranks.
  TESSERA_ANYWHERE void report(int place, double value) const { step_.outputs[place] = value; }

  TESSERA_ANYWHERE void add_energy(double energy) const {
    if (wants_energy()) step_.tallies[index_].energy += energy;
  }

  // For a force that acts at r, or across the vector r.
  TESSERA_ANYWHERE void add_virial(Vector r, Vector f) const {
    if (!wants_energy()) return;
    double* virial = step_.tallies[index_].virial;
    virial[0] -= r.x * f.x / 2;
    virial[1] -= r.y * f.y / 2;
    virial[2] -= r.z * f.z / 2;
    virial[3] -= (r.y * f.z + r.z * f.y) / 4;
    virial[4] -= (r.z * f.x + r.x * f.z) / 4;
    virial[5] -= (r.x * f.y + r.y * f.x) / 4;
  }

 protected:
  const TesseraStep& step_;
  std::ptrdiff_t index_;
};

class Atom : public Context {
 public:
  TESSERA_ANYWHERE Atom(const TesseraStep& step, int index, int sums) : Context(step, index), sums_(sums) {}

  [[nodiscard]] TESSERA_ANYWHERE int number() const { return step_.atoms[index_].number; }
  [[nodiscard]] TESSERA_ANYWHERE int choice() const { return step_.atoms[index_].choice; }
  [[nodiscard]] TESSERA_ANYWHERE double mass() const { return step_.atoms[index_].mass; }
  [[nodiscard]] TESSERA_ANYWHERE double charge() const { return step_.atoms[index_].charge; }
  [[nodiscard]] TESSERA_ANYWHERE Vector position() const { return Vector::at(step_.positions + 3 * index_); }

  TESSERA_ANYWHERE void add_force(Vector force) const { add(step_.forces + 3 * index_, force); }
  TESSERA_ANYWHERE void add_to_sum(int sum, double term) const { step_.terms[sums_ * index_ + sum] += term; }
  // It takes up three sums.
  TESSERA_ANYWHERE void add_to_sum(int first, Vector term) const { add(step_.terms + sums_ * index_ + first, term); }

 private:
  TESSERA_ANYWHERE static void add(double* to, Vector value) {
    to[0] += value.x;
    to[1] += value.y;
    to[2] += value.z;
  }

  int sums_;
};

namespace detail {

#ifdef __CUDACC__
template <class Body>
__global__ void atom_kernel(const TesseraStep step, int sums, Body body) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < step.count) body(Atom(step, index, sums));
}

template <class Body>
__global__ void once_kernel(const TesseraStep step, Body body) {
  body(Context(step, step.count));
}

template <class Body>
__global__ void index_kernel(const TesseraStep step, int count, Body body) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < count) body(Context(step, step.count), index);
}
inline constexpr int kDefaultFlags = TESSERA_REPLAYABLE;
#else
inline constexpr int kDefaultFlags = TESSERA_HOST_MODE;
#endif

}  // namespace detail

// On the GPU, a call of compute is captured and launched many times. Whatever varies must be read inside the loop
// bodies.
class Step {
 public:
  Step(const TesseraStep& step, int sums) : step_(step), sums_(sums) {}

  [[nodiscard]] bool advances() const { return step_.advances != 0; }
  [[nodiscard]] bool wants_energy() const { return step_.tallies != nullptr; }

  // Calls body(Atom), in parallel.
  template <class Body>
  void for_each_atom(Body body) const {
#ifdef __CUDACC__
    if (step_.on_gpu != 0) {
      if (step_.count > 0)
        detail::atom_kernel<<<(step_.count - 1) / kBlock + 1, kBlock, 0, stream()>>>(step_, sums_, body);
      return check_launch();
    }
#endif
    for (int index = 0; index < step_.count; ++index) body(Atom(step_, index, sums_));
  }

  // Calls body(Context) on every rank. Its energy and virial count once.
  template <class Body>
  void once(Body body) const {
#ifdef __CUDACC__
    if (step_.on_gpu != 0) {
      detail::once_kernel<<<1, 1, 0, stream()>>>(step_, body);
      return check_launch();
    }
#endif
    body(Context(step_, step_.count));
  }

  // Calls body(Context, index) on every rank, in parallel, as for a grid in the state. It can add no energy.
  template <class Body>
  void for_each_index(int count, Body body) const {
    TesseraStep step = step_;
    step.tallies = nullptr;
#ifdef __CUDACC__
    if (step.on_gpu != 0) {
      if (count > 0) detail::index_kernel<<<(count - 1) / kBlock + 1, kBlock, 0, stream()>>>(step, count, body);
      return check_launch();
    }
#endif
    for (int index = 0; index < count; ++index) body(Context(step, step.count), index);
  }

  // The totals of what the atoms of all ranks have added. Only loop bodies may read them.
  [[nodiscard]] const double* sum() const { return step_.sum(step_.engine); }

 private:
#ifdef __CUDACC__
  static constexpr int kBlock = 128;

  [[nodiscard]] cudaStream_t stream() const { return static_cast<cudaStream_t>(step_.stream); }

  static void check_launch() {
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
      throw std::runtime_error(cudaGetErrorString(status));
  }
#endif

  const TesseraStep& step_;
  int sums_;
};

// A force's constructor reads this, and says what it needs. It throws to refuse its arguments.
class Setup : public TesseraSetup {
 public:
  // A constructor that takes this as its second argument is also called once before the run, so it must write no file.
  class Requests {
   public:
    explicit Requests(const TesseraRequests* requests) : requests_(requests) {}

    // An index group in its order, or with AMBER input a mask.
    std::vector<std::int32_t> select(const std::string& group_or_mask) {
      const std::int32_t* atoms = nullptr;
      std::int32_t count = 0;
      check(requests_->select(requests_->engine, group_or_mask.c_str(), &atoms, &count));
      return std::vector<std::int32_t>(atoms, atoms + count);
    }

    // Of the energy table. Returns its place for Context::report.
    int add_column(const std::string& name, const std::string& unit = "") {
      std::int32_t place = 0;
      check(requests_->add_column(requests_->engine, name.c_str(), unit.c_str(), &place));
      return place;
    }

    // The file PREFIX.NAME.xvg. Returns the first curve's place; the others follow.
    int add_series(const std::string& name, std::int64_t interval, const std::vector<std::string>& curves) {
      std::vector<const char*> names;
      names.reserve(curves.size());
      for (const std::string& curve : curves) names.push_back(curve.c_str());
      std::int32_t place = 0;
      check(requests_->add_series(requests_->engine, name.c_str(), interval, names.data(),
                                  static_cast<std::int32_t>(names.size()), &place));
      return place;
    }

   private:
    static void check(const char* problem) {
      if (problem != nullptr) throw std::invalid_argument(problem);
    }

    const TesseraRequests* requests_;
  };

  Setup(const TesseraSetup& setup, TesseraForce& force) : TesseraSetup(setup), force_(force) {
    force.flags = detail::kDefaultFlags;
  }

  // Ascending numbers from 0. Without this, the force gets all atoms.
  void choose(std::vector<std::int32_t> atoms) {
    if (atoms.empty()) throw std::invalid_argument("no atom is chosen");
    chosen_ = std::move(atoms);
    force_.atoms = chosen_.data();
    force_.atom_count = static_cast<std::int32_t>(chosen_.size());
  }
  void use_sums(int count) { force_.sums = count; }
  void use_state(int size) { force_.state_size = size; }
  void add_flag(TesseraFlags flag) { force_.flags |= flag; }

 private:
  TesseraForce& force_;
  std::vector<std::int32_t> chosen_;
};

namespace detail {

// No exception may cross the C interface.
template <class Work>
const char* message_from(Work work) {
  static thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    return (message = error.what()).c_str();
  }
}

template <class Force>
inline constexpr bool kMakesRequests = std::is_constructible_v<Force, Setup&, Setup::Requests&>;

template <class Force>
Force construct(Setup& setup) {
  if constexpr (kMakesRequests<Force>) {
    Setup::Requests requests(setup.requests);
    return Force(setup, requests);
  } else {
    return Force{setup};
  }
}

template <class Force>
const char* create(const TesseraSetup& given, TesseraForce& result) {
  struct Instance {
    Setup setup;
    Force force = construct<Force>(setup);
    int sums = 0;
  };
  result.compute = [](void* self, const TesseraStep* step) {
    auto& instance = *static_cast<Instance*>(self);
    return message_from([&] { instance.force.compute(Step(*step, instance.sums)); });
  };
  result.destroy = [](void* self) { delete static_cast<Instance*>(self); };
  return message_from([&] {
    auto* instance = new Instance{Setup(given, result)};
    instance->sums = result.sums;
    result.self = instance;
  });
}

}  // namespace detail
}  // namespace tessera::plugin

#define TESSERA_PLUGIN(Force)                                                                                \
  int32_t tessera_plugin_version() { return TESSERA_PLUGIN_VERSION; }                                        \
  int32_t tessera_plugin_makes_requests() { return tessera::plugin::detail::kMakesRequests<Force> ? 1 : 0; } \
  const char* tessera_plugin_create(const TesseraSetup* setup, TesseraForce* force) {                        \
    return tessera::plugin::detail::create<Force>(*setup, *force);                                           \
  }
