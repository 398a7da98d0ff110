// cuBLAS is loaded when it is first needed. Linked, it would delay the start of every rank, and take 200 MB there.
#pragma once

#include <cublas_v2.h>

namespace tessera {

struct Cublas {
  decltype(&cublasCreate) create;
  decltype(&cublasDestroy) destroy;
  decltype(&cublasSetStream) set_stream;
  decltype(&cublasGetStatusString) describe;
  decltype(&cublasDspmv_64) multiply_packed;
  decltype(&cublasDspr2_64) update_packed;
};

// Throws if it is not installed.
const Cublas& cublas();

}  // namespace tessera
