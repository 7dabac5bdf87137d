#include "runtime/cudart/calls.hpp"

#include <atomic>

namespace wg::runtime::cudart {
namespace {

constexpr bool same(Status status, cudaError_t code) { return static_cast<int>(status) == code; }
static_assert(same(Status::Success, cudaSuccess));
static_assert(same(Status::InvalidValue, cudaErrorInvalidValue));
static_assert(same(Status::OutOfMemory, cudaErrorMemoryAllocation));
static_assert(same(Status::InvalidPitch, cudaErrorInvalidPitchValue));
static_assert(same(Status::InvalidSymbol, cudaErrorInvalidSymbol));
static_assert(same(Status::InvalidDevice, cudaErrorInvalidDevice));
static_assert(same(Status::PeerAccessUnsupported, cudaErrorPeerAccessUnsupported));
static_assert(same(Status::InvalidHandle, cudaErrorInvalidResourceHandle));
static_assert(same(Status::IllegalState, cudaErrorIllegalState));
static_assert(same(Status::NotReady, cudaErrorNotReady));
static_assert(same(Status::IllegalAddress, cudaErrorIllegalAddress));
static_assert(same(Status::LaunchOutOfResources, cudaErrorLaunchOutOfResources));
static_assert(same(Status::PeerAccessAlreadyEnabled, cudaErrorPeerAccessAlreadyEnabled));
static_assert(same(Status::PeerAccessNotEnabled, cudaErrorPeerAccessNotEnabled));
static_assert(same(Status::Assert, cudaErrorAssert));
static_assert(same(Status::HostMemoryAlreadyRegistered, cudaErrorHostMemoryAlreadyRegistered));
static_assert(same(Status::HostMemoryNotRegistered, cudaErrorHostMemoryNotRegistered));
static_assert(same(Status::MisalignedAddress, cudaErrorMisalignedAddress));
static_assert(same(Status::LaunchFailure, cudaErrorLaunchFailure));
static_assert(same(Status::CooperativeLaunchTooLarge, cudaErrorCooperativeLaunchTooLarge));
static_assert(same(Status::StreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported));
static_assert(same(Status::StreamCaptureImplicit, cudaErrorStreamCaptureImplicit));

const char* name_status(Status status) { return cudaGetErrorName(code_of(status)); }

thread_local Runtime* borrower = nullptr;
thread_local bool has_called = false;
std::atomic<bool> has_any_called = false;

}  // namespace

void borrow_call(Runtime& runtime, const std::function<void()>& body) {
  borrower = &runtime;
  body();
  borrower = nullptr;
}

bool take_news_of_call() { return std::exchange(has_called, false); }

bool has_been_called() { return has_any_called; }

cudaError_t query(const char* name, const CallBody& body) {
  if (Runtime* runtime = std::exchange(borrower, nullptr)) {
    body(*runtime);
    return cudaSuccess;
  }
  has_called = true;
  if (!has_any_called.exchange(true))
    registration(name, [](Runtime& runtime) { runtime.journal.dialects.add(kOtherDialect, {}); });
  const cudaError_t result = code_of(run_call({name, name_status}, body));
  if (result != cudaSuccess && result != cudaErrorNotReady) last_error() = result;
  return result;
}

cudaError_t call(const char* name, const CallBody& body) {
  return query(name, [&](Runtime& runtime) {
    runtime.throw_sticky_error();
    body(runtime);
  });
}

void registration(const char* name, const CallBody& body) { run_registration({name, name_status}, body); }

void require_flags(unsigned flags, unsigned known) {
  if ((flags & ~known) == 0) return;
  throw Failure{fmt::format("is given the flags {:#x}, which it does not take", flags), known == 0 ? "Pass 0." : ""};
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace wg::runtime::cudart
