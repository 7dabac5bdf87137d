#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/core/failure.hpp"
#include "runtime/core/libraries/operand.hpp"

// All that runtime/libraries knows of the core. It is a shared library of its own, so this namespace is exported.

namespace wg::runtime {
class Runtime;
}

namespace wg::runtime::library {

/// One of NVIDIA's libraries. Its statuses are plain numbers here, and 0 is success.
struct Library {
  const char* file = "";  ///< NVIDIA's own, such as "libcublas.so.13".
  /// As the library spells it. For a status that is not its own, as the runtime API does.
  const char* (*name_status)(Status status) = nullptr;
  int bad_handle = 0;      ///< What it returns for a handle that Handles does not know.
  int device_failure = 0;  ///< And for any other Failure, or once a kernel has failed.
  /// A file that NVIDIA's own needs, and for which we have a stand-in that the system could give it.
  const char* needs = nullptr;
};

/// Ends a call with one of the library's statuses, and is reported at the call's line as a Failure is.
struct Refusal {
  int status = 0;
  std::string message;  ///< Follows the call's name: "is given a negative size".
  std::string advice;
  FindingKind kind = FindingKind::FailedCall;
  std::optional<CallSite> earlier;
};

/// Work for a stream.
struct Task {
  /// Which of a device's parts would do it.
  enum class Unit : std::uint8_t { Single, Double, Tensor };

  const void* stream = nullptr;
  std::vector<Operand> operands;
  std::function<void(const Arrays&)> compute;  ///< What it writes is copied back. It runs in the stream's turn.
  /// Does the same with NVIDIA's library on the real pointers, in the default stream, and returns its status.
  /// Call::nvidia gives its functions. Without it, `compute` serves a GPU too.
  std::function<int()> by_nvidia;
  std::string detail;  ///< For the Host view, such as "512 × 512 × 64".
  double multiply_adds = 0;
  Unit unit = Unit::Single;
  bool blocks = false;  ///< The host waits for it, as for a result in its own memory.
};

/// Between the host and the device. Sizes are in bytes.
struct RowCopy {
  const void* to = nullptr;
  std::uint64_t to_pitch = 0;
  const void* from = nullptr;
  std::uint64_t from_pitch = 0;
  std::uint64_t width = 0;
  std::uint64_t rows = 1;
  bool to_device = true;
};

/// The call in progress.
class Call {
 public:
  Call(Runtime& runtime, const Library& library) : runtime_(runtime), library_(library) {}

  /// All that the library keeps between calls, such as its Handles. It has one State, made on first use.
  template <class State>
  State& state() {
    std::shared_ptr<void>& kept = kept_state();
    if (!kept) kept = std::make_shared<State>();
    return *static_cast<State*>(kept.get());
  }
  CallSite site();
  /// Refuses the call if the host cannot use the pointer, being null or to device memory.
  void require_host_pointer(const void* pointer, const std::string& name, int status);
  /// Bytes from the pointer to the end of its allocation. 0 if it is in none.
  std::uint64_t room_at(const void* pointer);
  /// Host code has been given a result there.
  void wrote_on_host(const void* pointer, std::uint64_t size);
  /// Where the call puts a result in the host's memory. A wrong pointer fails with `status`.
  template <class T>
  T& result(T* pointer, int status) {
    const void* place = static_cast<const void*>(pointer);
    require_host_pointer(place, "its result", status);
    wrote_on_host(place, sizeof(T));  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
    return *pointer;
  }
  /// In the stream, or without one it waits until the bytes have arrived. A wrong one fails with `status`.
  void copy(const RowCopy& rows, std::optional<const void*> stream, int status);
  void wait_for_device();
  /// For what the library takes but is seldom meant. The message follows the call's name.
  void hint(const std::string& message, const std::string& advice);

  /// Whether kernels run on a GPU and NVIDIA's library is installed.
  bool has_nvidia();
  /// NVIDIA's function of that name, where has_nvidia(). It may be kept, and used in Task::by_nvidia.
  template <class Function>
  Function* nvidia(const char* name) {
    return has_nvidia() ? installed<Function>(name) : nullptr;
  }
  /// The same on either back end, for a function that needs no GPU. The program ends if it is not installed.
  template <class Function>
  Function* installed(const char* name) {
    return reinterpret_cast<Function*>(nvidia_symbol(name));
  }

  /// In its turn the operands are checked. A host pointer, or one that does not fit its allocation, is a finding that
  /// skips the work and sets the sticky error, as in a kernel.
  void submit(Task task);

 private:
  std::shared_ptr<void>& kept_state();
  void* nvidia_symbol(const char* name);

  Runtime& runtime_;
  const Library& library_;
};

/// Runs a function of the library, and returns its status. `name` is as programs write it, and must be a literal.
int call(const Library& library, const char* name, const std::function<void(Call&)>& body);

}  // namespace wg::runtime::library
