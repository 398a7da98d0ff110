// Which device and transport a job runs on.
#pragma once

#include <memory>
#include <string>

#include "comm/placement.hpp"
#include "comm/transport_choice.hpp"
#include "comm/watchdog.hpp"
#include "engine/simulation.hpp"

namespace tessera {

enum class DeviceChoice { kAuto, kGpu, kCpu };

struct HardwareRequest {
  DeviceChoice device = DeviceChoice::kAuto;
  TransportChoice transport = TransportChoice::kAuto;
  std::optional<int> ranks_per_node{};  // to take a node for several
  bool checks_ranks = false;            // through a checked transport
};

// All ranks construct it together, and agree on the result.
class Hardware {
 public:
  // The watchdog looks out for failed transfers.
  Hardware(const World& world, const HardwareRequest& request, Watchdog* watchdog = nullptr);
  Hardware(const Hardware&) = delete;
  Hardware& operator=(const Hardware&) = delete;
  ~Hardware();

  [[nodiscard]] std::unique_ptr<Simulation> make_simulation(const Inputs& inputs, const Plan& plan) const;

  // It is a TransportStarter.
  [[nodiscard]] std::unique_ptr<Transport> start_transport(TransportChoice choice) const;

  [[nodiscard]] Transport& transport() const { return *chosen_.transport; }
  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }
  [[nodiscard]] bool shares_gpus() const { return on_gpu_ && count_gpus(placements_) < world_.size(); }
  [[nodiscard]] const char* device_name() const { return on_gpu_ ? "gpu" : "cpu"; }
  [[nodiscard]] TransportChoice transport_choice() const { return chosen_.choice; }
  [[nodiscard]] const char* transport_name() const { return name_of(chosen_.choice); }
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
  // Why `auto` took a slower transport than it would have liked, if it did.
  [[nodiscard]] const std::string& fallback_reason() const { return chosen_.fallback_reason; }

 private:
  void choose_device(DeviceChoice choice);
  void refuse_if_impossible(TransportChoice choice) const;
  [[nodiscard]] std::unique_ptr<Network> make_network(TransportChoice choice, double seconds) const;
  [[nodiscard]] std::unique_ptr<Transport> make_untested_transport(TransportChoice choice, double seconds) const;

  const World& world_;
  Nodes nodes_;
  Watchdog* watchdog_;
  bool on_gpu_ = false;
  std::vector<Placement> placements_;
  std::string description_;
  ChosenTransport chosen_;
};

}  // namespace tessera
