// The keys of &wt and &rst records. All functions but the first throw InputError.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "formats/amber/mdin.hpp"

namespace tessera::amber {

// The keys of one kind of record, by what happens to them.
struct RecordKeys {
  std::string_view used;
  std::string_view lists;  // used too, with several values or a subscript
  std::string_view ignored;
  std::string_view refused;  // unless 0
};

// False if any has a fault, which the mdin keeps.
bool check_keys(const Mdin& mdin, const Namelist& record, const RecordKeys& keys);

// Null if the record lacks the key.
const Assignment* last_assignment(const Namelist& record, std::string_view key);
double number(const Namelist& record, std::string_view key, double otherwise = 0);
// From 0 up.
std::int64_t whole_number(const Namelist& record, std::string_view key, std::int64_t otherwise = 0);

struct ListEntry {
  std::string text;
  Location where;
};

// By their subscripts, which count from 1.
std::map<std::int64_t, ListEntry> list_entries(const Namelist& record, std::string_view key);

}  // namespace tessera::amber
