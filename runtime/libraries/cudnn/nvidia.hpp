#pragma once

#include <functional>
#include <memory>
#include <tuple>

#include "runtime/libraries/cudnn/context.hpp"

// A call's arguments as NVIDIA's library needs them. Each descriptor gets a twin there, as it is at the time of the
// call.

namespace wg::runtime::cudnn {

cudnnHandle_t twin_of(Call& call, cudnnHandle_t handle);

#define WG_TWIN(Name, Type) std::shared_ptr<cudnn##Name##Struct> twin_of(Call& call, cudnn##Name##Descriptor_t desc);
WG_CUDNN_DESCRIPTORS(WG_TWIN)
#undef WG_TWIN

template <class Plain>
Plain twin_of(Call& /*call*/, Plain value) {
  return value;
}

/// A call of NVIDIA's function of that name, to be made now or later. It has the same type as ours.
template <class Function, class... Arguments>
std::function<int()> nvidia_call(Call& call, const char* name, Function* /*ours*/, const Arguments&... arguments) {
  return [function = call.nvidia<Function>(name), twins = std::tuple(twin_of(call, arguments)...)] {
    const auto raw = [](const auto& twin) {
      if constexpr (requires { twin.get(); }) {
        return twin.get();
      } else {
        return twin;
      }
    };
    return std::apply([&](const auto&... each) { return function(raw(each)...); }, twins);
  };
}

/// For what NVIDIA's library returns.
void require_success(int status);

}  // namespace wg::runtime::cudnn
