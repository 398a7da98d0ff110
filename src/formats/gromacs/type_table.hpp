#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/gromacs/section.hpp"
#include "formats/gromacs/term_forms.hpp"
#include "formats/messages.hpp"

namespace tessera {

using TypeNames = std::span<const std::string_view>;

inline constexpr std::string_view kWildcard = "X";

// One term's parameters, in the file's order and units.
struct TermParameters {
  std::array<double, kMaxTermParameters> values{};
  const TopologyLine* line = nullptr;
  std::optional<std::array<double, kMaxTermParameters>> state_b{};

  // `count` are those of state A. As many for state B may follow.
  static TermParameters read(const Fields& fields, std::size_t first_column, std::size_t count, Messages& messages);

  bool operator==(const TermParameters& other) const { return values == other.values; }
};

// Parameters by a sequence of atom types, which reads the same in either direction.
class TypeTable {
 public:
  // The last definition wins.
  void define(TypeNames names, const TermParameters& parameters, Messages& messages);
  // Adjacent definitions add up to a series, and an exact repeat counts once.
  void add_to_series(TypeNames names, const TermParameters& parameters);
  // Call after the last definition. A series may be given again, but only with the same terms.
  void end_series();

  struct Match {
    std::span<const TermParameters> terms;  // empty if there is no such type
    std::vector<std::string_view> pattern;  // the names, with wildcards where the type has them
  };

  // Empty if there is no such type.
  [[nodiscard]] std::span<const TermParameters> find(TypeNames names) const;
  // The fewest wildcards win, then the earliest definition, then the direction in which it was written.
  [[nodiscard]] Match find_with_wildcards(TypeNames names) const;

 private:
  struct Entry {
    std::size_t order;
    std::vector<TermParameters> terms;
    bool backwards = false;  // as first written, against its key
  };

  std::unordered_map<std::string, Entry> entries_;
  std::string last_key_;
  std::vector<TermParameters> series_;  // for last_key_, while it is being read
  bool series_extends_entry_ = false;
};

}  // namespace tessera
