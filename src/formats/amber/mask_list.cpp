#include "formats/amber/mask_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"

namespace tessera::amber {
namespace {

constexpr std::size_t kLongestName = 4;

bool is_numeric(std::string_view text) { return text.find_first_not_of("0123456789-,") == std::string_view::npos; }

// '=' stands for any run of characters, as '*' may, and '?' for one. Like sander, it ignores case.
bool matches(std::string_view pattern, std::string_view name, std::string_view wildcards) {
  std::size_t after_run = 0;
  std::size_t retry = 0;
  std::size_t p = 0;
  for (std::size_t n = 0; n < name.size();) {
    if (p < pattern.size() && wildcards.find(pattern[p]) != std::string_view::npos) {
      after_run = ++p;
      retry = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || to_lower(pattern[p]) == to_lower(name[n]))) {
      ++p;
      ++n;
    } else if (after_run > 0) {
      p = after_run;
      n = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(wildcards, p) == std::string_view::npos;
}

void note_correction(const MaskSource& mask) {
  mask.messages.corrected(part::kPositionRestraints, "restraintmask is now read as in sander");
}

// For what sander reads in a way that few would expect.
void warn(const MaskSource& mask, std::string_view complaint) {
  mask.messages.warn(mask.where, mask.about(complaint));
  note_correction(mask);
}

void add_range(std::string_view range, const MaskSource& mask, std::vector<bool>& selection) {
  const auto first = parse_integer(before('-', range));
  const auto last = range.find('-') == std::string_view::npos ? first : parse_integer(after('-', range));
  if (!first || !last || *last < *first)
    mask.fail(fmt::format("has the range {}; give its first and last number, in that order", excerpt(range)));
  for (auto i = std::max<std::int64_t>(*first, 1); i <= std::min<std::int64_t>(*last, std::ssize(selection)); ++i)
    selection[i - 1] = true;
}

bool add_matches(std::string_view pattern, std::string_view wildcards, const MaskItems& items,
                 std::vector<bool>& selection) {
  bool has_match = false;
  for (std::size_t i = 0; i < items.count; ++i) {
    if (matches(pattern, items.name(i), wildcards)) selection[i] = has_match = true;
  }
  return has_match;
}

void report_number_among_names(std::string_view entry, const MaskSource& mask) {
  const std::string complaint =
      fmt::format("has {} among names, where sander takes it for a name; give numbers a list of their own, after |",
                  excerpt(entry));
  if (entry.size() <= kLongestName) return warn(mask, complaint);
  mask.messages.object(Check::kIgnoredInput, mask.where, mask.about(complaint));  // sander stops too
  note_correction(mask);
}

void add_name(std::string_view entry, const MaskItems& items, const MaskSource& mask, std::vector<bool>& selection) {
  if (const std::size_t end = entry.find('='); !items.are_types && end < entry.size() - 1) {
    warn(mask, fmt::format("has {}, which ends at its '=', as in sander", excerpt(entry)));
    entry = entry.substr(0, end + 1);
  }
  // Types such as C*, and old names such as O5*, have a star of their own.
  const bool has_match = add_matches(entry, "=", items, selection);
  if (entry.find('*') == std::string_view::npos) {
    if (!items.are_types && is_numeric(entry)) report_number_among_names(entry, mask);
  } else if (has_match || items.are_types) {
    note_correction(mask);
  } else {
    add_matches(entry, "=*", items, selection);
  }
}

}  // namespace

std::string MaskSource::about(std::string_view complaint) const {
  return fmt::format("the mask {} {}", excerpt(text), complaint);
}

std::vector<bool> select_listed(std::string_view list, const MaskItems& items, const MaskSource& mask) {
  const bool is_all = !items.are_types && list.starts_with('*');
  const bool has_numbers = !items.are_types && is_numeric(list);
  std::vector<bool> selection(items.count, is_all);
  if (is_all) {
    if (list.size() > 1)
      warn(mask, fmt::format("has {}, which starts with '*' and so is all, as in sander", excerpt(list)));
    return selection;
  }
  // sander would make up a 1 before the comma.
  if (list.empty() || (has_numbers && list.starts_with(',')))
    mask.fail("has a list without a first entry; give a name, a number or a range");
  while (!list.empty()) {
    const std::string_view entry = take_until(',', list);
    if (entry.empty()) continue;
    has_numbers ? add_range(entry, mask, selection) : add_name(entry, items, mask, selection);
  }
  return selection;
}

}  // namespace tessera::amber
