#include "formats/amber/mdin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "formats/text.hpp"

namespace tessera::amber {
namespace {

// Those after the first four belong to features that a key of &cntrl must leave off.
constexpr std::string_view kNamelists = "cntrl ewald wt rst qmmm pb rism lmod debugf amoeba emap smd pmd abmd";

[[noreturn]] void refuse_unknown_key(const Assignment& assignment) {
  std::vector<std::string_view> names;
  for (const MdinKey& key : mdin_keys()) names.push_back(key.name);
  throw InputError(assignment.where, fmt::format("{} is not an mdin key; {}", excerpt(assignment.key),
                                                 spelling_advice(assignment.key, names)));
}

}  // namespace

Mdin::Mdin(const std::filesystem::path& path, std::span<const std::string> overrides, Purpose purpose)
    : purpose_(purpose), cntrl_{path.string()} {
  const NamelistFile file = read_namelists(path);
  std::map<std::string, Location> seen;
  for (const Namelist& list : file.namelists) attempt([&] { take_namelist(list, seen); });
  if (!seen.contains("cntrl")) {
    faults_.add(InputError(cntrl_, "there is no line that starts with &cntrl; give an mdin file"));
    throw_faults();
  }
  cntrl_ = seen.at("cntrl");
  tail_ = tail_of(file, cntrl_.line);
  for (const std::string& text : overrides) {
    attempt([&] {
      const Location where{"--set " + text};
      if (text.find('=') == std::string::npos) throw InputError(where, "this is not a setting; write KEY=VALUE");
      assign(split_assignment(text, where), "");
    });
  }
  for (const MdinKey& key : mdin_keys()) {
    if (applies(key) && is_given(key.name)) attempt([&] { check(key); });
  }
}

void Mdin::take_namelist(const Namelist& list, std::map<std::string, Location>& seen) {
  if (!lists_word(kNamelists, list.name)) {
    throw InputError(list.where, fmt::format("{} is not an mdin namelist; {}", excerpt(list.name),
                                             spelling_advice(list.name, split_words(kNamelists))));
  }
  if (list.name == "wt" || list.name == "rst") return;
  if (const auto [first, is_new] = seen.try_emplace(list.name, list.where); !is_new) {
    throw InputError(list.where,
                     fmt::format("&{} was already given on line {}; merge the two", list.name, first->second.line));
  }
  if (list.name != "cntrl" && list.name != "ewald") return ignored_namelists_.push_back("&" + list.name);
  for (const Assignment& assignment : list.assignments) attempt([&] { assign(assignment, list.name); });
}

// The last value wins. An override names no namelist.
void Mdin::assign(Assignment assignment, std::string_view list) {
  const MdinKey* const key = find_mdin_key(before('(', assignment.key));
  if (key == nullptr) refuse_unknown_key(assignment);
  if (!list.empty() && list != key->list) {
    keep(key->name, {assignment.where, fmt::format("{} belongs in &{}; move it there", key->name, key->list)});
  } else if (key->action != KeyAction::kIgnore && (assignment.values.size() != 1 || assignment.key != key->name)) {
    keep(key->name,
         {assignment.where, fmt::format("{} takes one value, not {}; quote a mask, and start a comment with '!'",
                                        key->name, excerpt(fmt::to_string(fmt::join(assignment.values, ", "))))});
  } else {
    given_.insert_or_assign(std::string(key->name), std::move(assignment));
  }
}

bool Mdin::applies(const MdinKey& key) const {
  return key.action != KeyAction::kIgnore && (key.scope == KeyScope::kForces || purpose_ == Purpose::kRun);
}

void Mdin::check(const MdinKey& key) const {
  const std::string_view value = text(key.name);
  if (key.type == KeyType::kInteger && (!parse_integer(value) || !parse_real(value))) {
    reject(key.name, "is not valid; write one integer up to 10^15");
  } else if (key.type == KeyType::kReal && !parse_fortran_real(value)) {
    reject(key.name, "is not valid; write one finite number");
  } else if (key.action == KeyAction::kRefuse) {
    const bool is_off = key.type == KeyType::kText ? value.empty() : parse_real(key.default_value) == real(key.name);
    if (!is_off) reject(key.name, fmt::format("asks for what this version lacks: {}", key.meaning));
  } else if (!key.choices.empty() && !lists_word(key.choices, fmt::to_string(integer(key.name)))) {
    reject(key.name, fmt::format("is not supported by this version, which has {} ({})",
                                 fmt::join(split_words(key.choices), ", "), key.meaning));
  }
}

std::string_view Mdin::text(std::string_view name) const {
  if (const auto faulty = faulty_keys_.find(name); faulty != faulty_keys_.end()) throw InputError(faulty->second);
  if (const auto found = given_.find(name); found != given_.end()) return trim(found->second.values.front());
  const MdinKey* const key = find_mdin_key(name);
  if (key == nullptr) throw std::logic_error(fmt::format("{} is not in the table of mdin keys", name));
  return key->default_value;
}

// The constructor has checked the types.
std::int64_t Mdin::integer(std::string_view name) const { return parse_integer(text(name)).value_or(0); }

double Mdin::real(std::string_view name) const { return parse_fortran_real(text(name)).value_or(0); }

double Mdin::positive(std::string_view name) const {
  if (real(name) > 0) return real(name);
  reject(name, "is out of range; make it positive");
  return 1;
}

double Mdin::not_negative(std::string_view name) const {
  if (real(name) >= 0) return real(name);
  reject(name, "is out of range; make it 0 or more");
  return 0;
}

int Mdin::between(std::string_view name, int min, int max) const {
  if (const std::int64_t value = integer(name); value >= min && value <= max) return static_cast<int>(value);
  reject(name, fmt::format("is out of range; use {} to {}", min, max));
  return min;
}

Location Mdin::where(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? cntrl_ : found->second.where;
}

InputError Mdin::fault(std::string_view name, std::string_view complaint) const {
  constexpr std::size_t kLongestValue = 200;
  return {where(name), fmt::format("{} = {}{} {}", name, text(name).substr(0, kLongestValue),
                                   is_given(name) ? "" : " (the default)", complaint)};
}

void Mdin::keep(std::string_view name, const InputError& fault) const {
  faults_.add(fault);
  faulty_keys_.emplace(name, fault);
}

void Mdin::fail(std::string_view name, std::string_view complaint) const { throw fault(name, complaint); }

std::vector<std::string> Mdin::echo() const {
  std::vector<std::string> lines;
  for (const MdinKey& key : mdin_keys()) {
    if (key.action == KeyAction::kUse && applies(key) && !text(key.name).empty()) {
      lines.push_back(fmt::format("{} = {}", key.name, text(key.name)));
    }
  }
  return lines;
}

std::vector<std::string> Mdin::ignored() const {
  std::vector<std::string> ignored;
  for (const MdinKey& key : mdin_keys()) {
    if (is_given(key.name) && !applies(key)) ignored.emplace_back(key.name);
  }
  for (const Assignment& redirection : tail_.redirections) {
    if (redirection.key.starts_with("list")) ignored.push_back(redirection.key);
  }
  ignored.insert(ignored.end(), ignored_namelists_.begin(), ignored_namelists_.end());
  return ignored;
}

}  // namespace tessera::amber
