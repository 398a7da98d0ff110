// The formulas are those of Nocedal and Wright, Numerical Optimization, chapters 5 to 7.
#include "engine/minimisation/curvature.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/minimisation/snapshot_entries.hpp"

namespace tessera {
namespace {

// A step and the gradient's change over it.
struct Secant {
  Vector step;
  Vector change;
  double product = 0;

  explicit Secant(VectorSpace& space) : step(space.new_vector()), change(space.new_vector()) {}

  void assign(VectorSpace& space, Vector new_step, Vector new_change, double new_product) {
    space.scale(step, 1, new_step);
    space.scale(change, 1, new_change);
    product = new_product;
  }
};

void save_secants(VectorSpace& space, std::span<const Secant> secants, Snapshot& snapshot) {
  for (std::size_t age = 0; age < secants.size(); ++age) {
    snapshot.atom_vectors["step_" + std::to_string(age)] = space.gather(secants[age].step);
    snapshot.atom_vectors["change_" + std::to_string(age)] = space.gather(secants[age].change);
    snapshot.reals[minimiser_entry::kProducts].push_back(secants[age].product);
  }
}

// Returns how many there were.
std::size_t restore_secants(VectorSpace& space, std::span<Secant> secants, const Snapshot& snapshot) {
  const auto products = snapshot.reals.find(minimiser_entry::kProducts);
  const std::size_t count = products == snapshot.reals.end() ? 0 : std::min(products->second.size(), secants.size());
  for (std::size_t age = 0; age < count; ++age) {
    space.restore(secants[age].step, snapshot, "step_" + std::to_string(age));
    space.restore(secants[age].change, snapshot, "change_" + std::to_string(age));
    secants[age].product = products->second[age];
  }
  return count;
}

// The inverse curvature along a step.
double compliance(VectorSpace& space, Vector change, double product) { return product / space.dot(change, change); }

// Hestenes and Stiefel's, restarted whenever its coefficient is negative.
class ConjugateGradient final : public Curvature {
 public:
  explicit ConjugateGradient(VectorSpace& space) : space_(space), last_(space) {}

  void learn(Vector step, Vector change, double product) override { last_.assign(space_, step, change, product); }
  void forget() override { last_.product = 0; }
  [[nodiscard]] double slope_tolerance() const override { return 0.2; }

  bool propose(Vector forces, Vector step) override {
    if (last_.product == 0) return false;
    const double scale = compliance(space_, last_.change, last_.product);
    const double memory = std::max(0.0, -space_.dot(forces, last_.change) / last_.product);
    space_.combine(step, scale, forces, scale * memory, last_.step);
    return true;
  }

  void save(Snapshot& snapshot) override {
    if (last_.product != 0) save_secants(space_, {&last_, 1}, snapshot);
  }

  void restore(const Snapshot& snapshot) override { restore_secants(space_, {&last_, 1}, snapshot); }

 private:
  VectorSpace& space_;
  Secant last_;
};

class LimitedMemoryBfgs final : public Curvature {
 public:
  LimitedMemoryBfgs(VectorSpace& space, int capacity) : space_(space) {
    while (std::ssize(history_) < capacity) history_.emplace_back(space);
  }

  void learn(Vector step, Vector change, double product) override {
    std::rotate(history_.rbegin(), history_.rbegin() + 1, history_.rend());
    history_.front().assign(space_, step, change, product);
    known_ = std::min(known_ + 1, history_.size());
  }

  void forget() override { known_ = 0; }

  bool propose(Vector forces, Vector step) override {
    if (known_ == 0) return false;
    std::vector<double> weights(known_);
    space_.scale(step, 1, forces);
    for (std::size_t age = 0; age < known_; ++age) {
      weights[age] = space_.dot(history_[age].step, step) / history_[age].product;
      space_.combine(step, 1, step, -weights[age], history_[age].change);
    }
    space_.scale(step, compliance(space_, history_.front().change, history_.front().product), step);
    for (std::size_t age = known_; age-- > 0;) {
      const double excess = space_.dot(history_[age].change, step) / history_[age].product;
      space_.combine(step, 1, step, weights[age] - excess, history_[age].step);
    }
    return true;
  }

  void save(Snapshot& snapshot) override { save_secants(space_, {history_.data(), known_}, snapshot); }
  void restore(const Snapshot& snapshot) override { known_ = restore_secants(space_, history_, snapshot); }

 private:
  VectorSpace& space_;
  std::vector<Secant> history_;  // the latest first
  std::size_t known_ = 0;
};

class DenseBfgs final : public Curvature {
 public:
  explicit DenseBfgs(VectorSpace& space)
      : space_(space), inverse_hessian_(space.new_matrix()), scratch_(space.new_vector()) {}

  void learn(Vector step, Vector change, double product) override {
    if (!std::exchange(knows_, true))
      inverse_hessian_->set_to_multiple_of_identity(compliance(space_, change, product));
    inverse_hessian_->multiply(scratch_, change);
    const double weight = (1 + space_.dot(change, scratch_) / product) / product;
    space_.combine(scratch_, weight / 2, step, -1 / product, scratch_);
    inverse_hessian_->add_outer_products(step, scratch_);
  }

  void forget() override { knows_ = false; }

  bool propose(Vector forces, Vector step) override {
    if (knows_) inverse_hessian_->multiply(step, forces);
    return knows_;
  }

  void save(Snapshot& snapshot) override {
    if (knows_) inverse_hessian_->save(snapshot);
  }

  void restore(const Snapshot& snapshot) override { knows_ = inverse_hessian_->restore(snapshot); }

 private:
  VectorSpace& space_;
  std::unique_ptr<SymmetricMatrix> inverse_hessian_;
  Vector scratch_;
  bool knows_ = false;
};

}  // namespace

std::unique_ptr<Curvature> make_curvature(MinimiserKind kind, VectorSpace& space) {
  constexpr int kHistoryLength = 10;
  switch (kind) {
    case MinimiserKind::kConjugateGradient:
      return std::make_unique<ConjugateGradient>(space);
    case MinimiserKind::kLBfgs:
      return std::make_unique<LimitedMemoryBfgs>(space, kHistoryLength);
    case MinimiserKind::kBfgs:
      return std::make_unique<DenseBfgs>(space);
    case MinimiserKind::kSteepestDescent:
      break;
  }
  return nullptr;
}

}  // namespace tessera
