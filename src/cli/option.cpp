#include "cli/option.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace tessera {

Option Option::with(Arity other) const {
  Option option = *this;
  option.arity = other;
  return option;
}

Option Option::needing(const std::string& other) const {
  Option option = *this;
  option.needs.push_back(other);
  return option;
}

Option Option::excluding(const std::vector<std::string>& others) const {
  Option option = *this;
  option.excludes = others;
  return option;
}

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::int64_t count_from(const std::string& text, std::int64_t least, std::int64_t most) {
  const std::optional<std::int64_t> value = parse_integer(text);
  if (value && *value >= least && *value <= most) return *value;
  throw BadValue(fmt::format("give an integer from {} to {}, not {}", least, most, text));
}

double duration_from(const std::string& text, double least) {
  constexpr double kLongest = 1e9;
  const std::optional<double> value = parse_real(text);
  if (value && *value >= least && *value <= kLongest) return *value;
  throw BadValue(fmt::format("give a number from {:g} to {:g}, not {}", least, kLongest, text));
}

Option flag(const std::string& name, bool& target, const std::string& help) {
  return {name, "", help, [&target](const std::string& /*none*/) { target = true; }};
}

Option repeatable(const std::string& name, const std::string& value, std::vector<std::string>& target,
                  const std::string& help) {
  return {name, value, help, [&target](const std::string& word) { target.push_back(word); }, Arity::kRepeatable};
}

Option refused(const std::string& name, const std::string& feature) {
  const auto refuse = [feature](const std::string& /*any*/) { throw BadValue("this version lacks " + feature); };
  return {name, "", "", refuse};
}

}  // namespace tessera
