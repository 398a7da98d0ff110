// mdrun's options for hardware and tuning. Those that mean nothing here are listed in the log.
#pragma once

#include <map>
#include <string>

#include "cli/option.hpp"
#include "engine/jobs/request.hpp"

namespace tessera {

class MdrunHardware {
 public:
  // They refer to this object.
  Options options();

  // Before anything has looked for a GPU. Throws InputError.
  void choose_gpus();
  // Tessera's own options for the same things come first.
  void fit(int ranks, JobRequest& job);

 private:
  // One value of an option whose values are integers.
  [[nodiscard]] int number(const std::string& name, int by_default, std::size_t index = 0) const;
  void fit_threads(int ranks);
  void fit_layout(int ranks, JobRequest& job);

  std::map<std::string, std::vector<std::string>> unused_;  // the values of each option, until it is followed
};

}  // namespace tessera
