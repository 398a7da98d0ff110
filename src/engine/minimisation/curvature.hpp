#pragma once

#include "engine/minimisation/landscape.hpp"
#include "model/run_parameters.hpp"

namespace tessera {

// What a minimiser has learnt of the inverse Hessian. The methods differ in nothing else.
class Curvature {
 public:
  virtual ~Curvature() = default;

  // Over `step`, the gradient changed by `change`. Their dot product is positive.
  virtual void learn(Vector step, Vector change, double product) = 0;
  virtual void forget() = 0;

  // Sets `step` to its guess of the way to the minimum. False if it has learnt nothing.
  virtual bool propose(Vector forces, Vector step) = 0;

  virtual void save(Snapshot& snapshot) = 0;
  virtual void restore(const Snapshot& snapshot) = 0;

  // The share of the slope that a line search may leave.
  [[nodiscard]] virtual double slope_tolerance() const { return 0.9; }
};

// Null for steepest descent.
std::unique_ptr<Curvature> make_curvature(MinimiserKind kind, VectorSpace& space);

}  // namespace tessera
