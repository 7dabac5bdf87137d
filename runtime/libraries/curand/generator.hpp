#pragma once

#include <curand.h>

#include <functional>
#include <memory>

#include "runtime/core/libraries/library_call.hpp"
#include "runtime/libraries/curand/sequence.hpp"

// The numbers come from NVIDIA's own library, which is installed with curand.h. Its host generators need no GPU, and
// give the numbers that its device generators do.

namespace wg::runtime::curand {

using library::Call;
using library::Refusal;

struct Generator {
  curandRngType_t type = CURAND_RNG_PSEUDO_DEFAULT;
  bool for_host = false;  ///< Made by curandCreateGeneratorHost.
  std::shared_ptr<Sequence> sequence;
  cudaStream_t stream = nullptr;
  unsigned dimensions = 1;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool has_64_bits() const { return type >= CURAND_RNG_QUASI_SOBOL64; }
  bool is_xorwow() const { return type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW; }
  bool is_twister() const { return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937; }
};

curandStatus_t call(const char* name, const std::function<void(Call&)>& body);

Generator& generator_of(Call& call, curandGenerator_t handle);

/// For what NVIDIA's library returns.
void require_success(curandStatus_t status);

}  // namespace wg::runtime::curand
