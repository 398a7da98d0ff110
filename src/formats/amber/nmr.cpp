#include "formats/amber/nmr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "formats/amber/nmr_records.hpp"
#include "formats/amber/nmr_weights.hpp"
#include "formats/amber/rst_atoms.hpp"
#include "formats/amber/rst_settings.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr RecordKeys kRestraintKeys{
    "r1 r2 r3 r4 rk2 rk3 r1a r2a r3a r4a rk2a rk3a nstep1 nstep2 ifvari ninc imult iresid ialtd outxyz",
    "iat atnam igr1 igr2 igr3 igr4 grnam1 grnam2 grnam3 grnam4 fxyz", "ixpk nxpk ir6",
    "irstyp ifntyp iconstr igr5 igr6 igr7 igr8 restraint rstwt rjcoef r0 k0 r0a k0a"};

using Points = std::vector<std::vector<int>>;

class Restraints {
 public:
  Restraints(const Prmtop& prmtop, std::vector<PullWeight> weights) : prmtop_(prmtop) {
    pull.is_ambers = true;
    pull.weights = std::move(weights);
  }

  void add(const Namelist& record, const Points& points, std::int64_t steered_steps) {
    const bool has_groups = std::ranges::any_of(points, [](const auto& atoms) { return atoms.size() > 1; });
    PullCoordinate coordinate = settings_.read(record, static_cast<int>(points.size()), has_groups, steered_steps);
    constexpr std::array<std::array<int, 6>, 3> kPointsOfEnds{{{0, 1}, {1, 0, 1, 2}, {0, 1, 1, 2, 2, 3}}};
    for (int end = 0; end < 2 * vectors_of(coordinate.geometry); ++end)
      coordinate.groups[end] = group_of(record, points[kPointsOfEnds[points.size() - 2][end]]);
    coordinate.is_passive = !has_groups && pull.weights.empty() && !coordinate.is_steered &&
                            coordinate.shape == PullShape::kWell && norm2(coordinate.axes) == 3 &&
                            coordinate.steps.first == 0 && coordinate.steps.last == 0;
    if (coordinate.is_passive && points.size() == 2) add_term(points, coordinate.well, terms.distance_restraints);
    if (coordinate.is_passive && points.size() == 3) add_term(points, coordinate.well, terms.angle_restraints);
    if (coordinate.is_passive && points.size() == 4) add_term(points, coordinate.well, terms.torsion_restraints);
    pull.coordinates.push_back(coordinate);
    ++counts[points.size() - 2];
  }

  BondedInteractions terms;
  Pull pull;  // it has those too, in case their values are to be written
  std::array<int, 3> counts{};

 private:
  template <int N>
  static void add_term(const Points& points, const FlatWell& well, std::vector<Interaction<N, FlatWell>>& list) {
    list.push_back({{}, well});
    std::ranges::transform(points, list.back().atoms.begin(), [](const auto& atoms) { return atoms.front(); });
  }

  int group_of(const Namelist& record, const std::vector<int>& atoms) {
    if (const auto known = groups_.find(atoms); known != groups_.end()) return known->second;
    PullGroup group{"", atoms, {}};
    for (const int atom : atoms) group.weights.push_back(atoms.size() == 1 ? 1 : prmtop_.atoms[atom].mass);
    if (std::ranges::max(group.weights) == 0)
      throw InputError(record.where, "a group has no mass; include an atom that has some");
    pull.groups.push_back(std::move(group));
    return groups_[atoms] = static_cast<int>(pull.groups.size()) - 1;
  }

  const Prmtop& prmtop_;
  RstSettings settings_;
  std::map<std::vector<int>, int> groups_;
};

void read_records(const Mdin& mdin, const std::vector<Namelist>& records, const Prmtop& prmtop, Restraints& restraints,
                  Messages& messages) {
  for (const Namelist& record : records) {
    mdin.attempt([&] {
      if (record.name != "rst")
        throw InputError(record.where, fmt::format("{} is not a restraint; write &rst", excerpt(record.name)));
      if (!check_keys(mdin, record, kRestraintKeys)) return;
      const Points points = restrained_points(record, prmtop, messages);
      const bool is_steered = mdin.integer("jar") == 1 && &record == &records.front();
      if (!points.empty())
        return restraints.add(record, points, is_steered ? std::max<std::int64_t>(mdin.integer("nstlim"), 0) : -1);
      if (&record == &records.back()) return;
      throw InputError(record.where, "this record has no iat, which ends the list, yet more follow; give its atoms");
    });
  }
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

const Assignment* redirection_of(const Mdin& mdin, std::string_view key) {
  const std::vector<Assignment>& all = mdin.tail().redirections;
  const auto found = std::ranges::find(all.rbegin(), all.rend(), key, &Assignment::key);
  return found == all.rend() ? nullptr : &*found;
}

std::vector<Namelist> rst_records(const Mdin& mdin, Messages& messages) {
  const MdinTail& tail = mdin.tail();
  for (const Assignment& redirection : tail.redirections) {
    if (lists_word("disang dumpave listin listout", redirection.key)) continue;
    mdin.attempt([&] {
      throw InputError(redirection.where,
                       fmt::format("the redirection {} is not supported by this version", redirection.key));
    });
  }
  const Assignment* disang = redirection_of(mdin, "disang");
  if (disang != nullptr && !tail.restraints.empty()) {
    throw InputError(tail.restraints.front().where, "DISANG replaces this record; move it to that file");
  }
  return disang != nullptr ? read_disang(*disang, messages) : tail.restraints;
}

void add_dump(const Mdin& mdin, std::int64_t interval, const RunParameters& run, Pull& pull, Messages& messages) {
  const Assignment* dump = redirection_of(mdin, "dumpave");
  if (mdin.purpose() != Purpose::kRun || (dump == nullptr && interval == 0)) return;
  if (dump == nullptr || dump->values.front().empty())
    return messages.warn(mdin.where("nmropt"), "DUMPFREQ writes nothing without a file; add DUMPAVE=FILE");
  if (interval == 0)
    return messages.warn(dump->where, "DUMPAVE is not written without &wt type='DUMPFREQ', istep1=STEPS");
  if (run.minimisation) return messages.warn(dump->where, "a minimisation does not write DUMPAVE");
  pull.output.values = interval;
  pull.output.dump = dump->values.front();
}

void warn_of_schedule(const Mdin& mdin, const Pull& pull, Messages& messages) {
  const auto has_steps = [](const auto& part) { return part.steps.first != 0 || part.steps.last != 0; };
  const auto changes = [](const PullWeight& weight) { return weight.steps.first != 0 || weight.first != weight.last; };
  if (std::ranges::any_of(pull.coordinates, has_steps) || std::ranges::any_of(pull.weights, changes))
    messages.warn(mdin.where("nmropt"), "a minimisation keeps the restraints as they are at step 0");
}

}  // namespace

void add_nmr_restraints(const Mdin& mdin, const Prmtop& prmtop, Inputs& inputs, Messages& messages) {
  if (!reads_nmr(mdin)) return;
  RestraintSchedule schedule = restraint_schedule(mdin, messages);
  Restraints restraints(prmtop, std::move(schedule.weights));
  const std::vector<Namelist> records = rst_records(mdin, messages);
  if (mdin.integer("jar") == 1 && records.empty()) mdin.fail("jar", "has nothing to steer; add a &rst record");
  read_records(mdin, records, prmtop, restraints, messages);
  const auto [distances, angles, torsions] = restraints.counts;
  messages.notes.push_back(
      fmt::format("&rst restraints: {} distances, {} angles, {} torsions", distances, angles, torsions));
  inputs.system.between_molecules = std::move(restraints.terms);

  Pull& pull = restraints.pull;
  add_dump(mdin, schedule.dump_interval, inputs.parameters, pull, messages);
  const bool only_lists = std::ranges::all_of(pull.coordinates, &PullCoordinate::is_passive);
  if (pull.coordinates.empty() || (only_lists && pull.output.dump.empty())) return;
  if (inputs.parameters.minimisation) warn_of_schedule(mdin, pull, messages);
  inputs.parameters.biases.pull = std::move(pull);
}

std::vector<std::array<int, 2>> ties_of(const Pull& pull) {
  std::vector<std::array<int, 2>> ties;
  for (const PullGroup& group : pull.groups) {
    for (const int atom : group.atoms) ties.push_back({group.atoms.front(), atom});
  }
  for (const PullCoordinate& coordinate : pull.coordinates) {
    const auto atom_at = [&](int end) { return pull.groups[coordinate.groups[end]].atoms.front(); };
    for (int end = 1; end < 2 * vectors_of(coordinate.geometry); ++end) ties.push_back({atom_at(0), atom_at(end)});
  }
  return ties;
}

}  // namespace tessera::amber
