#pragma once

#include <chemfiles.h>

#include <memory>

namespace tessera::chemfiles {

struct Free {
  void operator()(const void* object) const { chfl_free(object); }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

}  // namespace tessera::chemfiles
