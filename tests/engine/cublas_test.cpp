#if TESSERA_HAS_CUDA
#include "cuda/cublas.hpp"

#include <gtest/gtest.h>

namespace tessera {
namespace {

TEST(Cublas, IsFoundAndAnswersWithoutAGpu) {
  EXPECT_EQ(cublas().set_stream(nullptr, nullptr), CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_STRNE(cublas().describe(CUBLAS_STATUS_NOT_INITIALIZED), cublas().describe(CUBLAS_STATUS_SUCCESS));
}

}  // namespace
}  // namespace tessera
#endif
