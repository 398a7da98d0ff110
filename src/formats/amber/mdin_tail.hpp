// What an mdin holds besides its title, &cntrl and &ewald.
#pragma once

#include <string_view>
#include <vector>

#include "formats/amber/namelist.hpp"

namespace tessera::amber {

struct MdinTail {
  std::vector<Namelist> weights;         // &wt
  std::vector<Namelist> restraints;      // &rst
  std::vector<Assignment> redirections;  // such as DISANG=FILE
  std::vector<TextLine> group_lines;     // the stretch of text that may be groups
  std::vector<TextLine> remarks;         // all other text
};

// The title ends at `title_end`, a line number.
MdinTail tail_of(const NamelistFile& file, long title_end);

// KEY=VALUE, where the value may be in quotes.
Assignment split_assignment(std::string_view text, const Location& where);

// Of a group: RES or ATOM, and numbers.
bool is_range_line(const TextLine& line);

}  // namespace tessera::amber
