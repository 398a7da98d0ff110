// The formulas are those of Nocedal and Wright, Numerical Optimization, chapters 5 to 7.
#include "engine/minimisation/curvature.hpp"

#include <algorithm>
#include <array>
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

// The two-loop recursion would wait for the device at each of its dot products. So it runs on the weights of the stored
// vectors instead, from their products with one another.
class LimitedMemoryBfgs final : public Curvature {
 public:
  explicit LimitedMemoryBfgs(VectorSpace& space) : space_(space) {
    while (history_.size() < kLength) history_.emplace_back(space);
  }

  void learn(Vector step, Vector change, double product) override {
    std::rotate(history_.rbegin(), history_.rbegin() + 1, history_.rend());
    std::rotate(of_changes_.rbegin(), of_changes_.rbegin() + 1, of_changes_.rend());
    history_.front().assign(space_, step, change, product);
    known_ = std::min(known_ + 1, kLength);
    of_changes_.front() = products_of(change, 0);
    for (std::size_t age = 1; age < known_; ++age) of_changes_[age].resize(2 * (known_ - age));
  }

  void forget() override { known_ = 0; }

  bool propose(Vector forces, Vector step) override {
    if (known_ == 0) return false;
    const Products of_forces = products_of(forces, 0);
    std::vector<double> weights(known_);
    for (std::size_t age = 0; age < known_; ++age) {
      double along = with_step(of_forces, age);
      for (std::size_t later = 0; later < age; ++later)
        along -= weights[later] * with_step(of_changes_[later], age - later);
      weights[age] = along / history_[age].product;
    }

    const double scale = history_.front().product / with_change(of_changes_[0], 0);
    std::vector<Multiple> terms{{scale, forces}};
    std::vector<double> of_steps(known_);
    for (std::size_t age = known_; age-- > 0;) {
      double along = with_change(of_forces, age);
      for (std::size_t other = 0; other < known_; ++other) {
        const auto [later, earlier] = std::minmax(age, other);
        along -= weights[other] * with_change(of_changes_[later], earlier - later);
      }
      along *= scale;
      for (std::size_t earlier = age + 1; earlier < known_; ++earlier)
        along += of_steps[earlier] * with_step(of_changes_[age], earlier - age);
      of_steps[age] = weights[age] - along / history_[age].product;
      terms.push_back({of_steps[age], history_[age].step});
      terms.push_back({-scale * weights[age], history_[age].change});
    }
    space_.add_up(step, terms);
    return true;
  }

  // The products' rounding depends on which ranks had the atoms then, so they cannot be found again.
  void save(Snapshot& snapshot) override {
    save_secants(space_, {history_.data(), known_}, snapshot);
    for (std::size_t age = 0; age < known_; ++age) snapshot.reals[entry_of(age)] = of_changes_[age];
  }

  // Those of version 0.1 have none.
  void restore(const Snapshot& snapshot) override {
    known_ = restore_secants(space_, history_, snapshot);
    for (std::size_t age = 0; age < known_; ++age) {
      of_changes_[age] = snapshot.reals.contains(entry_of(age))
                             ? snapshot_entry(snapshot.reals, entry_of(age), 2 * (known_ - age))
                             : products_of(history_[age].change, age);
    }
  }

 private:
  static constexpr std::size_t kLength = 10;
  static_assert(2 * kLength + 1 <= VectorSpace::kMostVectors);

  // A vector's products with the step and the change of each secant from some age on.
  using Products = std::vector<double>;
  static double with_step(const Products& products, std::size_t older_by) { return products[2 * older_by]; }
  static double with_change(const Products& products, std::size_t older_by) { return products[2 * older_by + 1]; }

  static std::string entry_of(std::size_t age) { return "products_of_change_" + std::to_string(age); }

  Products products_of(Vector x, std::size_t first_age) {
    std::vector<Vector> others;
    for (std::size_t age = first_age; age < known_; ++age)
      others.insert(others.end(), {history_[age].step, history_[age].change});
    return space_.dots(x, others);
  }

  VectorSpace& space_;
  std::vector<Secant> history_;  // the latest first
  std::array<Products, kLength> of_changes_;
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
  switch (kind) {
    case MinimiserKind::kConjugateGradient:
      return std::make_unique<ConjugateGradient>(space);
    case MinimiserKind::kLBfgs:
      return std::make_unique<LimitedMemoryBfgs>(space);
    case MinimiserKind::kBfgs:
      return std::make_unique<DenseBfgs>(space);
    case MinimiserKind::kSteepestDescent:
      break;
  }
  return nullptr;
}

}  // namespace tessera
