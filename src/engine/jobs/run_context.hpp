#pragma once

#include "engine/jobs/supervisor.hpp"
#include "engine/output/run_outputs.hpp"

namespace tessera {

class Partners;

// What dynamics and minimisation work with.
struct RunContext {
  const World& world;
  Watchdog& watchdog;
  const Inputs& inputs;
  const Plan& plan;
  const Hardware& hardware;
  Supervisor& supervisor;
  RunOutputs* outputs;  // null except on the root
  Partners* partners;   // null without replica exchange
};

}  // namespace tessera
