#include "comm/transport_choice.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"

namespace tessera {
namespace {

ChosenTransport insist_on(TransportChoice choice, const TransportStarter& start) {
  try {
    return {choice, start(choice), ""};
  } catch (const SharedError& error) {
    const char* remedy = choice == TransportChoice::kMpi   ? "check the network"
                         : choice == TransportChoice::kGin ? "use --transport peer"
                                                           : "use --transport mpi";
    throw SharedError(fmt::format("--transport {}: {}; {}", name_of(choice), error.what(), remedy), error.status());
  }
}

}  // namespace

const char* name_of(TransportChoice choice) {
  constexpr std::array kNames{"auto", "nccl", "mpi", "peer", "cuda-mpi", "gin"};
  return kNames.at(static_cast<int>(choice));
}

ChosenTransport choose_transport(TransportChoice wanted, const std::vector<TransportChoice>& preferred,
                                 const TransportStarter& start) {
  if (wanted != TransportChoice::kAuto) return insist_on(wanted, start);
  std::string reason;
  for (const TransportChoice choice : preferred) {
    try {
      return {choice, start(choice), reason};
    } catch (const SharedError& error) {
      reason += fmt::format("{}{} would be faster, but {}", reason.empty() ? "" : ". ", name_of(choice), error.what());
    }
  }
  ChosenTransport chosen = insist_on(TransportChoice::kMpi, start);
  chosen.fallback_reason = reason;
  return chosen;
}

}  // namespace tessera
