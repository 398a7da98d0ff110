// GROMACS .gro configurations.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "formats/line_reader.hpp"
#include "formats/messages.hpp"
#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// Reads the first frame, whose atoms are those of `system`, in order. Throws InputError.
State read_gro(const std::filesystem::path& path, const System& system, Messages& messages);

// For a file of many frames. Both expect `lines` at a frame's atom count, and throw InputError.
std::int64_t gro_atom_count(const LineReader& lines);
// Leaves `lines` at the box, which may be all zero. Velocities are not read.
State read_gro_frame(LineReader& lines, const System& system, Messages& messages);

// Writes positions as given, and velocities if there are any. Throws std::runtime_error.
void write_gro(const std::filesystem::path& path, const System& system, const State& state);

// The residue number that write_gro gives this atom, before it wraps.
std::int64_t gro_residue_number(const System& system, int atom);
// Calls visit(atom, its global number, that residue number), in input order.
void for_each_numbered_atom(const System& system, const std::function<void(const Atom&, int, std::int64_t)>& visit);

}  // namespace tessera
