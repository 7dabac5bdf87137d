#pragma once

#include <cuda_runtime_api.h>

#include "runtime/core/process.hpp"

// How a function of the runtime API reaches the core.

namespace wg::runtime::cudart {

/// `call` keeps a failure as the thread's last error, and refuses to run after a sticky error; `query` runs anyway.
cudaError_t call(const char* name, const CallBody& body);
cudaError_t query(const char* name, const CallBody& body);
/// For what nvcc's generated code does before main.
void registration(const char* name, const CallBody& body);

/// Runs `body`, whose one call of this API becomes a part of the call in progress. That is another API's, which gives
/// it its name and gets its Failure.
void borrow_call(Runtime& runtime, const std::function<void()>& body);
/// Whether the calling thread has made a call of this API since this was last asked.
bool take_news_of_call();
bool has_been_called();
/// Another API may word the findings by this dialect, until the first call of this one empties it.
inline constexpr const char* kOtherDialect = "another API";

/// The calling thread's.
cudaError_t& last_error();

inline cudaError_t code_of(Status status) { return static_cast<cudaError_t>(status); }

/// For the errors that only this API has.
inline Status status_of(cudaError_t code) { return static_cast<Status>(code); }

/// Where a call puts its result.
template <class T>
T& out(T* pointer) {
  require(pointer != nullptr, "is given a null pointer for its result", "Pass the address of a variable, with `&`.");
  return *pointer;
}

/// A description that a call reads.
template <class T>
const T& in(const T* pointer) {
  require(pointer != nullptr, "is given a null pointer for a description that it needs");
  return *pointer;
}

/// The variable that the program passes first to `function`, or to the other API's call that has borrowed it.
inline std::string first_variable(Runtime& runtime, std::string_view function) {
  const std::string_view called = runtime.call_name();
  return runtime.first_argument(called.starts_with("cuda") ? function : called);
}

/// `known` has all the bits that the call takes.
void require_flags(unsigned flags, unsigned known);

}  // namespace wg::runtime::cudart
