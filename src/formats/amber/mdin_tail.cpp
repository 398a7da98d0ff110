#include "formats/amber/mdin_tail.hpp"

#include <algorithm>
#include <set>

#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr std::string_view kRedirections = "disang listin listout dumpave noesy noeexp shifts pcshift dipole csa";

using Stretch = std::vector<TextLine>;

// sander passes over text while it seeks a namelist, and reads groups from where it then stands.
void take_stretches(std::vector<Stretch> stretches, MdinTail& tail) {
  if (stretches.empty()) return;
  const auto has_ranges = [](const Stretch& lines) { return std::ranges::any_of(lines, is_range_line); };
  const auto groups = std::find_if(stretches.rbegin(), stretches.rend(), has_ranges);
  tail.group_lines.swap(groups == stretches.rend() ? stretches.back() : *groups);
  for (const Stretch& lines : stretches) tail.remarks.insert(tail.remarks.end(), lines.begin(), lines.end());
}

}  // namespace

MdinTail tail_of(const NamelistFile& file, long title_end) {
  MdinTail tail;
  std::set<long> breaks;  // the lines of namelists and redirections
  for (const Namelist& list : file.namelists) {
    breaks.insert(list.where.line);
    if (list.name == "wt") tail.weights.push_back(list);
    if (list.name == "rst") tail.restraints.push_back(list);
  }
  std::vector<Stretch> stretches;
  for (const TextLine& line : file.other_lines) {
    if (line.where.line < title_end) continue;
    if (line.text.find('=') != std::string::npos && lists_word(kRedirections, before('=', line.text))) {
      tail.redirections.push_back(split_assignment(before('!', line.text), line.where));
      breaks.insert(line.where.line);
      continue;
    }
    if (stretches.empty() ||
        breaks.lower_bound(stretches.back().back().where.line) != breaks.lower_bound(line.where.line))
      stretches.emplace_back();
    stretches.back().push_back(line);
  }
  take_stretches(std::move(stretches), tail);
  return tail;
}

Assignment split_assignment(std::string_view text, const Location& where) {
  std::string_view value = after('=', text);
  if (value.size() >= 2 && value.front() == value.back() && (value.front() == '\'' || value.front() == '"')) {
    value = value.substr(1, value.size() - 2);
  }
  return {to_lower(before('=', text)), {std::string(value)}, where};
}

bool is_range_line(const TextLine& line) {
  const std::vector<std::string_view> words = split_words(before('!', line.text));
  return words.size() > 1 && lists_word("RES ATOM", words[0]) && parse_integer(words[1]);
}

}  // namespace tessera::amber
