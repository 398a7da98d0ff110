#pragma once

#include <tuple>

#include "decomposition/term_templates.hpp"

namespace tessera {

// A kernel's view of a rank's terms, which follow one another kind by kind.
template <class... Kinds>
struct TermList {
  const Term* terms;
  std::array<int, sizeof...(Kinds)> ends;
  std::tuple<const Kinds*...> parameters;

  [[nodiscard]] int size() const { return ends.back(); }

  // Calls body(parameters, slots) for term i.
  template <std::size_t kKind = 0, class Body>
  HOST_DEVICE void visit(int i, Body body) const {
    if constexpr (kKind + 1 < sizeof...(Kinds)) {
      if (i >= ends[kKind]) return visit<kKind + 1>(i, body);
    }
    using Kind = std::tuple_element_t<kKind, std::tuple<Kinds...>>;
    const Term term = terms[i];
    if (term.parameters == Term::kNone) return;
    std::array<int, Kind::kAtoms> slots;
    UNROLL for (int atom = 0; atom < Kind::kAtoms; ++atom) slots[atom] = term.atoms[atom];
    body(std::get<kKind>(parameters)[term.parameters], slots);
  }
};

// A system's templates for a list of kinds, with their parameters in a backend's memory.
template <class B, class List>
class TermLibrary;

template <class B, class... Kinds>
class TermLibrary<B, KindList<Kinds...>> {
 public:
  using List = TermList<Kinds...>;

  // The braces make the kinds add their templates in order.
  TermLibrary(const System& system, const TermContext& context)
      : parameters_{Buffer<Kinds>(templates_.add<Kinds>(system, context))...} {}

  [[nodiscard]] const TermTemplates& templates() const { return templates_; }

  // `segment_starts` ends with the end of the last segment.
  [[nodiscard]] List list(const Term* terms, const std::vector<int>& segment_starts) const {
    List list{terms, {}, {std::get<Buffer<Kinds>>(parameters_).data()...}};
    for (std::size_t kind = 0; kind < sizeof...(Kinds); ++kind)
      list.ends[kind] = segment_starts[templates_.segments_through[kind]];
    return list;
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  TermTemplates templates_;
  std::tuple<Buffer<Kinds>...> parameters_;
};

}  // namespace tessera
