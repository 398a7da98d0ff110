#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gromacs/mdp_keys.hpp"
#include "formats/input_faults.hpp"
#include "formats/inputs.hpp"
#include "formats/messages.hpp"

namespace tessera {

// The values of an .mdp file and its overrides, checked against the table of keys.
class Mdp {
 public:
  // Bad settings go to `faults`, which must outlive it. Throws InputError if the file cannot be read.
  Mdp(const std::filesystem::path& path, std::span<const std::string> overrides, Purpose purpose, InputFaults& faults);
  // From assignments that a binary `file` stands for.
  Mdp(std::string file, std::span<const std::string> assignments, std::span<const std::string> overrides,
      Purpose purpose, InputFaults& faults);

  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] InputFaults& faults() const { return *faults_; }

  // These take a key's name as the table spells it, and give its value or else its default.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] double real(std::string_view name) const;
  [[nodiscard]] std::vector<double> reals(std::string_view name) const;
  [[nodiscard]] bool is(std::string_view name, std::string_view choice) const;
  // For a value out of range, these add a fault and give the default.
  [[nodiscard]] double positive(std::string_view name) const;
  [[nodiscard]] double not_negative(std::string_view name) const;
  [[nodiscard]] std::int64_t count(std::string_view name) const;
  [[nodiscard]] int integer_between(std::string_view name, int min, int max) const;
  // Empty for -1.
  [[nodiscard]] std::optional<std::uint64_t> seed(std::string_view name) const;

  [[nodiscard]] bool is_given(std::string_view name) const { return given_.contains(name); }
  // One of the given keys of a family such as pull-*.
  [[nodiscard]] std::optional<std::string_view> given_in_family(std::string_view family) const;
  [[nodiscard]] std::vector<std::string_view> all_given_in_family(std::string_view family) const;
  // The whole file, for a key that is not given.
  [[nodiscard]] Location where(std::string_view name) const;
  // These three say "KEY = VALUE COMPLAINT".
  void warn(std::string_view name, std::string_view complaint, Messages& messages) const;
  void object(Check check, std::string_view name, std::string_view complaint, Messages& messages) const;
  [[noreturn]] void fail(std::string_view name, std::string_view complaint) const;

  [[nodiscard]] std::vector<std::string> echo() const;
  void report_ignored(Messages& messages) const;

 private:
  struct Setting {
    const MdpKey* key;
    std::string value;
    Location where;
  };

  void assign(std::string_view assignment, const Location& where, bool overrides);
  void override_and_check(std::span<const std::string> overrides);
  void check(const MdpKey& key) const;
  void check_type(const MdpKey& key) const;
  [[nodiscard]] std::string about(std::string_view name, std::string_view complaint) const;
  [[nodiscard]] double out_of_range(std::string_view name, std::string_view advice) const;
  [[nodiscard]] bool applies(const MdpKey& key) const;

  std::string file_;
  Purpose purpose_;
  InputFaults* faults_;
  std::map<std::string, Setting, std::less<>> given_;
};

}  // namespace tessera
