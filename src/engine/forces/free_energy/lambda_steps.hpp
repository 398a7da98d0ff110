#pragma once

#include "engine/forces/free_energy/lambda_step.hpp"
#include "engine/forces/free_energy/results.hpp"
#include "engine/forces/provider.hpp"

namespace tessera {

// Keeps the states on a backend, and makes the LambdaStep of each request. The inputs must ask for free energy.
template <class B>
class LambdaSteps {
 public:
  using P = typename B::Precision;

  LambdaSteps(const RunParameters& parameters, int first_reported)
      : parameters_(parameters.free_energy.value()),
        first_reported_(first_reported),
        compared_states_(compared_states(parameters)),
        states_(parameters_.states) {}

  [[nodiscard]] LambdaStep<P> of(const ForceRequest<P>& request, const Lattice<P>* lattice) const {
    LambdaPath path = parameters_.path();
    path.states = states_.data();
    const LambdaSums reported{request.reported ? request.reported.from(first_reported_) : ScalarSums{},
                              parameters_.has_derivative, states_.data(),
                              request.work.compares_states ? compared_states_ : 0};
    return {path, request.now, lattice, request.forces, request.sums, reported};
  }

 private:
  const FreeEnergyParameters& parameters_;
  int first_reported_;
  int compared_states_;
  typename B::template Buffer<Lambdas> states_;
};

}  // namespace tessera
