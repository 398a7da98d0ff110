#include "formats/gromacs/residue_types.hpp"

#include <system_error>
#include <vector>

#include "formats/gromacs/search_path.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

// These also come with an N or a C in front, at the ends of a chain.
constexpr std::string_view kAminoAcids =
    "ALA ARG ASN ASP ASPH CYS CYS2 DAB GLN GLU GLUH GLY HID HIE HIP HISD HISE HISH HYP ILE LEU LYS LYSN MET ORN PHE "
    "PRO SER THR TRP TYR VAL";
constexpr std::string_view kOtherProteinResidues =
    "ABU ACE AIB ARGN ASH ASN1 ASP1 ASPP CT3 CYM CYN CYS1 CYSH CYX DALA GLH GLUP HIS HIS1 HISA HISB HISP HSD HSE HSP "
    "LSN LYN LYP LYSH MELEU MEVAL NAC NH2 NHE NME PGLU PHEH PHEU PHL TRPH TRPU TYRH TYRU";
constexpr std::string_view kDnaResidues = "DA DA3 DA5 DAN DC DC3 DC5 DCN DG DG3 DG5 DGN DT DT3 DT5 DTN";
constexpr std::string_view kRnaResidues =
    "A C G U RA RA3 RA5 RAN RC RC3 RC5 RCN RG RG3 RG5 RGN RT3 RT5 RTN RU RU3 RU5 RUN";
constexpr std::string_view kWaterResidues = "HOH OHH SOL T3H T3P T4P T5P TIP WAT";
constexpr std::string_view kIonResidues = "BR CA CAL CL CL- CS CU CU1 F I IB+ K LI MG NA NA+ OH RB ZN";

}  // namespace

ResidueTypes::ResidueTypes() {
  const auto add = [&](const char* type, std::string_view names, const std::string& prefix = "") {
    for (const std::string_view name : split_words(names)) types_.emplace(prefix + to_lower(name), type);
  };
  for (const char* const terminus : {"", "n", "c"}) add("Protein", kAminoAcids, terminus);
  add("Protein", kOtherProteinResidues);
  add("DNA", kDnaResidues);
  add("RNA", kRnaResidues);
  add("Water", kWaterResidues);
  add("Ion", kIonResidues);
}

const ResidueTypes& ResidueTypes::stock() {
  static const ResidueTypes types;
  return types;
}

// As in GROMACS, a residue's first line counts.
ResidueTypes::ResidueTypes(const std::filesystem::path& file) {
  for (LineReader reader(file); reader.advance();) {
    const std::vector<std::string_view> words = split_words(before(';', reader.line()));
    if (words.empty()) continue;
    if (words.size() != 2) reader.fail("write a residue and its type, as in: ALA Protein");
    types_.emplace(to_lower(words[0]), words[1]);
  }
}

std::string_view ResidueTypes::of(std::string_view residue) const {
  const auto found = types_.find(to_lower(residue));
  return found == types_.end() ? "Other" : std::string_view(found->second);
}

std::optional<std::filesystem::path> find_residue_types() {
  std::vector<std::filesystem::path> folders = gromacs_library_folders();
  folders.insert(folders.begin(), ".");
  for (const std::filesystem::path& folder : folders) {
    std::error_code unreadable;
    if (auto file = folder / "residuetypes.dat"; std::filesystem::exists(file, unreadable)) return file;
  }
  return std::nullopt;
}

}  // namespace tessera
