// What the reader and the writer of a .cpt agree on.
#pragma once

#include <cstddef>
#include <string_view>

namespace tessera::cpt {

inline constexpr int kOldestVersion = 22;  // GROMACS 2021 and 2022
inline constexpr int kNewestVersion = 23;
inline constexpr int kLastWord = 171819;
inline constexpr std::string_view kOwnMark = "Tessera ";  // where GROMACS has its version
inline constexpr std::size_t kDigestBytes = 16;           // each is stored in a word

// A word has a bit for each entry of the state that follows. An entry is a count, a type and the values.
enum StateEntry { kBox = 1, kPositions = 7, kVelocities = 8 };
enum ValueType { kInteger, kFloat, kDouble };

}  // namespace tessera::cpt
