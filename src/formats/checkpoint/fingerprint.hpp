// What identifies a run: its parsed inputs, without the number of steps and the output intervals.
// Comments, paths and spelling do not count.
#pragma once

#include "formats/checkpoint/checkpoint.hpp"
#include "formats/inputs.hpp"

namespace tessera {

// Of the inputs as read, with their seeds settled. Checkpoints of every format hold it, so its entries cannot change.
NamedTexts fingerprint_of(const Inputs& inputs);

// In the user's terms. An entry that only one side has is no difference: other entries say why it is absent, or it is
// new in this version.
std::vector<std::string> differences(const NamedTexts& before, const NamedTexts& now);

// If version 0.1 wrote the checkpoint, its fingerprint takes over the parts that have been corrected since. Returns a
// warning for each correction that changes it.
std::vector<std::string> adopt_corrections(Checkpoint& earlier, const NamedTexts& now,
                                           const std::vector<Correction>& corrections);

}  // namespace tessera
