#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "runtime/early_access.hpp"
#include "runtime/handles.hpp"
#include "runtime/host_process.hpp"
#include "runtime/modules.hpp"
#include "runtime/pace.hpp"
#include "runtime/settings.hpp"
#include "runtime/streams.hpp"

namespace wg::sim {
class Simulator;
}

namespace wg::runtime {

/// What CUDA keeps for each host thread.
struct ThreadState {
  struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    std::optional<CallSite> site;
  };
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  std::vector<Configuration> configurations;  ///< Between <<<>>> and its kernel's stub.
  std::optional<CallSite> launch_site;        ///< Of the <<<>>> whose stub is running. The stub has the kernel's line.
  std::optional<HeapBlock> short_array;       ///< One that the next copy is larger than: see warpglass_arrays.h.
  std::map<int, std::shared_ptr<Stream>> own_streams;  ///< cudaStreamPerThread, by device.
};

/// All that the CUDA calls of a program share. A call holds `mutex` throughout.
class Runtime {
 public:
  explicit Runtime(Settings given);

  /// Opens the back end when it is first needed.
  Executor& executor();
  /// Null on a GPU.
  sim::Simulator* simulator();
  const Device& device() { return executor().device(); }
  void require_device(int index) const { require(index >= 0 && index < settings.device_count, cudaErrorInvalidDevice); }

  /// The call in progress.
  void begin_call(const char* name, ThreadState& caller);
  void end_call();
  const char* call_name() const { return call_name_; }
  CallSite call_site();
  void set_call_site(std::optional<CallSite> site) { call_site_ = site; }
  ThreadState& thread() { return *thread_; }
  int current_device() { return thread_->device; }
  std::chrono::steady_clock::duration since_last_call() const {
    return std::chrono::steady_clock::now() - returned_at_;
  }

  Stream& stream(cudaStream_t handle);
  /// Work of the call in progress. After a sticky error it does nothing.
  Work work(HostEvent::Kind kind, Unit unit = Unit::None, decltype(Work::run) run = {});
  /// An event of the call in progress that takes the host no time. Returns its number.
  std::size_t note(HostEvent::Kind kind);
  /// Runs the work up to `clock`, prints what kernels have printed, and throws the sticky error if there is one. The
  /// time goes to the event of that number.
  void wait(const StreamClock& clock, std::size_t event);
  void wait_for_device() { wait(streams.tail_of(current_device()), note(HostEvent::Kind::Wait)); }

  void release(Allocation& allocation, CallSite site);

  /// Reports a mistake in host code.
  void report(CallSite site, std::string kind, std::string message, std::string advice,
              std::vector<ptx::SourceLine> related = {});
  /// Checks a copy or a fill against the other streams' work.
  void announce(const StreamOrder& order, const std::string& what, CallSite site, AccessKind kind, Address address,
                std::uint64_t size);
  /// Watches for host code that uses pinned or managed memory there before the work at `order` has.
  void guard(const std::optional<StreamOrder>& order, Address address, bool work_writes);
  /// `work` is such as "kernel add", and `call` is where the host queued it.
  void report_early(const EarlyAccesses::Access& access, const std::string& work, AccessKind kind, CallSite call);
  /// Whether the checks that need the simulator's records are on.
  bool checking() { return !settings.fast && simulator() != nullptr; }

  /// Gives the verdict on a program that has ended with `status`, and returns the status that it should have.
  int finish(int status);
  /// Ends the program now, with the verdict so far.
  [[noreturn]] void stop(int status);

  const Settings settings;
  std::recursive_mutex mutex;
  CallSites sites;
  Journal journal{sites, settings};
  Allocations allocations{journal};
  Modules modules{allocations};
  Streams streams{journal};
  analysis::StreamRaces races;
  EarlyAccesses early_accesses;
  Pace pace{settings.fast};
  Handles<Stream, cudaStream_t> stream_handles;
  Handles<Event, cudaEvent_t> events;
  Handles<Array, cudaArray_t> arrays;
  Handles<Graph, cudaGraph_t> graphs;
  Handles<Graph, cudaGraphExec_t> executable_graphs;
  std::map<Handle, Texture> samplers;   ///< Texture objects, and surface objects with an empty Texture.
  std::set<std::pair<int, int>> peers;  ///< A device, and one whose memory it may use.
  std::map<cudaLimit, std::size_t> limits;
  unsigned device_flags = 0;
  bool per_thread_streams = false;
  bool told_of_time_model = false;
  cudaError_t sticky_error = cudaSuccess;
  std::string printed;  ///< By kernels, and not yet waited for.

 private:
  std::vector<std::string> checks();
  void write_outputs();
  void write_capture(int status);

  std::unique_ptr<Executor> executor_;
  ThreadState* thread_ = nullptr;
  const char* call_name_ = "";
  std::optional<CallSite> call_site_;
  std::chrono::steady_clock::time_point returned_at_ = std::chrono::steady_clock::now();
  bool finished_ = false;
};

/// CUDA's functions take no context, so the process has one Runtime. These are its only doors.
/// `call` turns a Failure into the thread's last error, and refuses to run after a sticky error; `query` runs anyway.
cudaError_t call(const char* name, const std::function<void(Runtime&)>& body);
cudaError_t query(const char* name, const std::function<void(Runtime&)>& body);
ThreadState& this_thread();

}  // namespace wg::runtime
