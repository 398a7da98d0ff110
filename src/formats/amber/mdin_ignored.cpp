#include "formats/amber/mdin_ignored.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/amber/nmr_weights.hpp"
#include "formats/text.hpp"

namespace tessera::amber {
namespace {

void report_outputs(const Mdin& mdin, Messages& messages) {
  if (mdin.integer("idecomp") != 0) {
    messages.object(Check::kIgnoredInput, mdin.where("idecomp"),
                    "idecomp asks for energies by residue, which this version does not write");
  }
}

// A switch that is given as 0 is off by choice; one that is missing may have been forgotten.
void report_switches(const Mdin& mdin, const RunParameters& run, Messages& messages) {
  const MdinTail& tail = mdin.tail();
  const bool restrains =
      !tail.restraints.empty() || std::ranges::count(tail.redirections, "disang", &Assignment::key) > 0;
  const bool is_dynamics = mdin.purpose() == Purpose::kRun && !run.minimisation;
  const auto report = [&](std::string_view key, const std::string& message) {
    if (mdin.is_given(key)) return messages.warn(mdin.where(key), message);
    messages.object(Check::kIgnoredInput, mdin.where(key),
                    fmt::format("{}; set {}, to 0 if that is meant", message, key));
  };
  if (!reads_nmr(mdin) && (restrains || (is_dynamics && has_weight_changes(mdin))))
    report("nmropt", "&wt, &rst and DISANG have no effect without nmropt = 1");
  if (reads_nmr(mdin) && is_dynamics && !run.thermostat && has_weight_changes(mdin, "temp0"))
    report("ntt", "&wt TEMP0 has no effect without a thermostat");
  if (!mdin.is_given("ntr") && !mdin.text("restraintmask").empty())
    report("ntr", "restraintmask has no effect without ntr = 1");
  if (mdin.purpose() == Purpose::kRun && !mdin.is_given("ibelly") && !mdin.text("bellymask").empty())
    report("ibelly", "bellymask has no effect without ibelly = 1");
}

// Whether the line begins with a number for a key that has another one.
bool is_lost_setting(const TextLine& line, const Mdin& mdin) {
  const MdinKey* const key = find_mdin_key(to_lower(before('=', line.text)));
  const std::vector<std::string_view> words = split_words(before(',', before('!', after('=', line.text))));
  if (key == nullptr || !mdin.applies(*key) || words.empty() || words.size() > 2) return false;
  if (words.size() == 2 && words[1] != "/") return false;
  return parse_fortran_real(words[0]) && parse_fortran_real(words[0]) != parse_fortran_real(mdin.text(key->name));
}

void report_text(const Mdin& mdin, Messages& messages) {
  std::vector<TextLine> lines = mdin.tail().remarks;
  const auto reads_groups = [&](std::string_view key, std::string_view mask) {
    return mdin.integer(key) == 1 && mdin.text(mask).empty();
  };
  if (!reads_groups("ntr", "restraintmask") && !reads_groups("ibelly", "bellymask"))
    lines.insert(lines.end(), mdin.tail().group_lines.begin(), mdin.tail().group_lines.end());
  std::erase_if(lines, [](const TextLine& line) { return equal_ignoring_case(before('!', line.text), "END"); });
  if (lines.empty()) return;
  const auto lost = std::ranges::find_if(lines, [&](const TextLine& line) { return is_lost_setting(line, mdin); });
  const TextLine& line = lost == lines.end() ? lines.front() : *lost;
  const std::string message = fmt::format("{} is outside the namelists, and has no effect", excerpt(line.text));
  if (lost == lines.end()) return messages.warn(line.where, message);
  messages.object(Check::kIgnoredInput, line.where, message + "; move it into one, or start it with '!'");
}

}  // namespace

void report_ignored(const Mdin& mdin, const RunParameters& run, Messages& messages) {
  if (const std::vector<std::string> ignored = mdin.ignored(); !ignored.empty())
    messages.notes.push_back(fmt::format("ignored mdin keys: {}", fmt::join(ignored, ", ")));
  report_outputs(mdin, messages);
  report_switches(mdin, run, messages);
  report_text(mdin, messages);
}

}  // namespace tessera::amber
