#include "formats/amber/nmr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "formats/amber/units.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

// The keys of one kind of record, by what happens to them.
struct RecordKeys {
  std::string_view used;
  std::string_view ignored;
  std::string_view refused;  // unless 0
};

constexpr RecordKeys kWeightKeys{"type istep1 istep2 value1 value2", "", "iinc imult"};
constexpr RecordKeys kRestraintKeys{
    "iat r1 r2 r3 r4 rk2 rk3", "ixpk nxpk ir6 ninc imult r1a r2a r3a r4a rk2a rk3a",
    "nstep1 nstep2 ifvari iresid irstyp ialtd ifntyp iconstr igr1 igr2 igr3 igr4 igr5 igr6 igr7 igr8 grnam1 grnam2 "
    "grnam3 grnam4 atnam restraint rstwt rjcoef r0 k0 r0a k0a fxyz outxyz"};

void check_key(const Assignment& assignment, std::string_view list, const RecordKeys& keys) {
  const std::string_view name = before('(', assignment.key);
  if (lists_word(keys.refused, name)) {
    if (std::ranges::all_of(assignment.values, [](auto& value) { return parse_fortran_real(value) == 0; })) return;
    throw InputError(assignment.where, fmt::format("{} in &{} is not supported by this version, which has {}", name,
                                                   list, fmt::join(split_words(keys.used), ", ")));
  }
  if (!lists_word(keys.used, name) && !lists_word(keys.ignored, name)) {
    throw InputError(assignment.where, fmt::format("{} is not a key of &{}; {}", excerpt(name), list,
                                                   spelling_advice(name, split_words(keys.used))));
  }
  if (name != "iat" && lists_word(keys.used, name) && (assignment.values.size() != 1 || name != assignment.key)) {
    throw InputError(assignment.where, fmt::format("{} takes one value; start a comment with '!'", name));
  }
}

// False if any has a fault, which the mdin keeps.
bool check_keys(const Mdin& mdin, const Namelist& record, const RecordKeys& keys) {
  std::size_t sound = 0;
  for (const Assignment& assignment : record.assignments) {
    mdin.attempt([&] {
      check_key(assignment, record.name, keys);
      ++sound;
    });
  }
  return sound == record.assignments.size();
}

// Null if the record lacks the key.
const Assignment* last_assignment(const Namelist& record, std::string_view key) {
  const auto found = std::ranges::find(record.assignments.rbegin(), record.assignments.rend(), key, &Assignment::key);
  return found == record.assignments.rend() ? nullptr : &*found;
}

double number(const Namelist& record, std::string_view key, double otherwise = 0) {
  const Assignment* const given = last_assignment(record, key);
  if (given == nullptr) return otherwise;
  if (const auto value = parse_fortran_real(given->values.front())) return *value;
  throw InputError(given->where,
                   fmt::format("{} = {} is not valid; write one finite number", key, excerpt(given->values.front())));
}

struct Ramp {
  double first_step;
  double last_step;
  double first_temperature;
  double last_temperature;
  Location where;
};

Ramp to_ramp(const Namelist& record) {
  Ramp ramp{number(record, "istep1"), number(record, "istep2"), number(record, "value1"), number(record, "value2"),
            record.where};
  if (ramp.last_step == 0) ramp.last_step = std::numeric_limits<double>::infinity();
  if (ramp.last_step < ramp.first_step ||
      std::min({ramp.first_step, ramp.first_temperature, ramp.last_temperature}) < 0) {
    throw InputError(record.where, "this TEMP0 record runs backwards or has a negative value; correct it");
  }
  return ramp;
}

std::string type_of(const Namelist& record) {
  const Assignment* const given = last_assignment(record, "type");
  return given == nullptr ? "" : to_lower(trim(given->values.front()));
}

// The TEMP0 records before the END record, by their first step.
std::vector<Ramp> read_ramps(const Mdin& mdin) {
  std::vector<Ramp> ramps;
  for (const Namelist& record : mdin.tail().weights) {
    const bool is_sound = check_keys(mdin, record, kWeightKeys);
    const std::string type = type_of(record);
    if (type == "end") break;
    mdin.attempt([&] {
      if (type == "temp0") {
        if (is_sound) ramps.push_back(to_ramp(record));
      } else if (mdin.purpose() == Purpose::kRun || !lists_word("dumpfreq tautp", type)) {
        throw InputError(record.where,
                         fmt::format("&wt type = {} is not supported by this version, which has TEMP0", excerpt(type)));
      }
    });
  }
  std::ranges::stable_sort(ramps, {}, &Ramp::first_step);
  return ramps;
}

void warn_of_records_after_end(const std::vector<Namelist>& weights, Messages& messages) {
  const auto is_end = [](const Namelist& record) { return type_of(record) == "end"; };
  const auto lost = std::find_if_not(std::ranges::find_if(weights, is_end), weights.end(), is_end);
  if (lost != weights.end()) messages.warn(lost->where, "this &wt follows type = 'END', and has no effect");
}

// Empty for the record that ends the list.
std::vector<int> restrained_atoms(const Namelist& record, int atom_count) {
  std::map<std::int64_t, std::int64_t> entries;
  for (const Assignment& assignment : record.assignments) {
    if (before('(', assignment.key) != "iat") continue;
    std::optional<std::int64_t> index =
        assignment.key == "iat" ? 1 : parse_integer(before(')', after('(', assignment.key)));
    for (const std::string& value : assignment.values) {
      const auto atom = parse_integer(value);
      if (!index || *index < 1 || *index > kMaxAtoms || !atom || *atom < 0 || *atom > atom_count) {
        throw InputError(assignment.where,
                         fmt::format("iat has {}; list atoms from 1 to {}, as this version has no groups "
                                     "of atoms",
                                     excerpt(value), atom_count));
      }
      entries[(*index)++] = *atom;
    }
  }
  std::vector<int> atoms;
  for (std::int64_t index = 1; entries[index] != 0; ++index) atoms.push_back(static_cast<int>(entries[index]) - 1);
  return atoms;
}

template <int N>
void add_restraint(const std::vector<int>& atoms, const FlatWell& well, std::vector<Interaction<N, FlatWell>>& list) {
  const double unit = N == 2 ? kAngstrom : kDegree;
  const double stiffness = N == 2 ? kLengthStiffness : kAngleStiffness;
  list.push_back({{},
                  {well.outer_low * unit, well.low * unit, well.high * unit, well.outer_high * unit,
                   well.low_stiffness * stiffness, well.high_stiffness * stiffness}});
  std::ranges::copy(atoms, list.back().atoms.begin());
}

// The well is in AMBER's units; what a record omits carries over.
void add_record(const Namelist& record, const std::vector<int>& atoms, FlatWell& well, BondedInteractions& restraints) {
  well = {number(record, "r1", well.outer_low),      number(record, "r2", well.low),
          number(record, "r3", well.high),           number(record, "r4", well.outer_high),
          number(record, "rk2", well.low_stiffness), number(record, "rk3", well.high_stiffness)};
  if (atoms.size() < 2 || atoms.size() > 4 ||
      std::ranges::any_of(atoms, [&](int atom) { return std::ranges::count(atoms, atom) > 1; })) {
    throw InputError(record.where, "iat is not a distance, an angle or a torsion; list 2, 3 or 4 different atoms");
  }
  if (!std::ranges::is_sorted(std::array{well.outer_low, well.low, well.high, well.outer_high})) {
    throw InputError(record.where, "the bounds are out of order; make r1 <= r2 <= r3 <= r4");
  }
  if (atoms.size() == 2) add_restraint(atoms, well, restraints.distance_restraints);
  if (atoms.size() == 3) add_restraint(atoms, well, restraints.angle_restraints);
  if (atoms.size() == 4) add_restraint(atoms, well, restraints.torsion_restraints);
}

BondedInteractions to_restraints(const Mdin& mdin, const std::vector<Namelist>& records, int atom_count) {
  BondedInteractions restraints;
  FlatWell well{};
  for (const Namelist& record : records) {
    mdin.attempt([&] {
      if (record.name != "rst")
        throw InputError(record.where, fmt::format("{} is not a restraint; write &rst", excerpt(record.name)));
      if (!check_keys(mdin, record, kRestraintKeys)) return;
      const std::vector<int> atoms = restrained_atoms(record, atom_count);
      if (!atoms.empty()) return add_record(record, atoms, well, restraints);
      if (&record == &records.back()) return;
      throw InputError(record.where, "this record has no iat, which ends the list, yet more follow; give its atoms");
    });
  }
  return restraints;
}

std::vector<Namelist> read_disang(const Assignment& redirection, Messages& messages) {
  const std::filesystem::path name = redirection.values.front();
  for (const auto& path : {name, std::filesystem::path(redirection.where.source).parent_path() / name}) {
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) continue;
    NamelistFile file = read_namelists(path);
    for (const TextLine& line : file.other_lines) {
      if (line.text.find('=') == std::string::npos) continue;
      throw InputError(line.where, "this line is outside any &rst record; move it into one, or start it with '#'");
    }
    if (file.namelists.empty()) {
      messages.object(Check::kEmptySelection, redirection.where,
                      fmt::format("the DISANG file {} has no &rst record", excerpt(name.string())));
    }
    return std::move(file.namelists);
  }
  throw InputError(redirection.where,
                   fmt::format("the DISANG file {} is neither in the working directory nor beside the "
                               "mdin; check its name",
                               excerpt(name.string())));
}

}  // namespace

bool has_weight_changes(const Mdin& mdin) {
  return !mdin.tail().weights.empty() && type_of(mdin.tail().weights.front()) != "end";
}

std::vector<TemperaturePoint> temperature_schedule(const Mdin& mdin, const RunParameters& run) {
  std::vector<TemperaturePoint> points;
  if (mdin.integer("nmropt") == 0) return points;
  const auto add = [&](double step, double temperature) {
    points.push_back({run.time_at_step_zero + step * run.time_step, temperature});
  };
  // On steps that no record covers, sander goes back to temp0.
  const double usual = mdin.real("temp0");
  double covered = -1;
  for (const Ramp& ramp : read_ramps(mdin)) {
    if (ramp.first_step < covered)
      throw InputError(ramp.where, "this TEMP0 record overlaps another; correct their steps");
    if (ramp.first_step > covered + 1) {
      add(covered + 1, usual);
      add(ramp.first_step - 1, usual);
    }
    add(ramp.first_step, ramp.first_temperature);
    if (std::isfinite(ramp.last_step)) add(ramp.last_step, ramp.last_temperature);
    covered = ramp.last_step;
  }
  if (!points.empty() && std::isfinite(covered)) add(covered + 1, usual);
  return points;
}

BondedInteractions nmr_restraints(const Mdin& mdin, int atoms, Messages& messages) {
  const MdinTail& tail = mdin.tail();
  if (mdin.integer("nmropt") == 0) return {};
  read_ramps(mdin);  // refuses the records that would weight the energy
  warn_of_records_after_end(tail.weights, messages);
  const Assignment* disang = nullptr;
  for (const Assignment& redirection : tail.redirections) {
    if (redirection.key == "disang") {
      disang = &redirection;
    } else if (!redirection.key.starts_with("list") &&
               (redirection.key != "dumpave" || mdin.purpose() == Purpose::kRun)) {
      mdin.attempt([&] {
        throw InputError(redirection.where,
                         fmt::format("the redirection {} is not supported by this version", redirection.key));
      });
    }
  }
  if (disang != nullptr && !tail.restraints.empty()) {
    throw InputError(tail.restraints.front().where, "DISANG replaces this record; move it to that file");
  }
  BondedInteractions restraints =
      to_restraints(mdin, disang != nullptr ? read_disang(*disang, messages) : tail.restraints, atoms);
  messages.notes.push_back(fmt::format("&rst restraints: {} distances, {} angles, {} torsions",
                                       restraints.distance_restraints.size(), restraints.angle_restraints.size(),
                                       restraints.torsion_restraints.size()));
  return restraints;
}

}  // namespace tessera::amber
