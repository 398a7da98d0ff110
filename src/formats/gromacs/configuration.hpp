// The configurations of the GROMACS family: .gro, .pdb and .g96.
#pragma once

#include <filesystem>
#include <optional>

#include "formats/line_reader.hpp"
#include "formats/messages.hpp"
#include "model/state.hpp"
#include "model/system.hpp"

namespace tessera {

// The first frame of any of them, told by its content. The box is all zero if the file has none, as a .pdb or .g96
// may. These throw InputError.
State read_configuration(const std::filesystem::path& path, const System& system, Messages& messages);
State read_pdb(const std::filesystem::path& path, const System& system, Messages& messages);
State read_g96(const std::filesystem::path& path, const System& system, Messages& messages);

// As a .pdb or a .g96 if `extension` says so, and otherwise as a .gro. Throws std::runtime_error.
void write_configuration(const std::filesystem::path& path, std::string_view extension, const System& system,
                         const State& state);

// That it has a box with a volume, and that no number is out of range. These throw InputError.
void check_configuration(const State& state, const Location& where);
void check_vectors(const State& state, const Location& where);
void check_atom_count(std::int64_t found, int atoms, const Location& where);

// For the readers.
inline constexpr double kMaxCoordinate = 1e6;
inline constexpr const char* kFlatBox =
    "the box is flat or inverted; give three independent vectors with a positive diagonal";
bool is_upright(const Box& box);
// From its diagonal, and perhaps six more numbers.
std::optional<Box> parse_box(std::string_view line);
// Three fields of the current line, from `column` on.
Vec3d vector_in_columns(const LineReader& lines, std::size_t column, std::size_t width, std::string_view what,
                        std::optional<std::size_t> atom = {});

}  // namespace tessera
