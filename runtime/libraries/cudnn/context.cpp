// Handles, versions and the names of statuses.

#include "runtime/libraries/cudnn/context.hpp"

#include <array>
#include <memory>
#include <utility>

namespace wg::runtime::cudnn {
namespace {

/// Null for a number that is none of cuDNN's.
const char* status_name(int status) {
  switch (status) {
#define WG_NAME(name, value) \
  case value:                \
    return "CUDNN_STATUS_" #name;
    WARPGLASS_CUDNN_STATUSES(WG_NAME)
#undef WG_NAME
    default:
      return nullptr;
  }
}

const char* name_status(Status status) {
  const char* name = status_name(static_cast<int>(status));
  return name != nullptr ? name : cudaGetErrorName(static_cast<cudaError_t>(status));
}

constexpr library::Library kLibrary{"libcudnn.so.9", name_status, CUDNN_STATUS_BAD_PARAM, CUDNN_STATUS_EXECUTION_FAILED,
                                    "libcublasLt.so.13"};

std::string& last_refusal() {
  thread_local std::string words;
  return words;
}

template <class Object, class Handle>
cudnnStatus_t create(const char* name, Handle* handle) {
  return call(name, [&](Call& call) {
    out(call, handle) = static_cast<Handle>(call.state<State>().table(Handle{}).add(std::make_shared<Object>()));
  });
}

template <class Handle>
cudnnStatus_t destroy(const char* name, Handle handle) {
  return call(name, [&](Call& call) {
    if (handle != nullptr) call.state<State>().table(handle).remove(handle, call.site());
  });
}

}  // namespace

cudnnStatus_t call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<cudnnStatus_t>(library::call(kLibrary, name, body));
}

void refuse(std::string message, std::string advice, cudnnStatus_t status) {
  last_refusal() = "The call " + message + ".";
  throw Refusal{status, std::move(message), std::move(advice)};
}

void give(Call& call, const Sizes& sizes, int room, int* array) {
  for (int nth = 0; nth < room && std::cmp_less(nth, sizes.size()); ++nth) out(call, array + nth) = sizes[nth];
}

void give(Call& call, const Sizes& sizes, std::initializer_list<int*> variables) {
  if (sizes.size() != variables.size()) {
    refuse(fmt::format("gives {} sizes, but its descriptor has {}", variables.size(), sizes.size()),
           "Use the function with Nd in its name.");
  }
  auto size = sizes.begin();
  for (int* variable : variables) out(call, variable) = *size++;
}

void require_choice(int value, int highest, const char* name) {
  if (value < 0 || value > highest)
    refuse(fmt::format("is given {} for the {}, which is none of its constants", value, name));
}

extern "C" {

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) { return create<Context>(__func__, handle); }

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  return call(__func__, [&](Call& call) {
    if (handle == nullptr) return;
    call.state<State>().contexts.remove(handle, call.site());
    call.wait_for_device();
  });
}

#define WG_LIFE(Name, Type)                                                      \
  cudnnStatus_t cudnnCreate##Name##Descriptor(cudnn##Name##Descriptor_t* desc) { \
    return create<Type>(__func__, desc);                                         \
  }                                                                              \
  cudnnStatus_t cudnnDestroy##Name##Descriptor(cudnn##Name##Descriptor_t desc) { return destroy(__func__, desc); }
WG_CUDNN_DESCRIPTORS(WG_LIFE)
#undef WG_LIFE

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return call(__func__, [&](Call& call) { object_of(call, handle).stream = stream; });
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream) {
  return call(__func__, [&](Call& call) { out(call, stream) = object_of(call, handle).stream; });
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int* value) {
  return call(__func__, [&](Call& call) {
    require_choice(type, PATCH_LEVEL, "property");
    out(call, value) = std::array{CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL}[type];
  });
}

std::size_t cudnnGetVersion() { return CUDNN_VERSION; }

std::size_t cudnnGetCudartVersion() { return CUDART_VERSION; }

const char* cudnnGetErrorString(cudnnStatus_t status) {
  const char* name = status_name(status);
  return name != nullptr ? name : "CUDNN_UNKNOWN_STATUS";
}

void cudnnGetLastErrorString(char* message, std::size_t size) {
  if (message != nullptr && size > 0) message[std::exchange(last_refusal(), {}).copy(message, size - 1)] = '\0';
}

}  // extern "C"

}  // namespace wg::runtime::cudnn
