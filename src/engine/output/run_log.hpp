#pragma once

#include <functional>
#include <string>

#include "engine/hardware.hpp"
#include "engine/minimisation/minimiser.hpp"

namespace tessera {

// PREFIX.log, and what the terminal shows of it.
class RunLog {
 public:
  // With a label, which is for one simulation of a set, the terminal shows only the warnings.
  RunLog(std::function<void(std::string)> append, std::string label)
      : append_(std::move(append)), label_(std::move(label)) {}

  void describe_inputs(const InputFiles& files, const Inputs& inputs, const Plan& plan);
  void describe_plan(const Plan& plan, const Hardware& hardware);
  void describe_profile(const Profile& profile, const Plan& plan, bool with_table);
  void describe_speed(double ns_per_day);
  void head_minimiser_columns();
  void record(const MinimiserStatus& status);
  void record(const std::string& line);
  // Also on standard output.
  void announce(const std::string& line);

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void describe_ranks(const Plan& plan, const Hardware& hardware);
  void warn(const std::string& warning);

  std::function<void(std::string)> append_;
  std::string label_;
  std::vector<std::string> warnings_;
};

// On standard error.
void print_warnings(const Inputs& inputs);

}  // namespace tessera
