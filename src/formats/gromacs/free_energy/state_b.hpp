// What a topology says of state B.
#pragma once

#include "formats/gromacs/terms.hpp"

namespace tessera {

// Gives the atom its ends if its line makes them differ, and returns its type in state B. The numbers of the types are
// left to the caller.
const AtomType& read_state_b(const Fields& fields, const AtomType& type, const ForceField& force_field, Atom& atom);

// Like read_terms, and with the parameters of state B: those on the line, or else those of the atoms' types there.
std::vector<TermLine> read_terms_of_both_states(const Section& section, const Fields& fields,
                                                const std::array<TermAtomSource, 2>& sources,
                                                const TopologyContext& context);

}  // namespace tessera
