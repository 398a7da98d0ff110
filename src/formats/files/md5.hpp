#pragma once

#include <string>

namespace tessera {

// The 16 bytes of RFC 1321, with which a .cpt vouches for the outputs.
std::string md5(std::string bytes);

}  // namespace tessera
