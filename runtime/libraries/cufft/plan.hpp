#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runtime/libraries/cufft/nvidia_plan.hpp"
#include "runtime/libraries/cufft/problem.hpp"

namespace wg::runtime::cufft {

/// What a handle stands for.
struct Plan {
  std::optional<Problem> problem;  ///< None between cufftCreate and cufftMakePlan.
  cudaStream_t stream = nullptr;
  std::shared_ptr<NvidiaPlan> nvidias;

  /// Refuses the call if there is none.
  const Problem& made() const;
};

cufftResult call(const char* name, const std::function<void(Call&)>& body);

Plan& plan_of(Call& call, cufftHandle handle);

}  // namespace wg::runtime::cufft
