#include "cuda/cublas.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace tessera {
namespace {

void* require(void* address) {
  if (address != nullptr) return address;
  throw std::runtime_error(std::string("BFGS on a GPU needs cuBLAS: ") + dlerror() + "; add it to LD_LIBRARY_PATH");
}

Cublas load_cublas() {
  void* const library = require(dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_NOW));
  const auto find = [&]<class Function>(const char* name, Function& function) {
    function = reinterpret_cast<Function>(require(dlsym(library, name)));
  };
  Cublas functions{};
  find("cublasCreate_v2", functions.create);
  find("cublasDestroy_v2", functions.destroy);
  find("cublasSetStream_v2", functions.set_stream);
  find("cublasGetStatusString", functions.describe);
  find("cublasDspmv_v2_64", functions.multiply_packed);
  find("cublasDspr2_v2_64", functions.update_packed);
  return functions;
}

}  // namespace

const Cublas& cublas() {
  static const Cublas loaded = load_cublas();
  return loaded;
}

}  // namespace tessera
