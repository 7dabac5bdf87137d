#pragma once

#include <functional>
#include <memory>

#include "engine/compile/include/cublas_api.h"
#include "runtime/core/handles.hpp"
#include "runtime/core/libraries/library_call.hpp"

namespace wg::runtime::cublas {

using library::Call;
using library::Refusal;

/// What a handle stands for.
struct Context {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
};

struct XtContext {
  bool has_devices = false;
  int tile_size = 1024;
};

struct LtObject;

struct State {
  Handles<Context> handles{"a cuBLAS handle", "cublasCreate"};
  Handles<XtContext> xt_handles{"a cuBLASXt handle", "cublasXtCreate"};
  // These three are named as in their functions, for a macro's sake.
  Handles<LtObject> MatmulDesc{"a description", "cublasLtMatmulDescCreate"};
  Handles<LtObject> MatrixLayout{"a layout", "cublasLtMatrixLayoutCreate"};
  Handles<LtObject> MatmulPreference{"a preference", "cublasLtMatmulPreferenceCreate"};
  cublasHandle_t nvidias = nullptr;  ///< One of NVIDIA's serves all of ours, since work runs one piece at a time.
};

const char* name_status(Status status);

cublasStatus_t call(const char* name, const std::function<void(Call&)>& body);

inline Context& context_of(Call& call, cublasHandle_t handle) { return *call.state<State>().handles.at(handle); }

/// Where a call puts a result in the host's memory.
template <class T>
T& out(Call& call, T* pointer) {
  return call.result(pointer, CUBLAS_STATUS_INVALID_VALUE);
}

/// `highest` is the last value of its enumeration, which starts at 0.
void require_choice(int value, int highest, const char* name);
void require_size(std::int64_t size, const char* name);

}  // namespace wg::runtime::cublas
