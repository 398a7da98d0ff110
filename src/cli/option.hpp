// An option as data, so that the parsers, the help and the pointers between commands all follow from one table.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace tessera {

// What an option throws for a value that it cannot take. The parser adds the option's name.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Arity {
  kOnce,
  kRequired,
  kRepeatable,
  kList,           // all words up to the next option
  kValueOptional,  // only in a command that stands in for another program
};

struct Option {
  std::string name;
  std::string value;  // what the help calls it; empty for a flag
  std::string help;   // empty: not listed
  // Called for each value, or with an empty one if there is none.
  std::function<void(const std::string&)> take;
  Arity arity = Arity::kOnce;
  std::vector<std::string> choices{};  // empty: any
  std::vector<std::string> needs{};
  std::vector<std::string> excludes{};

  [[nodiscard]] Option with(Arity other) const;
  [[nodiscard]] Option needing(const std::string& other) const;
  [[nodiscard]] Option excluding(const std::vector<std::string>& others) const;
};

using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// These throw BadValue.
std::int64_t count_from(const std::string& text, std::int64_t least, std::int64_t most);
double duration_from(const std::string& text, double least);

// All targets must outlive their options.
Option flag(const std::string& name, bool& target, const std::string& help);
Option repeatable(const std::string& name, const std::string& value, std::vector<std::string>& target,
                  const std::string& help);
// One that asks for what this version lacks, whatever follows it.
Option refused(const std::string& name, const std::string& feature);

template <class T>
Option text(const std::string& name, const std::string& value, T& target, const std::string& help) {
  return {name, value, help, [&target](const std::string& word) { target = word; }};
}

template <class T>
Option count(const std::string& name, T& target, std::int64_t least, std::int64_t most, const std::string& help) {
  return {name, "N", help, [&target, least, most](const std::string& word) { target = count_from(word, least, most); }};
}

template <class T>
Option duration(const std::string& name, const std::string& value, T& target, double least, const std::string& help) {
  return {name, value, help, [&target, least](const std::string& word) { target = duration_from(word, least); }};
}

template <class T>
Option choice(const std::string& name, T& target, const std::map<std::string, T>& values, const std::string& help) {
  Option option{name, "WORD", help, [&target, values](const std::string& word) { target = values.at(word); }};
  for (const auto& entry : values) option.choices.push_back(entry.first);
  return option;
}

}  // namespace tessera
