// The AMBER inputs of amber_sample/ in a temporary folder, for tests to edit and read. The atoms are a peptide of five,
// a four-site water, an ion and another water.
#pragma once

#include <algorithm>
#include <map>

#include "folder_case.hpp"
#include "formats/text.hpp"

namespace tessera {

inline constexpr double kPerSquareAngstrom = 2 * 418.4;

inline std::string amber_sample(std::string_view name) {
  return contents_of(std::filesystem::path(TESSERA_AMBER_SAMPLE_DIR) / name);
}

inline testing::AssertionResult has_message(const std::vector<std::string>& messages, std::string_view part) {
  if (std::ranges::any_of(messages, [&](auto& message) { return bool(contains(message, part)); }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the messages are " << testing::PrintToString(messages);
}

class AmberCase : public FolderCase {
 public:
  [[nodiscard]] Inputs read() const override {
    write("a.prmtop", prmtop);
    write("a.rst7", restart);
    write("a.mdin", mdin);
    write("a.rest", disang);
    return read_inputs(files(), purpose);
  }

  [[nodiscard]] InputFiles files() const {
    InputFiles files{folder / "a.prmtop", folder / "a.rst7", folder / "a.mdin", {}, {}, overrides};
    if (gives_reference) files.restraint_coordinates = files.coordinates;
    return files;
  }

  void set_mdin(std::string_view settings, std::string_view tail = "") {
    mdin = fmt::format("A title\n&cntrl\n{}\n/\n{}", settings, tail);
  }

  // Of the position restraints: by atom, from 1, in AMBER's unit.
  [[nodiscard]] std::map<int, float> weights() const {
    std::map<int, float> weights;
    for (const PositionRestraint& restraint : read().system.position_restraints) {
      weights[restraint.atom + 1] = static_cast<float>(restraint.stiffness.y / kPerSquareAngstrom);
    }
    return weights;
  }

  // Cuts the section out of the prmtop, if it is there.
  std::string take_section(std::string_view flag) {
    const std::size_t start = prmtop.find(fmt::format("%FLAG {}\n", flag));
    if (start == std::string::npos) return "";
    std::string section = prmtop.substr(start, prmtop.find("%FLAG", start + 1) - start);
    prmtop.erase(start, section.size());
    return section;
  }

  // It goes to the end of the prmtop, one value to a line.
  void set_section(std::string_view flag, std::string_view values, std::string_view format = "1G20") {
    take_section(flag);
    prmtop += fmt::format("%FLAG {}\n%FORMAT({})\n", flag, format);
    for (const std::string_view value : split_words(values)) prmtop += fmt::format("{:>20}\n", value);
  }

  std::string prmtop = amber_sample("a.prmtop");
  std::string restart = amber_sample("a.rst7");
  std::string mdin = "A title\n&cntrl\nntc=2, ntf=2\n/\n";
  std::string disang = amber_sample("a.rest");
  bool gives_reference = true;
};

}  // namespace tessera
