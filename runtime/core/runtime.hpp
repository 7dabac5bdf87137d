#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "engine/base/shared_library.hpp"
#include "engine/base/stopwatch.hpp"
#include "runtime/core/handles.hpp"
#include "runtime/core/launch/launch_times.hpp"
#include "runtime/core/launch/modules.hpp"
#include "runtime/core/launch/repeats.hpp"
#include "runtime/core/launch/slow_run_notice.hpp"
#include "runtime/core/memory/pools.hpp"
#include "runtime/core/memory/unwritten_bytes.hpp"
#include "runtime/core/ordering/early_access.hpp"
#include "runtime/core/ordering/streams.hpp"
#include "runtime/core/ranges.hpp"
#include "runtime/core/report/nan_trail.hpp"
#include "runtime/core/settings.hpp"
#include "runtime/host/memory.hpp"

namespace wg::runtime {

/// What the types of the next call's arguments tell: see engine/compile/include/warpglass_types.h.
struct TypeNotes {
  /// One that a copy is larger than.
  struct Object {
    enum class Form : std::uint8_t { Array, Variable, Pointer };
    Address base = 0;
    std::uint64_t size = 0;
    Form form = Form::Array;
  };
  struct FillValue {
    double value = 0;
    bool is_float = false;
    std::uint64_t element_size = 1;  ///< Of the target, if its elements are numbers.
  };

  std::vector<Object> objects;
  std::optional<FillValue> fill;
};

struct Condition;
struct ExecutableGraph;
struct Graph;
struct UserObject;

/// Whose captures forbid calls such as cudaMalloc. Numbered as in both of CUDA's APIs.
enum class CaptureMode : std::uint8_t { Global, ThreadLocal, Relaxed };

/// What CUDA keeps for each host thread.
struct ThreadState {
  int device = 0;
  CaptureMode capture_mode = CaptureMode::Global;
  std::map<int, std::shared_ptr<Stream>> own_streams;  ///< The per-thread default stream, by device.
  TypeNotes notes;
  std::string script_launch;  ///< What a script says of the kernel that it is launching, as JSON.
  std::optional<std::set<CallSite>> timed_launches;  ///< Those since it last read a clock, if it has.
};

/// A function of one of the APIs, as the program knows it.
struct ApiCall {
  const char* name = "";
  const char* (*name_status)(Status status) = nullptr;  ///< As that API spells it.
};

/// What is kept for one of NVIDIA's libraries.
struct LibraryState {
  std::shared_ptr<void> state;
  std::optional<SharedLibrary> nvidias;
};

/// Both of CUDA's APIs have more, which reach no executor.
using Limit = DeviceLimit;
inline constexpr std::size_t kDefaultStackBytes = 1024;

/// All that the CUDA calls of a program share, whichever API they come through. A call holds `mutex` throughout.
class Runtime {
 public:
  explicit Runtime(Settings given) : settings(std::move(given)) {}

  /// Opens the back end when it is first needed.
  Executor& executor();
  const Device& device() { return executor().device(); }
  const timing::Speeds& speeds() { return times.speeds(device()); }
  /// Asking for a device by its number is a way to learn whether it is there, so by default that is a hint.
  void require_device(int index, FindingKind kind = FindingKind::RefusedCall) const;
  void throw_sticky_error() const;
  /// Whether the checks that need the simulator's records are on.
  bool checking() { return !settings.fast && device().simulated; }
  /// Whether the program has given its work a way to race.
  bool checking_streams() { return checking() && (streams.several() || has_stream_ordered_memory); }

  // The call in progress.
  void begin_call(const ApiCall& call, ThreadState& caller);
  void end_call();
  const char* call_name() const { return call_.name; }
  const char* name_status(Status status) const { return call_.name_status(status); }
  CallSite call_site();
  void set_call_site(std::optional<CallSite> site) { call_site_ = site; }
  /// The variable that the program passes first to `function`, on the call's line. Empty if the line doesn't show it.
  std::string first_argument(std::string_view function) { return sites.argument(call_site(), function, 0); }
  /// The same for any argument of the call in progress, with `otherwise` for one that has no name.
  std::string argument(unsigned nth, const std::string& otherwise);
  std::string argument_text(unsigned nth) { return sites.argument_text(call_site(), call_name(), nth); }
  ThreadState& thread() { return *thread_; }
  int current_device() { return thread_->device; }
  double seconds_since_last_call() const { return since_return_.seconds(); }
  /// Where the host is on the timeline, between two calls.
  Ranges::Moment moment() const;

  /// Null, or one of CUDA's two fixed handles, gives a default stream.
  Stream& stream(const void* handle);
  /// Work of the call in progress. After a sticky error it does nothing.
  Work work(HostEvent::Kind kind, DeviceEngine engine = DeviceEngine::None, Work::Run run = {});
  /// Puts the call in progress on the timeline, where it takes the host no time. Returns the event's number.
  std::size_t log_call(HostEvent::Kind kind);
  /// Runs the work up to `clock`, prints what kernels have printed, and throws the sticky error if there is one. The
  /// time goes to the event of that number.
  void wait(const StreamClock& clock, std::size_t event);
  void wait(const StreamClock& clock) { wait(clock, log_call(HostEvent::Kind::Wait)); }
  void wait_for_device() { wait(streams.tail_of(current_device())); }

  /// Reports a mistake in host code.
  void report(CallSite site, FindingKind kind, std::string message, std::string advice,
              std::vector<ptx::SourceLine> related = {});
  /// Of the call in progress.
  void report(const Failure& failure);

  const Settings settings;
  std::recursive_mutex mutex;
  CallSites sites;
  Journal journal{sites, settings};
  Allocations allocations{journal};
  Modules modules{allocations};
  Streams streams{journal};
  analysis::StreamRaces races;
  EarlyAccesses early_accesses;
  UnwrittenBytes unwritten;
  NanTrail nans{journal};
  Repeats repeats;
  SlowRunNotice slow_run_notice{settings};
  LaunchTimes times{settings.profile};
  Handles<Stream> stream_handles{"a stream", "cudaStreamCreate"};
  Handles<Event> events{"an event", "cudaEventCreate"};
  Handles<Array> arrays{"an array", "cudaMallocArray"};
  Handles<Graph> graphs{"a graph", "cudaGraphCreate or cudaStreamEndCapture", Status::InvalidValue};
  Handles<Node> nodes{"a node", "a call such as cudaGraphAddKernelNode", Status::InvalidValue};
  Handles<ExecutableGraph> executable_graphs{"an executable graph", "cudaGraphInstantiate", Status::InvalidValue};
  Handles<UserObject> user_objects{"an object", "cudaUserObjectCreate", Status::InvalidValue};
  std::map<Address, std::weak_ptr<Condition>> conditions;
  std::vector<Address> graph_memory;  ///< The allocations that belong to graphs.
  std::uint64_t captures_begun = 0;
  std::uint64_t graph_launches = 0;
  Pools pools;
  Ranges ranges;
  std::map<Handle, Texture> textures;             ///< Texture objects, and surface objects with an empty Texture.
  std::set<std::pair<int, int>> peers;            ///< A device, and one whose memory it may use.
  std::map<Limit, std::size_t> limits;            ///< Those that the program has set.
  std::map<std::string, LibraryState> libraries;  ///< By the name of its file.
  std::optional<CallSite> failed_allocation;      ///< The last that ran out of memory.
  unsigned device_flags = 0;
  int cache_config = 0;
  bool per_thread_streams = false;
  bool has_stream_ordered_memory = false;
  bool told_of_time_model = false;
  bool gave_verdict = false;
  Status sticky_error = Status::Success;
  std::string printed;  ///< By kernels, and not yet waited for.

 private:
  /// The microseconds since the last call that count as the host's own work.
  double pause() const;

  std::unique_ptr<Executor> executor_;
  ThreadState* thread_ = nullptr;
  ApiCall call_;
  std::optional<CallSite> call_site_;
  Stopwatch since_return_;
};

}  // namespace wg::runtime
