#pragma once

#include "formats/checkpoint/checkpoint.hpp"
#include "formats/checks.hpp"

namespace tessera {

// Adds the plugins' names, their arguments and a checksum of each library.
void add_plugins(const std::vector<std::string>& plugins, NamedTexts& fingerprint);

// Objects to each library that has changed. `earlier` takes the new checksums, so that only the objection stands.
std::vector<Objection> changed_plugins(const std::vector<std::string>& plugins, NamedTexts& earlier,
                                       const NamedTexts& now);

}  // namespace tessera
