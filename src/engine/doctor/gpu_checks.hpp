// These exist only in a build with CUDA, and work on the current GPU. A check throws if its result is wrong.
#pragma once

#include <string>

namespace tessera {

std::string describe_cufft();

void check_kernel();
void check_fft();

}  // namespace tessera
