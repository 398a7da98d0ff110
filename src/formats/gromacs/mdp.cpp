#include "formats/gromacs/mdp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "formats/gromacs/mdp_inert_keys.hpp"
#include "formats/gromacs/wildcard_echo.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

const MdpKey& known_key(std::string_view name, const Location& where) {
  if (const MdpKey* const key = find_mdp_key(name)) return *key;
  std::vector<std::string_view> names;
  for (const MdpKey& key : mdp_keys()) {
    if (!key.name.ends_with('*')) names.push_back(key.name);
  }
  throw InputError(where, fmt::format("{} is not an mdp key; {}", excerpt(name), spelling_advice(name, names)));
}

std::string_view default_of(std::string_view name) {
  const auto key = std::ranges::find(mdp_keys(), name, &MdpKey::name);
  if (key == mdp_keys().end()) throw std::logic_error(fmt::format("{} is not in the table of mdp keys", name));
  return key->default_value;
}

// The spelling in which named values compare.
std::string choice_spelling(std::string_view value) {
  std::string plain = plain_spelling(value);
  if (plain == "true") return "yes";
  if (plain == "false") return "no";
  return plain;
}

// Some keys take a value for each group or axis.
bool is_off(std::string_view value, std::string_view off) {
  const auto off_number = parse_real(off);
  return std::ranges::all_of(split_words(value), [&](std::string_view word) {
    return off_number ? parse_real(word) == off_number : choice_spelling(word) == off;
  });
}

}  // namespace

Mdp::Mdp(const std::filesystem::path& path, std::span<const std::string> overrides, Purpose purpose,
         InputFaults& faults)
    : file_(path.string()), purpose_(purpose), faults_(&faults) {
  for (LineReader reader(path); reader.advance();) {
    const std::string_view assignment = before(';', reader.line());
    if (!assignment.empty()) faults.attempt([&] { assign(assignment, reader.where(), false); });
  }
  override_and_check(overrides);
}

Mdp::Mdp(std::string file, std::span<const std::string> assignments, std::span<const std::string> overrides,
         Purpose purpose, InputFaults& faults)
    : file_(std::move(file)), purpose_(purpose), faults_(&faults) {
  for (const std::string& assignment : assignments) assign(assignment, {file_}, false);
  override_and_check(overrides);
}

void Mdp::override_and_check(std::span<const std::string> overrides) {
  for (const std::string& assignment : overrides)
    faults_->attempt([&] { assign(assignment, {"--set " + assignment}, true); });
  for (const MdpKey& key : mdp_keys()) {
    if (applies(key)) faults_->attempt([&] { check(key); });
  }
}

void Mdp::assign(std::string_view assignment, const Location& where, bool overrides) {
  const std::string_view written_name = before('=', assignment);
  if (written_name.empty() || assignment.find('=') == std::string_view::npos) {
    throw InputError(where, fmt::format("{} is not an mdp setting; write KEY = VALUE, or start a comment with ';'",
                                        excerpt(assignment)));
  }
  const MdpKey& key = known_key(written_name, where);
  const std::string name = key.name.ends_with('*') ? dashed_spelling(written_name) : std::string(key.name);
  if (overrides) given_.erase(name);
  const std::string_view value = after('=', assignment);
  if (value.empty()) return;
  const auto [entry, is_new] = given_.try_emplace(name, Setting{&key, std::string(value), where});
  if (!is_new) {
    throw InputError(
        where, fmt::format("{} was already given on line {}; remove one of them", name, entry->second.where.line));
  }
}

bool Mdp::applies(const MdpKey& key) const {
  if (!key.needs.empty() && (is_off(text(key.needs), "no") || is_inert(*this, key.needs))) return false;
  return key.action != MdpAction::kIgnore && (key.scope == MdpScope::kForces || purpose_ == Purpose::kRun) &&
         !is_inert(*this, key.name);
}

void Mdp::check(const MdpKey& key) const {
  if (key.action == MdpAction::kUse) {
    check_type(key);
  } else if (!is_off(text(key.name), key.default_value)) {
    fail(key.name, "is not supported by this version");
  }
}

void Mdp::check_type(const MdpKey& key) const {
  switch (key.type) {
    case MdpType::kInteger:
      static_cast<void>(integer(key.name));
      break;
    case MdpType::kReal:
      static_cast<void>(real(key.name));
      break;
    case MdpType::kReals:
      static_cast<void>(reals(key.name));
      break;
    case MdpType::kChoice:
      if (const auto choices = split_words(key.choices);
          std::ranges::none_of(choices, [&](auto choice) { return is(key.name, choice); })) {
        fail(key.name, fmt::format("is not supported by this version, which knows {}", fmt::join(choices, ", ")));
      }
      break;
    case MdpType::kText:
      break;
  }
}

std::string_view Mdp::text(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? default_of(name) : std::string_view(found->second.value);
}

std::int64_t Mdp::integer(std::string_view name) const {
  const auto value = parse_integer(text(name));
  if (!value || !parse_real(text(name))) fail(name, "is not valid; write one integer up to 10^15");
  return *value;
}

double Mdp::real(std::string_view name) const {
  if (const auto value = parse_real(text(name))) return *value;
  fail(name, "is not valid; write one finite number");
}

std::vector<double> Mdp::reals(std::string_view name) const {
  std::vector<double> values;
  for (const std::string_view word : split_words(text(name))) {
    const auto value = parse_real(word);
    if (!value) fail(name, "is not valid; write finite numbers with blanks between them");
    values.push_back(*value);
  }
  return values;
}

bool Mdp::is(std::string_view name, std::string_view choice) const {
  return choice_spelling(text(name)) == choice_spelling(choice);
}

double Mdp::out_of_range(std::string_view name, std::string_view advice) const {
  faults_->add({where(name), about(name, fmt::format("is out of range; {}", advice))});
  return parse_real(default_of(name)).value_or(0);
}

double Mdp::positive(std::string_view name) const {
  return real(name) > 0 ? real(name) : out_of_range(name, "make it positive");
}

double Mdp::not_negative(std::string_view name) const {
  return real(name) >= 0 ? real(name) : out_of_range(name, "make it 0 or more");
}

std::int64_t Mdp::count(std::string_view name) const {
  return integer(name) >= 0 ? integer(name) : static_cast<std::int64_t>(not_negative(name));
}

int Mdp::integer_between(std::string_view name, int min, int max) const {
  const std::int64_t value = integer(name);
  if (value >= min && value <= max) return static_cast<int>(value);
  return static_cast<int>(out_of_range(name, fmt::format("use {} to {}", min, max)));
}

std::optional<std::uint64_t> Mdp::seed(std::string_view name) const {
  if (integer(name) == -1) return std::nullopt;
  return static_cast<std::uint64_t>(integer(name));
}

std::optional<std::string_view> Mdp::given_in_family(std::string_view family) const {
  const std::vector<std::string_view> names = all_given_in_family(family);
  return names.empty() ? std::nullopt : std::optional(names.front());
}

std::vector<std::string_view> Mdp::all_given_in_family(std::string_view family) const {
  std::vector<std::string_view> names;
  for (const auto& [name, setting] : given_) {
    if (setting.key->name == family) names.emplace_back(name);
  }
  return names;
}

Location Mdp::where(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? Location{file_} : found->second.where;
}

std::string Mdp::about(std::string_view name, std::string_view complaint) const {
  return fmt::format("{} = {}{} {}", name, text(name), is_given(name) ? "" : " (the default)", complaint);
}

void Mdp::warn(std::string_view name, std::string_view complaint, Messages& messages) const {
  messages.warn(where(name), about(name, complaint));
}

void Mdp::object(Check check, std::string_view name, std::string_view complaint, Messages& messages) const {
  messages.object(check, where(name), about(name, complaint));
}

void Mdp::fail(std::string_view name, std::string_view complaint) const {
  throw InputError(where(name), about(name, complaint));
}

std::vector<std::string> Mdp::echo() const {
  std::vector<std::string> lines;
  for (const MdpKey& key : mdp_keys()) {
    if (key.action != MdpAction::kUse || !applies(key)) continue;
    if (key.name.ends_with('*')) {
      std::map<std::string, std::string> matches;
      for (const auto& [name, setting] : given_) {
        if (setting.key == &key) matches[name] = setting.value;
      }
      for (std::string& line : wildcard_echo(key.name, matches)) lines.push_back(std::move(line));
    } else if (!text(key.name).empty()) {
      lines.push_back(fmt::format("{} = {}", key.name, text(key.name)));
    }
  }
  return lines;
}

void Mdp::report_ignored(Messages& messages) const {
  std::vector<std::string_view> ignored;
  for (const auto& [name, setting] : given_) {
    if (!applies(*setting.key)) ignored.emplace_back(name);
  }
  if (!ignored.empty()) messages.notes.push_back(fmt::format("ignored mdp keys: {}", fmt::join(ignored, ", ")));
}

}  // namespace tessera
