#include "runtime/core/memory/copies.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "engine/timing/call_times.hpp"
#include "runtime/core/memory/unwritten_output.hpp"
#include "runtime/core/ordering/hazards.hpp"
#include "runtime/core/ordering/host_races.hpp"

namespace wg::runtime {
namespace {

enum class Place : std::uint8_t { Pageable, Pinned, Managed, Device };

Place place_of(Runtime& runtime, const Endpoint& side) {
  if (side.array) return Place::Device;
  const Allocation* allocation = runtime.allocations.find(side.address);
  if (allocation == nullptr) return Place::Pageable;
  return allocation->on_device()                         ? Place::Device
         : allocation->kind == Allocation::Kind::Managed ? Place::Managed
                                                         : Place::Pinned;
}

HostSpan span_of(Runtime& runtime, const Endpoint& side, Extent extent) {
  if (side.array) return {side.array->index, side.address, extent.reach(side)};
  const Allocation* allocation = runtime.allocations.find(side.address);
  return allocation != nullptr ? allocation->span(side.address, extent.reach(side))
                               : runtime.journal.pageable(side.address, extent.reach(side));
}

/// An executor reads and writes arrays whole, so a side in one is worked on in a copy on the host.
class OpenEndpoint : public Endpoint {
 public:
  OpenEndpoint(Runtime& runtime, const Endpoint& side)
      : Endpoint(side), on_device(!array && place_of(runtime, side) == Place::Device) {
    if (!array) return;
    texels.resize(array->bytes());
    runtime.executor().read_array(array->handle, texels);
    address += address_of(texels.data());
  }

  bool on_device;
  Bytes texels;
};

void move_bytes(Runtime& runtime, const Copy& copy) {
  Executor& executor = runtime.executor();
  const OpenEndpoint from(runtime, copy.from);
  const OpenEndpoint to(runtime, copy.to);
  const std::uint64_t width = copy.extent.width;
  copy.extent.for_rows(to, [&](std::uint64_t row, Address target) {
    const Address source = copy.extent.row_address(from, row);
    if (to.on_device && from.on_device) {
      executor.copy(target, source, width);
    } else if (to.on_device) {
      executor.write(target, {pointer_to(source), width});
    } else if (from.on_device) {
      executor.read(source, {pointer_to(target), width});
    } else {
      std::memmove(pointer_to(target), pointer_to(source), width);
    }
  });
  if (to.array) executor.write_array(to.array->handle, to.texels);
}

void fill_row(Runtime& runtime, Place place, Address address, std::uint64_t size, std::span<const std::byte> element) {
  if (place == Place::Device && std::ranges::count(element, element[0]) == std::ssize(element))
    return runtime.executor().fill(address, element[0], size);
  Bytes staging(place == Place::Device ? size : 0);
  std::byte* row = place == Place::Device ? staging.data() : pointer_to(address);
  for (std::uint64_t at = 0; at < size; ++at) row[at] = element[at & (element.size() - 1)];
  if (place == Place::Device) return runtime.executor().write(address, staging);
  runtime.unwritten.overwrite(address, size);
}

void check_rows(Runtime& runtime, const StreamOrder& order, const std::string& call, CallSite site, AccessKind kind,
                const Endpoint& side, Extent extent, Transfer role = Transfer::Copy) {
  // A staged upload can race with a stream that is yet to be created.
  if (side.array || (role != Transfer::StagedUpload && !runtime.checking_streams())) return;
  if (extent.reach(side) == extent.bytes()) extent = {extent.bytes()};
  extent.for_rows(side, [&](std::uint64_t /*row*/, Address address) {
    check_stream_races(runtime, order, call, site, kind, address, extent.width, role);
  });
}

/// Memory can be freed between a call and its work, by another device's cudaFree or by cudaFreeAsync. That is reported.
bool still_there(Runtime& runtime, const Endpoint& side, Place place, const std::string& call, CallSite site) {
  if (place_of(runtime, side) == place) return true;
  const Allocation* gone = runtime.allocations.find_any(side.address);
  std::vector<ptx::SourceLine> related;
  if (gone != nullptr && gone->freed_at) related.push_back(runtime.sites.line(*gone->freed_at));
  runtime.report(site, FindingKind::InvalidCopy, call + " uses memory that is freed before the call's turn comes",
                 "Free it only after its last use has ended.", related);
  return false;
}

void submit(Runtime& runtime, Work work, AsyncStream async, bool blocks, Transfer role = Transfer::Copy) {
  Stream& stream = runtime.stream(async.value_or(nullptr));
  const std::size_t event = runtime.journal.next_event();
  if (blocks && !stream.capture) work.on_queued = nullptr;  // The host can do nothing before it has run.
  std::optional<StreamOrder> order = runtime.streams.enqueue(stream, std::move(work));
  if (!order || !blocks) return;
  if (role == Transfer::StagedUpload) {
    // It runs at once, but all that the host can rely on is the work before it.
    runtime.streams.run_up_to(order->clock);
    runtime.streams.pass_time(std::max(0.0, runtime.streams.end_of(order->clock) - runtime.streams.now()));
    --order->clock.done[order->stream];
  }
  runtime.wait(order->clock, event);
}

}  // namespace

void copy(Runtime& runtime, const Copy& copy, AsyncStream async) {
  if (copy.extent.bytes() == 0) return;
  check_copy(runtime, copy);
  const Place to = place_of(runtime, copy.to);
  const Place from = place_of(runtime, copy.from);
  const bool downloads = to < Place::Managed && from >= Place::Managed;
  const bool uploads = from < Place::Managed && to >= Place::Managed;
  const bool blocks = async ? to == Place::Pageable || (to == Place::Pinned && from < Place::Managed)
                            : to != Place::Device || from != Place::Device;
  const Allocation* target = copy.to.array ? nullptr : runtime.allocations.find(copy.to.address);
  const bool is_staged = !async && from == Place::Pageable && to == Place::Device && target != nullptr &&
                         static_cast<int>(target->device) == runtime.current_device();
  const Transfer role = is_staged ? Transfer::StagedUpload : Transfer::Copy;

  // Pageable memory is read during the call, so the program may change it as soon as the call returns.
  Copy staged = copy;
  const auto staging = std::make_shared<Bytes>();
  if (from == Place::Pageable && !blocks && !runtime.stream(*async).capture) {
    staging->assign(pointer_to(copy.from.address), pointer_to(copy.from.address) + copy.extent.reach(copy.from));
    staged.from.address = address_of(staging->data());
  }
  const double duration =
      uploads || downloads
          ? timing::transfer_microseconds(copy.extent.bytes(), std::min(to, from) == Place::Pinned, runtime.speeds())
          : timing::traffic_microseconds(2 * copy.extent.bytes(), runtime.speeds());
  const auto run = [&runtime, staged, staging, to, from, duration, role, call = std::string(runtime.call_name()),
                    site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    if (!still_there(runtime, staged.to, to, call, site) || !still_there(runtime, staged.from, from, call, site))
      return 0.0;
    const std::vector<EarlyAccesses::Access> early = runtime.early_accesses.take(order);
    judge_early_accesses(runtime, early, staged.from, staged.extent, AccessKind::Load, call, site);
    judge_early_accesses(runtime, early, staged.to, staged.extent, AccessKind::Store, call, site);
    check_rows(runtime, order, call, site, AccessKind::Load, staged.from, staged.extent);
    check_rows(runtime, order, call, site, AccessKind::Store, staged.to, staged.extent, role);
    move_bytes(runtime, staged);
    follow_unwritten(runtime, staged, call, site);
    if (runtime.checking() && !staged.from.array && !staged.to.array) {
      runtime.nans.after_copy(runtime.executor(), staged.from.address, staged.extent.reach(staged.from),
                              to == Place::Device ? &staged.to.address : nullptr);
    }
    return duration;
  };
  Work work = runtime.work(HostEvent::Kind::Copy,
                           uploads     ? DeviceEngine::Upload
                           : downloads ? DeviceEngine::Download
                                       : DeviceEngine::Compute,
                           run);
  work.event.reads = {span_of(runtime, copy.from, copy.extent)};
  work.event.writes = {span_of(runtime, copy.to, copy.extent)};
  work.parameters = copy;
  work.on_queued = [&runtime, copy](const StreamOrder& order) {
    if (!copy.to.array) watch_host_access(runtime, order, copy.to.address, true);
    if (!copy.from.array) watch_host_access(runtime, order, copy.from.address, false);
  };
  submit(runtime, std::move(work), async, blocks, role);
}

void copy_between_devices(Runtime& runtime, const Copy& what, int to_device, int from_device, AsyncStream async) {
  runtime.require_device(to_device, FindingKind::InvalidCopy);
  runtime.require_device(from_device, FindingKind::InvalidCopy);
  for (const int device : {to_device, from_device}) {
    if (!async) runtime.stream(nullptr).clock.join(runtime.streams.tail_of(device));
  }
  copy(runtime, what, async);
  if (!async) runtime.wait_for_device();
}

void fill(Runtime& runtime, const Endpoint& to, Extent extent, int value, AsyncStream async, unsigned element_size) {
  if (extent.bytes() == 0) return;
  check_fill(runtime, to, extent);
  if (element_size == 1) check_fill_value(runtime, value);
  const Place place = place_of(runtime, to);
  const auto run = [&runtime, to, extent, value, element_size, place, call = std::string(runtime.call_name()),
                    site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    if (!still_there(runtime, to, place, call, site)) return 0.0;
    judge_early_accesses(runtime, runtime.early_accesses.take(order), to, extent, AccessKind::Store, call, site);
    check_rows(runtime, order, call, site, AccessKind::Store, to, extent);
    extent.for_rows(to, [&](std::uint64_t /*row*/, Address address) {
      fill_row(runtime, place, address, extent.width, std::as_bytes(std::span(&value, 1)).first(element_size));
    });
    return timing::traffic_microseconds(extent.bytes(), runtime.speeds());
  };
  Work work = runtime.work(HostEvent::Kind::Fill, DeviceEngine::Compute, run);
  work.event.writes = {span_of(runtime, to, extent)};
  work.parameters = Filling{to, extent, value, element_size};
  work.on_queued = [&runtime, to](const StreamOrder& order) { watch_host_access(runtime, order, to.address, true); };
  submit(runtime, std::move(work), async, !async && place != Place::Device);
}

}  // namespace wg::runtime
