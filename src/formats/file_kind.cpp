#include "formats/file_kind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "formats/amber/restart.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kHeadSize = 1 << 16;

struct KindFacts {
  FileKind kind;
  Family family;
  std::string_view option;
  std::string_view description;
};

constexpr std::array<KindFacts, 11> kKinds{{
    {FileKind::kTop, Family::kGromacs, "-p", "a GROMACS topology"},
    {FileKind::kGro, Family::kGromacs, "-c", "a GROMACS .gro file"},
    {FileKind::kMdp, Family::kGromacs, "-f", "a GROMACS .mdp file"},
    {FileKind::kPdb, Family::kGromacs, "-c", "a PDB file"},
    {FileKind::kG96, Family::kGromacs, "-c", "a GROMOS .g96 file"},
    {FileKind::kTpr, Family::kGromacs, "tessera mdrun -s", "a GROMACS .tpr file"},
    {FileKind::kCpt, Family::kGromacs, "-t", "a GROMACS checkpoint"},
    {FileKind::kPrmtop, Family::kAmber, "-p", "an AMBER prmtop"},
    {FileKind::kTextRestart, Family::kAmber, "-c", "an AMBER restart"},
    {FileKind::kNetcdf, Family::kAmber, "-c", "an AMBER NetCDF file"},
    {FileKind::kMdin, Family::kAmber, "-f", "an AMBER mdin file"},
}};

using Lines = std::vector<std::string_view>;

bool any_starts_with(const Lines& lines, std::string_view start) {
  return std::ranges::any_of(
      lines, [&](std::string_view line) { return equal_ignoring_case(trim(line).substr(0, start.size()), start); });
}

// Both families' configurations have a title, an atom count, and then the first atom.
FileKind configuration_kind(const Lines& lines) {
  constexpr std::size_t kGroPositionColumn = 20;
  if (lines.size() < 3) return FileKind::kUnknown;
  const auto header = split_words(lines[1]);
  if (header.empty() || !parse_integer(header.front())) return FileKind::kUnknown;
  const std::string_view atom = lines[2];
  const std::string_view first_field = trim(atom.substr(0, kRestartFieldWidth));
  if (first_field.find('.') != std::string_view::npos && parse_real(first_field)) return FileKind::kTextRestart;
  const bool has_names = std::ranges::any_of(atom.substr(0, kGroPositionColumn), is_letter);
  const bool ends_in_number = has_names && parse_real(split_words(atom).back());
  return ends_in_number && atom.find('.') > kGroPositionColumn ? FileKind::kGro : FileKind::kUnknown;
}

bool starts_with_a_setting(const Lines& lines) {
  const auto first = std::ranges::find_if(lines, [](std::string_view line) { return !before(';', line).empty(); });
  return first != lines.end() && before(';', *first).find('=') != std::string_view::npos &&
         split_words(before('=', *first)).size() == 1;
}

bool is_pdb_record(std::string_view line) {
  constexpr std::size_t kEndOfNumbers = 54;
  return line.starts_with("REMARK   ") ||
         (line.size() >= kEndOfNumbers &&
          (line.starts_with("ATOM  ") || line.starts_with("HETATM") || line.starts_with("CRYST1")));
}

bool opens_g96_positions(std::string_view line) { return trim(line) == "POSITION" || trim(line) == "POSITIONRED"; }

FileKind text_kind(std::string_view head) {
  Lines lines;
  while (!head.empty()) {
    std::string_view line = take_until('\n', head);
    lines.push_back(take_until('\r', line));
  }
  if (const FileKind kind = configuration_kind(lines); kind != FileKind::kUnknown) return kind;
  if (any_starts_with(lines, "%FLAG")) return FileKind::kPrmtop;
  if (any_starts_with(lines, "&cntrl") || any_starts_with(lines, "$cntrl")) return FileKind::kMdin;
  if (std::ranges::any_of(lines, opens_g96_positions)) return FileKind::kG96;
  if (std::ranges::any_of(lines, is_pdb_record)) return FileKind::kPdb;
  if (any_starts_with(lines, "&")) return FileKind::kUnknown;
  const bool is_top = any_starts_with(lines, "[") || any_starts_with(lines, "#include");
  if (is_top == starts_with_a_setting(lines)) return FileKind::kUnknown;
  return is_top ? FileKind::kTop : FileKind::kMdp;
}

}  // namespace

std::string head_of(const std::filesystem::path& path, std::size_t size) {
  std::string head(size, '\0');
  head.resize(open_input(path).read(head.data(), std::ssize(head)).gcount());
  return head;
}

bool begins_with(const std::filesystem::path& path, std::string_view magic) {
  return head_of(path, magic.size()) == magic;
}

std::string_view describe(FileKind kind) {
  const auto* const facts = std::ranges::find(kKinds, kind, &KindFacts::kind);
  return facts == kKinds.end() ? "" : facts->description;
}

FileKind file_kind(const std::filesystem::path& path) {
  const std::string head = head_of(path, kHeadSize);
  if (head.starts_with(kXtcMagic)) return FileKind::kXtc;
  if (head.starts_with(kTrrMagic)) return FileKind::kTrr;
  if (head.starts_with(kCptMagic)) return FileKind::kCpt;
  // After the length of that text, twice.
  if (head.starts_with('\0') && head.find("VERSION") == 8) return FileKind::kTpr;
  const bool is_binary = head.find('\0') != std::string::npos;
  if (!is_binary) return text_kind(head);
  return head.starts_with(kClassicNetcdfMagic) || head.starts_with(kHdf5Magic) ? FileKind::kNetcdf : FileKind::kUnknown;
}

void expect_kind(const std::filesystem::path& path, FileKind kind, std::string_view advice) {
  const FileKind found = file_kind(path);
  if (found == kind) return;
  constexpr std::size_t kLongestMagic = 16;
  std::string what(found == FileKind::kXtc || found == FileKind::kTrr ? "a trajectory" : describe(found));
  if (const std::size_t size = head_of(path, kLongestMagic).size(); size < kLongestMagic)
    what = size == 0 ? "empty" : "truncated";
  throw InputError({path.string()},
                   fmt::format("this is {}{}not {}; {}", what, what.empty() ? "" : ", ", describe(kind), advice));
}

Family family_of(const InputFiles& files) {
  std::optional<Family> family;
  std::string evidence;
  const auto spelt = [&](std::string_view option) { return files.by_pmemds_options && option == "-f" ? "-i" : option; };
  const auto examine = [&](const std::filesystem::path& path, std::string_view option, std::string_view place) {
    const auto* const facts = std::ranges::find(kKinds, file_kind(path), &KindFacts::kind);
    if (facts == kKinds.end()) return;
    if (files.by_pmemds_options && facts->family != Family::kAmber) {
      throw InputError({path.string()},
                       fmt::format("this is {}, but tessera pmemd reads AMBER's; use tessera run", facts->description));
    }
    if (facts->option != place) {
      throw InputError({path.string()}, fmt::format("this is {}, which goes with {}, not {}; are the files swapped?",
                                                    facts->description, spelt(facts->option), spelt(option)));
    }
    if (family && family != facts->family) {
      throw InputError({path.string()},
                       fmt::format("this is {}, but {}; give files of one family only", facts->description, evidence));
    }
    if (!family) evidence = fmt::format("{} is {}", path.string(), facts->description);
    family = facts->family;
  };
  examine(files.topology, "-p", "-p");
  examine(files.coordinates, "-c", "-c");
  examine(files.parameters, "-f", "-f");
  if (files.by_pmemds_options) return Family::kAmber;
  if (files.restraint_coordinates) examine(*files.restraint_coordinates, "-r", "-c");
  return family.value_or(Family::kGromacs);
}

}  // namespace tessera
