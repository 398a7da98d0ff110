#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/amber/mdin_keys.hpp"
#include "formats/amber/mdin_tail.hpp"
#include "formats/amber/namelist.hpp"
#include "formats/input_faults.hpp"
#include "formats/inputs.hpp"
#include "formats/messages.hpp"

namespace tessera::amber {

// The values of an mdin file and its overrides, checked against the table of keys. Its faults wait for throw_faults(),
// and until then its values are for use within attempt() only.
class Mdin {
 public:
  // Throws InputError if the file is not one of namelists.
  Mdin(const std::filesystem::path& path, std::span<const std::string> overrides, Purpose purpose);

  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] const MdinTail& tail() const { return tail_; }

  // These give a key's value, or else its default.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] double real(std::string_view name) const;
  // If it is out of range, these keep the fault and give a value within it.
  [[nodiscard]] double positive(std::string_view name) const;
  [[nodiscard]] double not_negative(std::string_view name) const;
  [[nodiscard]] int between(std::string_view name, int min, int max) const;

  // Whether the key has an effect, for this purpose.
  [[nodiscard]] bool applies(const MdinKey& key) const;
  [[nodiscard]] bool is_given(std::string_view name) const { return given_.contains(name); }
  // The line of &cntrl, for a key that is not given.
  [[nodiscard]] Location where(std::string_view name) const;
  // Throws "KEY = VALUE COMPLAINT".
  [[noreturn]] void fail(std::string_view name, std::string_view complaint) const;

  // Runs `work` up to its first InputError, which is kept, or its first use of a faulty key.
  template <class Work>
  void attempt(Work work) const {
    faults_.attempt(work);
  }
  void throw_faults() const { faults_.throw_if_any(); }

  [[nodiscard]] std::vector<std::string> echo() const;
  [[nodiscard]] std::vector<std::string> ignored() const;

 private:
  void take_namelist(const Namelist& list, std::map<std::string, Location>& seen);
  void assign(Assignment assignment, std::string_view list);
  void check(const MdinKey& key) const;
  [[nodiscard]] InputError fault(std::string_view name, std::string_view complaint) const;
  void reject(std::string_view name, std::string_view complaint) const { keep(name, fault(name, complaint)); }
  void keep(std::string_view name, const InputError& fault) const;

  Purpose purpose_;
  Location cntrl_;
  std::map<std::string, Assignment, std::less<>> given_;
  std::vector<std::string> ignored_namelists_;
  MdinTail tail_;
  mutable InputFaults faults_;
  // Each use of such a key throws its fault again, since what follows from its value would only mislead.
  mutable std::map<std::string, InputError, std::less<>> faulty_keys_;
};

}  // namespace tessera::amber
