#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/inputs.hpp"
#include "tessera/plugin.h"

namespace tessera {

inline std::string provider_name_of_plugin(const std::string& specification) { return "--plugin " + specification; }

inline std::string state_name_of_plugin(int number) { return "plugin_state_" + std::to_string(number); }

// For one rank on the CPU. It refers to the inputs.
TesseraSetup setup_for(const Inputs& inputs);

// A loaded library, and the force that it has created.
class Plugin {
 public:
  // From LIBRARY[:ARGUMENTS]. Throws InputError.
  Plugin(const std::string& specification, TesseraSetup setup, const TesseraRequests* requests);

  static bool makes_requests(const std::string& specification);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has(TesseraFlags flag) const { return (force_.flags & flag) != 0; }
  [[nodiscard]] int sums() const { return force_.sums; }
  [[nodiscard]] int state_size() const { return force_.state_size; }
  // Empty for all.
  [[nodiscard]] const std::vector<int>& chosen() const { return chosen_; }

  void compute(const TesseraStep& step) const;

 private:
  void check_force(int atoms) const;

  std::string name_;
  TesseraForce force_{};
  std::shared_ptr<void> self_;
  std::vector<int> chosen_;
};

}  // namespace tessera
