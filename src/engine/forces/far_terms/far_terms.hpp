#pragma once

#include "decomposition/shared_atoms.hpp"
#include "decomposition/term_library.hpp"
#include "engine/job.hpp"
#include "engine/planning/far_interactions.hpp"

namespace tessera {

// The terms of some kinds that may outreach the halo. Every rank holds them all, on the places of `atoms()`.
template <class B, class Kinds>
class FarTerms {
 public:
  using List = typename TermLibrary<B, Kinds>::List;

  FarTerms(const Job& job, Domain<B>& domain, const FarSystem& far, const TermContext& context)
      : atoms_(job.world, job.transport, domain, far.global_numbers), library_(far.system, context) {
    // The far atoms form one molecule, so a prototype's index is also a place.
    const TermTemplates& templates = library_.templates();
    std::vector<Term> terms = templates.terms;
    for (int row = 0; row + 1 < std::ssize(templates.starts); ++row) {
      for (int i = templates.starts[row]; i < templates.starts[row + 1]; ++i) {
        for (int& atom : terms[i].atoms) atom += row % templates.prototypes();
      }
    }
    for (int segment = 0; segment <= templates.segments(); ++segment)
      segment_starts_.push_back(templates.starts[segment * templates.prototypes()]);
    terms_ = typename B::template Buffer<Term>(terms);
  }

  [[nodiscard]] bool empty() const { return terms_.size() == 0; }
  [[nodiscard]] SharedAtoms<B>& atoms() { return atoms_; }
  [[nodiscard]] List list() const { return library_.list(terms_.data(), segment_starts_); }

 private:
  SharedAtoms<B> atoms_;
  TermLibrary<B, Kinds> library_;
  typename B::template Buffer<Term> terms_;
  std::vector<int> segment_starts_;
};

}  // namespace tessera
