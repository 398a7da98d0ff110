// Stands for a processor on which the mathematical library gives other values. They differ by enough to change any
// plan, in a function that the forces do not use.
#include <dlfcn.h>

extern "C" double erfc(double x) noexcept {
  static auto* const real = reinterpret_cast<double (*)(double)>(dlsym(RTLD_NEXT, "erfc"));
  return real(0.7 * x);
}
