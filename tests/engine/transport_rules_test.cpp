// The checked transport's rules, the choice of a transport, and NCCL's settings.
#include <gtest/gtest.h>

#include "comm/checked/graph_ledger.hpp"
#include "comm/nccl_settings.hpp"
#include "comm/transport_choice.hpp"
#include "core/error.hpp"
#include "tests/engine/harness.hpp"
#include "tests/formats/scoped_variable.hpp"

namespace tessera {
namespace {

using Kind = Operation::Kind;

Operation with(int peer, std::size_t channel, std::size_t bytes = 8) {
  return {Kind::kSend, channel, 0, {{peer, bytes}}, {{peer, bytes}}};
}

const Operation kSum{Kind::kSum, 4, 10};
const Operation kCapture{Kind::kCapture, 1};

TEST(TransportRules, RanksInStepPass) {
  EXPECT_FALSE(find_mismatch({{kCapture, with(1, 1), kSum}, {kCapture, with(0, 1), kSum}, {kCapture, kSum}}));
}

TEST(TransportRules, EachWayOutOfStepIsNamed) {
  const std::vector<std::pair<std::vector<Operations>, std::string>> cases{
      {{{kCapture}, {{Kind::kLaunch, 1}}}, "rank 0 captures graph 1, while rank 1 launches graph 1"},
      {{{with(1, 1), with(1, 2)}, {with(0, 2), with(0, 1)}}, "while rank 1 sends on channel 2"},
      {{{with(1, 1)}, {with(0, 1, 16)}}, "16 bytes to rank 0"},
      {{{with(1, 1), kSum}, {kSum, with(0, 1)}}, "while rank 1 sums"},
      {{{{Kind::kConnection, 1}}, {}}, "connects channel 1, while rank 1 does nothing"}};
  for (const auto& [ranks, complaint] : cases)
    EXPECT_NE(find_mismatch(ranks).value_or("").find(complaint), std::string::npos) << complaint;
}

TEST(TransportRules, AGraphMustGoBeforeItsBuffers) {
  const std::array<std::byte, 8> buffer{};
  for (const bool drops_first : {true, false}) {
    GraphLedger ledger;
    const int graph = 0;
    ledger.begin(GraphEvent::kCapture, &graph);
    ledger.add(kSum, {buffer});
    ledger.end();
    if (drops_first) ledger.drop(&graph);
    GraphWatch::report(buffer.data(), buffer.size());
    if (drops_first) {
      EXPECT_NO_THROW(ledger.add(kSum, {}));
    } else {
      EXPECT_THROW(ledger.add(kSum, {}), std::logic_error);
    }
  }
}

TEST(TransportChoice, AutoFallsBackWithItsReasonsAndANamedOneFails) {
  const auto start = [](TransportChoice choice) -> std::unique_ptr<Transport> {
    if (choice != TransportChoice::kMpi) throw SharedError("a message arrived changed");
    return nullptr;
  };
  const ChosenTransport chosen =
      choose_transport(TransportChoice::kAuto, {TransportChoice::kPeer, TransportChoice::kNccl}, start);
  EXPECT_EQ(chosen.choice, TransportChoice::kMpi);
  EXPECT_EQ(chosen.fallback_reason,
            "peer would be faster, but a message arrived changed. nccl would be faster, but a message arrived changed");
  EXPECT_THROW(choose_transport(TransportChoice::kNccl, {}, start), SharedError);
}

TEST(NcclSettings, GraphsRegisterNoBuffersAndRanksConnectAtTheStart) {
  const ScopedVariable registration("NCCL_GRAPH_REGISTER", "1");
  const ScopedVariable connection("NCCL_RUNTIME_CONNECT", "1");
  prepare_nccl_environment(test_world(), false);
  EXPECT_STREQ(std::getenv("NCCL_GRAPH_REGISTER"), "0");
  EXPECT_STREQ(std::getenv("NCCL_RUNTIME_CONNECT"), "1") << "the user's choice";

  unsetenv("NCCL_RUNTIME_CONNECT");
  prepare_nccl_environment(test_world(), false);
  EXPECT_STREQ(std::getenv("NCCL_RUNTIME_CONNECT"), "0");
}

}  // namespace
}  // namespace tessera
