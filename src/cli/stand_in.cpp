#include "cli/stand_in.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text.hpp"

namespace tessera {
namespace {

const Option* find_option(const Subcommand& command, const std::string& name) {
  const auto option = std::ranges::find(command.options, name, &Option::name);
  return option == command.options.end() ? nullptr : &*option;
}

bool is_value(const std::string& word) { return !word.starts_with('-') || parse_real(word); }

std::string help_of(const Subcommand& command) {
  std::string help = fmt::format("{}\nUsage: tessera {} [OPTIONS]\n\nOptions:\n", command.summary, command.name);
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    std::string value = option.choices.empty() ? option.value : fmt::format("{{{}}}", fmt::join(option.choices, ","));
    if (option.arity == Arity::kValueOptional) value = fmt::format("[{}]", value);
    const std::string usage = fmt::format("{} {}", option.name, value);
    constexpr std::size_t kWidth = 28;
    help += fmt::format("  {:{}}{}\n", usage.size() < kWidth ? usage : usage + "\n  " + std::string(kWidth, ' '),
                        kWidth, option.help);
  }
  return help;
}

std::string advice_for(const std::string& unknown, const Subcommand& command) {
  if (!unknown.starts_with('-')) return "no option takes this word";
  std::vector<std::string_view> names;
  for (const Option& option : command.options) names.push_back(option.name);
  return "there is no such option; " + spelling_advice(unknown, names);
}

// Removes them from the words.
std::vector<std::string> values_of(const Option& option, std::span<const std::string>& words) {
  if (option.value.empty()) return {""};
  std::vector<std::string> values;
  while (!words.empty() && is_value(words.front()) && (values.empty() || option.arity == Arity::kList)) {
    values.push_back(words.front());
    words = words.subspan(1);
  }
  if (values.empty() && option.arity == Arity::kValueOptional) return {""};
  if (values.empty() || values.front().empty()) throw BadValue(fmt::format("its {} is missing", option.value));
  return values;
}

void take(const Option& option, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    if (!option.choices.empty() && !value.empty() && std::ranges::count(option.choices, value) == 0)
      throw BadValue(fmt::format("give one of {}, not {}", fmt::join(option.choices, ", "), value));
    option.take(value);
  }
}

// Removes the first option and its values from the words.
void take_first(const Subcommand& command, std::span<const std::string>& words) {
  const std::string& word = words.front();
  words = words.subspan(1);
  const std::size_t joint = word.starts_with("--") ? word.find('=') : std::string::npos;
  const std::string name = word.substr(0, joint);
  try {
    const Option* option = find_option(command, name);
    if (option == nullptr) throw BadValue(advice_for(name, command));
    if (joint != std::string::npos && (option->value.empty() || joint + 1 == word.size()))
      throw BadValue(option->value.empty() ? "this takes no value" : "its value is missing");
    take(*option, joint == std::string::npos ? values_of(*option, words) : std::vector{word.substr(joint + 1)});
  } catch (const BadValue& error) {
    throw InputError({fmt::format("tessera {}: {}", command.name, name)}, error.what());
  }
}

}  // namespace

void take_options(const Subcommand& stand_in, std::span<const std::string> words) {
  while (!words.empty()) take_first(stand_in, words);
}

std::optional<Text> parse_stand_in(const Subcommand& stand_in, std::span<const std::string> words) {
  const auto asks_for_help = [](const std::string& word) {
    return word == "-h" || word == "-help" || word == "--help";
  };
  if (std::ranges::any_of(words, asks_for_help)) return Text{help_of(stand_in)};
  take_options(stand_in, words);
  stand_in.finish();
  return std::nullopt;
}

void refuse_foreign_options(const Subcommand& own, std::span<const Subcommand> all,
                            std::span<const std::string> words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const Option* option = find_option(own, words[i])) {
      if (!option->value.empty()) ++i;
      continue;
    }
    std::vector<std::string> pointers;
    for (const Subcommand& other : all) {
      if (other.stands_in_for.empty() || words[i].starts_with("--") || find_option(other, words[i]) == nullptr)
        continue;
      pointers.push_back(fmt::format("{}; use tessera {}, which takes its place", other.stands_in_for, other.name));
    }
    if (pointers.empty()) continue;
    throw InputError({fmt::format("tessera {}: {}", own.name, words[i])},
                     fmt::format("this is an option of {}", fmt::join(pointers, ". It is also one of ")));
  }
}

}  // namespace tessera
