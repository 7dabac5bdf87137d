#include "runtime/copies.hpp"

#include <cstring>

#include "runtime/time_model.hpp"

namespace wg::runtime {
namespace {

enum class Place : std::uint8_t { Pageable, Pinned, Managed, Device };

Place place_of(Runtime& runtime, const Side& side) {
  if (side.array) return Place::Device;
  const Allocation* allocation = runtime.allocations.find(side.address);
  if (allocation == nullptr) return Place::Pageable;
  return allocation->on_device()                         ? Place::Device
         : allocation->kind == Allocation::Kind::Managed ? Place::Managed
                                                         : Place::Pinned;
}

HostSpan span_of(Runtime& runtime, const Side& side, Box box) {
  if (side.array) return {side.array->index, side.address, box.reach(side)};
  const Allocation* allocation = runtime.allocations.find(side.address);
  return allocation != nullptr ? allocation->span(side.address, box.reach(side))
                               : runtime.journal.pageable(side.address, box.reach(side));
}

/// An executor reads and writes arrays whole, so a side in one is worked on in a copy on the host.
class OpenSide : public Side {
 public:
  OpenSide(Runtime& runtime, const Side& side)
      : Side(side), on_device(!array && place_of(runtime, side) == Place::Device) {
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
  const OpenSide from(runtime, copy.from);
  const OpenSide to(runtime, copy.to);
  const std::uint64_t width = copy.box.width;
  copy.box.for_rows(to, [&](std::uint64_t row, Address target) {
    const Address source = copy.box.row_address(from, row);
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

void announce(Runtime& runtime, const StreamOrder& order, const std::string& call, CallSite site, AccessKind kind,
              const Side& side, Box box) {
  if (side.array || !runtime.streams.several()) return;
  if (box.reach(side) == box.bytes()) box = {box.bytes()};
  box.for_rows(side, [&](std::uint64_t /*row*/, Address address) {
    runtime.announce(order, call, site, kind, address, box.width);
  });
}

/// Memory can be freed between a call and its work, by another device's cudaFree or by cudaFreeAsync.
bool still_there(Runtime& runtime, const Side& side, Place place) { return place_of(runtime, side) == place; }

void report_early(Runtime& runtime, const StreamOrder& order, const Copy& copy, const std::string& call,
                  CallSite site) {
  for (const EarlyAccesses::Access& access : runtime.early_accesses.take(order)) {
    const auto is_in = [&](const Side& side) {
      return !side.array && copy.box.reach(side) == copy.box.bytes() &&
             access.address - side.address < copy.box.bytes();
    };
    if (is_in(copy.to)) runtime.report_early(access, call, AccessKind::Store, site);
    if (is_in(copy.from) && access.writes) runtime.report_early(access, call, AccessKind::Load, site);
  }
}

/// Returns the work's place if it is still queued.
std::optional<StreamOrder> submit(Runtime& runtime, Work work, Queue queue, bool blocks) {
  Stream& stream = runtime.stream(queue.value_or(nullptr));
  const std::size_t event = runtime.journal.next_event();
  const auto order = runtime.streams.enqueue(stream, std::move(work));
  if (order && blocks) runtime.wait(order->clock, event);
  return blocks ? std::nullopt : order;
}

}  // namespace

void copy(Runtime& runtime, const Copy& copy, Queue queue) {
  require(copy.kind >= cudaMemcpyHostToHost && copy.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (copy.box.bytes() == 0) return;
  require(copy.box.height * copy.box.depth == 1 || copy.box.width <= std::min(copy.to.pitch, copy.from.pitch),
          cudaErrorInvalidPitchValue);
  check_copy(runtime, copy);
  const Place to = place_of(runtime, copy.to);
  const Place from = place_of(runtime, copy.from);
  const bool downloads = to < Place::Managed && from >= Place::Managed;
  const bool uploads = from < Place::Managed && to >= Place::Managed;
  const bool blocks = queue ? to == Place::Pageable || (to == Place::Pinned && from < Place::Managed)
                            : to != Place::Device || from != Place::Device;

  // Pageable memory is read during the call, so the program may change it as soon as the call returns.
  Copy staged = copy;
  const auto staging = std::make_shared<Bytes>();
  if (from == Place::Pageable && !blocks && !runtime.stream(*queue).capture) {
    staging->assign(pointer_to(copy.from.address), pointer_to(copy.from.address) + copy.box.reach(copy.from));
    staged.from.address = address_of(staging->data());
  }
  const double duration = uploads || downloads ? model_transfer(copy.box.bytes(), std::min(to, from) == Place::Pinned)
                                               : model_device_traffic(2 * copy.box.bytes(), runtime.device());
  const auto run = [&runtime, staged, staging, to, from, duration, call = std::string(runtime.call_name()),
                    site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    if (!still_there(runtime, staged.to, to) || !still_there(runtime, staged.from, from)) {
      runtime.report(site, "invalid-copy", call + " uses memory that is freed before the copy is done",
                     "Wait for the copy's stream before freeing it.");
      return 0.0;
    }
    report_early(runtime, order, staged, call, site);
    announce(runtime, order, call, site, AccessKind::Load, staged.from, staged.box);
    announce(runtime, order, call, site, AccessKind::Store, staged.to, staged.box);
    if (to < Place::Managed && from == Place::Device) check_written(runtime, staged, call, site);
    move_bytes(runtime, staged);
    return duration;
  };
  Work work = runtime.work(HostEvent::Kind::Copy,
                           uploads     ? Unit::Upload
                           : downloads ? Unit::Download
                                       : Unit::Compute,
                           run);
  work.event.reads = {span_of(runtime, copy.from, copy.box)};
  work.event.writes = {span_of(runtime, copy.to, copy.box)};
  const auto order = submit(runtime, std::move(work), queue, blocks);
  if (!copy.to.array) runtime.guard(order, copy.to.address, true);
  if (!copy.from.array) runtime.guard(order, copy.from.address, false);
}

void fill(Runtime& runtime, const Side& to, Box box, int value, Queue queue) {
  if (box.bytes() == 0) return;
  require(box.height * box.depth == 1 || box.width <= to.pitch);
  check_fill(runtime, to, box);
  const Place place = place_of(runtime, to);
  const auto run = [&runtime, to, box, value, place, call = std::string(runtime.call_name()),
                    site = runtime.call_site()](const StreamOrder& order, std::size_t /*event*/) {
    if (!still_there(runtime, to, place)) return 0.0;
    announce(runtime, order, call, site, AccessKind::Store, to, box);
    box.for_rows(to, [&](std::uint64_t /*row*/, Address address) {
      if (place == Place::Device) return runtime.executor().fill(address, static_cast<std::byte>(value), box.width);
      std::memset(pointer_to(address), value, box.width);
    });
    return model_device_traffic(box.bytes(), runtime.device());
  };
  Work work = runtime.work(HostEvent::Kind::Fill, Unit::Compute, run);
  work.event.writes = {span_of(runtime, to, box)};
  submit(runtime, std::move(work), queue, !queue && place != Place::Device);
}

}  // namespace wg::runtime
