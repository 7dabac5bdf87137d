#pragma once

#include <optional>

#include "runtime/libraries/cufft/problem.hpp"

namespace wg::runtime::cufft {

/// The same plan in NVIDIA's library, made when it is first used. It has a work area of its own.
class NvidiaPlan {
 public:
  NvidiaPlan(Call& call, Problem problem);
  NvidiaPlan(const NvidiaPlan&) = delete;
  NvidiaPlan& operator=(const NvidiaPlan&) = delete;
  ~NvidiaPlan();

  cufftResult execute(void* input, void* output, int direction);

 private:
  cufftResult make();

  Problem problem_;
  std::optional<cufftResult> made_;
  cufftHandle handle_ = CUFFT_PLAN_NULL;
  decltype(cufftCreate)* create_;
  decltype(cufftXtMakePlanMany)* make_;
  decltype(cufftXtExec)* execute_;
  decltype(cufftDestroy)* destroy_;
};

}  // namespace wg::runtime::cufft
