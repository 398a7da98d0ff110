#include "formats/gromacs/pull/numbered_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::string_view kOfGroups = "name weights pbcatom";
constexpr std::string_view kOfCoordinates =
    "type potential-provider expression dx geometry groups dim origin vec start init rate k kb";

void check_key(const Mdp& mdp, std::string_view key, int groups, int coordinates, Messages& messages) {
  if (key == "pull-constr-tol") return;
  const std::string_view stem = before('-', after('-', key));
  const bool is_of_group = stem.starts_with("group");
  const std::string_view digits = is_of_group || stem.starts_with("coord") ? stem.substr(5) : "";
  const std::int64_t number = parse_integer(digits).value_or(0);
  const std::string_view name = after('-', after('-', key));
  if (number < 1 || digits != std::to_string(number)) {
    std::vector<std::string_view> names;
    for (const MdpKey& known : mdp_keys()) names.push_back(known.name);
    throw InputError(mdp.where(key),
                     fmt::format("{} is not an mdp key; {}", excerpt(key), spelling_advice(key, names)));
  }
  if (const std::string_view names = is_of_group ? kOfGroups : kOfCoordinates; !lists_word(names, name)) {
    throw InputError(mdp.where(key), fmt::format("{} is not an mdp key; after pull-{}- comes one of {}", excerpt(key),
                                                 stem, fmt::join(split_words(names), ", ")));
  }
  if (number <= (is_of_group ? groups : coordinates)) return;
  mdp.object(Check::kIgnoredInput, key,
             fmt::format("has no effect; raise pull-{}, or remove it", is_of_group ? "ngroups" : "ncoords"), messages);
}

}  // namespace

NumberedKeys::NumberedKeys(const Mdp& mdp, std::string_view kind, int number)
    : mdp_(mdp), stem_(fmt::format("pull-{}{}-", kind, number)) {}

std::string_view NumberedKeys::text(std::string_view name, std::string_view otherwise) const {
  return has(name) ? mdp_.text(key(name)) : otherwise;
}

double NumberedKeys::real(std::string_view name, double otherwise) const {
  return has(name) ? mdp_.real(key(name)) : otherwise;
}

Vec3d NumberedKeys::vector(std::string_view name) const {
  if (!has(name)) return {};
  const std::vector<double> values = mdp_.reals(key(name));
  if (values.size() != 3) fail(name, "is not valid; write three numbers");
  return {values[0], values[1], values[2]};
}

int NumberedKeys::choice(std::string_view name, std::string_view choices) const {
  if (!has(name)) return 0;
  const std::vector<std::string_view> words = split_words(choices);
  const auto found = std::ranges::find_if(words, [&](std::string_view word) { return mdp_.is(key(name), word); });
  if (found == words.end())
    fail(name, fmt::format("is not supported by this version, which knows {}", fmt::join(words, ", ")));
  return static_cast<int>(found - words.begin());
}

void NumberedKeys::fail(std::string_view name, std::string_view complaint) const {
  if (has(name)) mdp_.fail(key(name), complaint);
  throw InputError(mdp_.where("pull"), fmt::format("{}, which is not set, {}", key(name), complaint));
}

void check_numbered_keys(const Mdp& mdp, int groups, int coordinates, Messages& messages) {
  for (const std::string_view key : mdp.all_given_in_family("pull-*"))
    mdp.faults().attempt([&] { check_key(mdp, key, groups, coordinates, messages); });
}

}  // namespace tessera
