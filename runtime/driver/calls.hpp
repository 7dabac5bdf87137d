#pragma once

#include <cuda.h>

#include <bit>
#include <string_view>
#include <type_traits>

#include "runtime/cudart/calls.hpp"

// How a function of the driver API reaches the core. Most are the runtime API's under another name, and the two APIs
// share their streams, events, arrays, graphs and kernels.

namespace wg::runtime::driver {

using cudart::in;
using cudart::out;
using cudart::require_flags;

/// What must be there before a call can be made. One that only gives something back needs no current context.
enum class Needs : std::uint8_t { Nothing, Init, Context };

/// `symbol` is the exported name. A call that needs a context also refuses to run after a sticky error.
CUresult call(const char* symbol, const CallBody& body, Needs needs = Needs::Context);

/// Does a call of the runtime API as a part of the call in progress.
template <class... Parameters, class... Arguments>
void borrow(Runtime& runtime, cudaError_t (*function)(Parameters...), Arguments... arguments) {
  cudart::borrow_call(runtime, [&] { function(arguments...); });
}

/// A call that is that one and no more.
template <Needs kNeeds = Needs::Context, class... Parameters, class... Arguments>
CUresult same_as(const char* symbol, cudaError_t (*function)(Parameters...), Arguments... arguments) {
  return call(symbol, [&](Runtime& runtime) { borrow(runtime, function, arguments...); }, kNeeds);
}

/// For calls that tune a GPU's speed or a profiler, and change no result.
inline CUresult accept(const char* symbol) {
  return call(symbol, [](Runtime&) {});
}

CUresult result_of(Status status);
/// For the errors that only this API has.
inline Status status_of(CUresult result) { return static_cast<Status>(result); }

/// For an enum or a struct that the runtime API has under another name, and for pointers to those.
template <class To, class From>
To as_runtimes(From value) {
  static_assert(sizeof(std::remove_pointer_t<To>) == sizeof(std::remove_pointer_t<From>));
  if constexpr (std::is_pointer_v<To>) {
    return reinterpret_cast<To>(value);
  } else {
    return std::bit_cast<To>(value);
  }
}

inline void** as_pointer(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }

/// For a result that the caller need not ask for.
template <class T, class Value>
void give(T* result, Value value) {
  if (result != nullptr) *result = value;
}

/// Fills a buffer of `size` characters with as much as fits, and a null.
void give_text(char* buffer, std::size_t size, std::string_view text);

}  // namespace wg::runtime::driver
