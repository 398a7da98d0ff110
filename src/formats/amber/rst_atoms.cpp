#include "formats/amber/rst_atoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/amber/nmr_records.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

// A list of atoms, or with iresid one of residues beside one of names. It ends at a 0.
class AtomList {
 public:
  AtomList(const Namelist& record, std::string key, std::string names_key, const Prmtop& prmtop)
      : key_(std::move(key)),
        names_key_(std::move(names_key)),
        numbers_(list_entries(record, key_)),
        names_(list_entries(record, names_key_)),
        prmtop_(prmtop),
        is_by_residue_(whole_number(record, "iresid") == 1) {
    if (!is_by_residue_ && !names_.empty())
      throw InputError(names_.begin()->second.where, fmt::format("{} needs iresid = 1 in the same record", names_key_));
  }

  [[nodiscard]] std::int64_t number(std::int64_t index) const {
    if (!numbers_.contains(index)) return 0;
    if (const std::optional<std::int64_t> value = parse_integer(numbers_.at(index).text)) return *value;
    out_of_range(index);
  }

  [[nodiscard]] int atom(std::int64_t index) const {
    const std::int64_t given = number(index);
    if (given < 1 || given > count()) out_of_range(index);
    if (!is_by_residue_) return static_cast<int>(given) - 1;
    const std::string_view name = names_.contains(index) ? trim(names_.at(index).text) : "";
    const auto first = std::ranges::lower_bound(prmtop_.atoms, given - 1, {}, &PrmtopAtom::residue);
    const auto end = std::ranges::upper_bound(prmtop_.atoms, given - 1, {}, &PrmtopAtom::residue);
    const auto found = std::ranges::find(first, end, name, &PrmtopAtom::name);
    if (found != end) return static_cast<int>(found - prmtop_.atoms.begin());
    throw InputError(numbers_.at(index).where,
                     fmt::format("residue {} has no atom {}; correct {}({})", given, excerpt(name), names_key_, index));
  }

 private:
  [[nodiscard]] std::int64_t count() const {
    return is_by_residue_ ? std::ssize(prmtop_.residue_names) : std::ssize(prmtop_.atoms);
  }

  [[noreturn]] void out_of_range(std::int64_t index) const {
    const auto& [text, where] = numbers_.at(index);
    throw InputError(where, fmt::format("{} has {}; list {} from 1 to {}", key_, excerpt(text),
                                        is_by_residue_ ? "residues" : "atoms", count()));
  }

  std::string key_;
  std::string names_key_;
  std::map<std::int64_t, ListEntry> numbers_;
  std::map<std::int64_t, ListEntry> names_;
  const Prmtop& prmtop_;
  bool is_by_residue_;
};

std::vector<int> group_of(const Namelist& record, int point, const Prmtop& prmtop) {
  const AtomList list(record, fmt::format("igr{}", point), fmt::format("grnam{}", point), prmtop);
  std::vector<int> atoms;
  for (std::int64_t index = 1; list.number(index) != 0; ++index) atoms.push_back(list.atom(index));
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  return atoms;
}

}  // namespace

std::vector<std::vector<int>> restrained_points(const Namelist& record, const Prmtop& prmtop, Messages& messages) {
  constexpr int kMostPoints = 4;
  const AtomList list(record, "iat", "atnam", prmtop);
  std::vector<std::vector<int>> points;
  for (int point = 1; point <= kMostPoints + 1 && list.number(point) != 0; ++point) {
    const std::vector<int> group = group_of(record, point, prmtop);
    if (list.number(point) > 0 && !group.empty()) {
      messages.object(Check::kIgnoredInput, record.where,
                      fmt::format("igr{0} has no effect, since iat({0}) is positive; make that -1", point));
    }
    points.push_back(list.number(point) > 0 ? std::vector{list.atom(point)} : group);
    if (points.back().empty())
      throw InputError(record.where, fmt::format("iat({0}) asks for a group; list its atoms in igr{0}", point));
  }
  const auto is_repeated = [&](const std::vector<int>& point) { return std::ranges::count(points, point) > 1; };
  if (points.size() == 1 || points.size() > kMostPoints || std::ranges::any_of(points, is_repeated))
    throw InputError(record.where, "iat is not a distance, an angle or a torsion; list 2, 3 or 4 different atoms");
  return points;
}

}  // namespace tessera::amber
