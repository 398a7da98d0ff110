#pragma once

#include "cli/option.hpp"
#include "comm/world.hpp"

namespace tessera {

// Both return the exit status.

int report_failure_of(const World& world, const std::function<void()>& work);

// All of the main function of a small program beside tessera.
int run_tool(const std::string& summary, const Options& options, int argc, const char* const* argv,
             const std::function<void(const World&)>& work);

}  // namespace tessera
