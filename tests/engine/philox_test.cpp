#include "core/philox.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace tessera {
namespace {

std::vector<std::uint32_t> words_of(const PhiloxBlock& block) { return {std::begin(block.v), std::end(block.v)}; }

TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_EQ(words_of(philox({}, {})), words_of({{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}));
  EXPECT_EQ(words_of(philox({{~0U, ~0U, ~0U, ~0U}}, {{~0U, ~0U}})),
            words_of({{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}));
  EXPECT_EQ(words_of(philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, {{0xa4093822, 0x299f31d0}})),
            words_of({{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}));
}

}  // namespace
}  // namespace tessera
