#pragma once

#include "core/box.hpp"
#include "core/error.hpp"

namespace tessera::amber {

// From lengths in angstroms and angles, taken as given. All zero if the lengths are. Throws InputError.
Box box_of(Vec3d lengths, Vec3d degrees, const Location& where);

}  // namespace tessera::amber
