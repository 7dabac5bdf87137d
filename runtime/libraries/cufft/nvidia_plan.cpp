#include "runtime/libraries/cufft/nvidia_plan.hpp"

#include <utility>

namespace wg::runtime::cufft {

NvidiaPlan::NvidiaPlan(Call& call, Problem problem)
    : problem_(std::move(problem)),
      create_(call.nvidia<decltype(cufftCreate)>("cufftCreate")),
      make_(call.nvidia<decltype(cufftXtMakePlanMany)>("cufftXtMakePlanMany")),
      execute_(call.nvidia<decltype(cufftXtExec)>("cufftXtExec")),
      destroy_(call.nvidia<decltype(cufftDestroy)>("cufftDestroy")) {}

NvidiaPlan::~NvidiaPlan() {
  if (handle_ != CUFFT_PLAN_NULL) destroy_(handle_);
}

cufftResult NvidiaPlan::make() {
  if (const cufftResult status = create_(&handle_)) return status;
  auto& [types, n, batch, input, output] = problem_;
  const auto embed = [](Layout& layout) { return layout.embed.empty() ? nullptr : layout.embed.data(); };
  std::size_t bytes = 0;
  return make_(handle_, static_cast<int>(n.size()), n.data(), embed(input), input.stride, input.distance,
               types.data_type(types.kind == Kind::FromReal), embed(output), output.stride, output.distance,
               types.data_type(types.kind == Kind::ToReal), batch, &bytes, types.data_type(false));
}

cufftResult NvidiaPlan::execute(void* input, void* output, int direction) {
  if (!made_) made_ = make();
  return *made_ != CUFFT_SUCCESS ? *made_ : execute_(handle_, input, output, direction);
}

}  // namespace wg::runtime::cufft
