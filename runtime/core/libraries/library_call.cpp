#include "runtime/core/libraries/library_call.hpp"

#include "engine/base/error.hpp"
#include "engine/base/nvidia_driver.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/core/graphs/capture.hpp"
#include "runtime/core/libraries/queued_task.hpp"
#include "runtime/core/ordering/host_races.hpp"
#include "runtime/core/process.hpp"

namespace wg::runtime::library {
namespace {

/// Null where it is not installed.
const SharedLibrary* nvidias_own(Runtime& runtime, const Library& library) {
  std::optional<SharedLibrary>& opened = runtime.libraries[library.file].nvidias;
  if (!opened) {
    const std::vector<std::filesystem::path> folders{compile::toolkit().libraries, "/usr/local/cuda/lib64"};
    if (library.needs != nullptr) open_nvidia_library(library.needs, folders);
    opened = open_nvidia_library(library.file, folders);
  }
  return *opened ? &*opened : nullptr;
}

}  // namespace

int call(const Library& library, const char* name, const std::function<void(Call&)>& body) {
  int status = library.device_failure;
  run_call({name, library.name_status}, [&](Runtime& runtime) {
    try {
      Call in_progress(runtime, library);
      body(in_progress);
      status = 0;
    } catch (const Refusal& refusal) {
      status = refusal.status;
      throw Failure{refusal.message, refusal.advice, static_cast<Status>(status), refusal.kind, refusal.earlier};
    } catch (Failure& failure) {
      if (failure.status == Status::InvalidHandle) status = library.bad_handle;
      failure.status = static_cast<Status>(status);
      throw;
    }
  });
  return status;
}

std::shared_ptr<void>& Call::kept_state() { return runtime_.libraries[library_.file].state; }

CallSite Call::site() { return runtime_.call_site(); }

void Call::require_host_pointer(const void* pointer, const std::string& name, int status) {
  if (pointer == nullptr) throw Refusal{status, "is given a null pointer for " + name};
  const Allocation* allocation = runtime_.allocations.find_any(address_of(pointer));
  if (allocation == nullptr || !allocation->on_device()) return;
  throw Refusal{status, fmt::format("is given {}, which is device memory, for {}", allocation->label(), name),
                "The library uses that pointer on the host, so on a GPU the program would crash."};
}

std::uint64_t Call::room_at(const void* pointer) {
  const Allocation* allocation = runtime_.allocations.find(address_of(pointer));
  return allocation != nullptr ? allocation->base + allocation->size - address_of(pointer) : 0;
}

void Call::wrote_on_host(const void* pointer, std::uint64_t size) {
  runtime_.unwritten.overwrite(address_of(pointer), size);
}

void Call::copy(const RowCopy& rows, std::optional<const void*> stream, int status) {
  runtime_.throw_sticky_error();
  const bool is_dense = rows.to_pitch == rows.width && rows.from_pitch == rows.width;
  const Extent extent = is_dense ? Extent{rows.width * rows.rows} : Extent{rows.width, rows.rows};
  try {
    runtime::copy(runtime_,
                  {{address_of(rows.to), is_dense ? extent.width : rows.to_pitch},
                   {address_of(rows.from), is_dense ? extent.width : rows.from_pitch},
                   extent,
                   Direction{!rows.to_device, rows.to_device}},
                  stream);
  } catch (const Failure& failure) {
    throw Refusal{status, failure.message, failure.advice, failure.kind, failure.earlier};
  }
  if (!stream) runtime_.wait(runtime_.streams.tail_of(runtime_.stream(nullptr)));
}

void Call::wait_for_device() { runtime_.wait_for_device(); }

void Call::hint(const std::string& message, const std::string& advice) {
  runtime_.journal.hint({.kind = FindingKind::RefusedCall,
                         .place = runtime_.sites.line(site()),
                         .message = fmt::format("{} {}", runtime_.call_name(), message),
                         .advice = advice},
                        runtime_.sites.sources());
}

bool Call::has_nvidia() { return !runtime_.device().simulated && nvidias_own(runtime_, library_) != nullptr; }

void* Call::nvidia_symbol(const char* name) {
  const SharedLibrary* own = nvidias_own(runtime_, library_);
  if (own == nullptr)
    fail("{} needs NVIDIA's {}, which comes with the CUDA Toolkit and needs no GPU", runtime_.call_name(),
         library_.file);
  void* found = own->symbol(name);
  if (found == nullptr) fail("NVIDIA's {} on this machine has no {}", library_.file, name);
  return found;
}

void Call::submit(Task task) {
  runtime_.throw_sticky_error();
  if (!has_nvidia()) task.by_nvidia = nullptr;
  Stream& stream = runtime_.stream(task.stream);
  if (task.blocks) {
    forbid_in_captured(
        runtime_, stream,
        "It must wait for its result. Keep that in device memory, or make the call outside the capture.");
  }
  const auto shared = std::make_shared<const Task>(std::move(task));
  Work work = runtime_.work(HostEvent::Kind::Library, DeviceEngine::Compute, queue_task(runtime_, library_, shared));
  work.event.detail = shared->detail;
  const std::size_t event = runtime_.journal.next_event();
  work.on_queued = [&runtime = runtime_, shared](const StreamOrder& order) {
    if (shared->blocks) return;
    for (const Operand& operand : shared->operands)
      watch_host_access(runtime, order, address_of(operand.pointer), operand.is_written() && !operand.members);
  };
  const std::optional<StreamOrder> order = runtime_.streams.enqueue(stream, std::move(work));
  if (order && shared->blocks) runtime_.wait(order->clock, event);
}

}  // namespace wg::runtime::library
