#include "formats/amber/nmr_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/text.hpp"

namespace tessera::amber {
namespace {

void check_key(const Assignment& assignment, std::string_view list, const RecordKeys& keys) {
  const std::string_view name = before('(', assignment.key);
  const std::string known = fmt::format("{} {}", keys.lists, keys.used);
  if (lists_word(keys.refused, name)) {
    if (std::ranges::all_of(assignment.values, [](auto& value) { return parse_fortran_real(value) == 0; })) return;
    throw InputError(assignment.where, fmt::format("{} in &{} is not supported by this version, which has {}", name,
                                                   list, fmt::join(split_words(known), ", ")));
  }
  if (!lists_word(known, name) && !lists_word(keys.ignored, name)) {
    throw InputError(assignment.where, fmt::format("{} is not a key of &{}; {}", excerpt(name), list,
                                                   spelling_advice(name, split_words(known))));
  }
  if (lists_word(keys.used, name) && (assignment.values.size() != 1 || name != assignment.key)) {
    throw InputError(assignment.where, fmt::format("{} takes one value; start a comment with '!'", name));
  }
}

}  // namespace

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

const Assignment* last_assignment(const Namelist& record, std::string_view key) {
  const auto found = std::ranges::find(record.assignments.rbegin(), record.assignments.rend(), key, &Assignment::key);
  return found == record.assignments.rend() ? nullptr : &*found;
}

double number(const Namelist& record, std::string_view key, double otherwise) {
  const Assignment* const given = last_assignment(record, key);
  if (given == nullptr) return otherwise;
  if (const auto value = parse_fortran_real(given->values.front())) return *value;
  throw InputError(given->where,
                   fmt::format("{} = {} is not valid; write one finite number", key, excerpt(given->values.front())));
}

std::int64_t whole_number(const Namelist& record, std::string_view key, std::int64_t otherwise) {
  const double value = number(record, key, static_cast<double>(otherwise));
  if (value >= 0 && value == std::floor(value)) return static_cast<std::int64_t>(value);
  throw InputError(last_assignment(record, key)->where,
                   fmt::format("{} = {} is not valid; write a whole number from 0 up", key, value));
}

std::map<std::int64_t, ListEntry> list_entries(const Namelist& record, std::string_view key) {
  std::map<std::int64_t, ListEntry> entries;
  for (const Assignment& assignment : record.assignments) {
    if (before('(', assignment.key) != key) continue;
    std::int64_t index = assignment.key == key ? 1 : parse_integer(before(')', after('(', assignment.key))).value_or(0);
    if (index < 1 || index > kMaxAtoms)
      throw InputError(assignment.where, fmt::format("{} is not valid; count from 1", excerpt(assignment.key)));
    for (const std::string& value : assignment.values) entries[index++] = {value, assignment.where};
  }
  return entries;
}

}  // namespace tessera::amber
