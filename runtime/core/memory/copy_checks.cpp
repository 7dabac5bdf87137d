#include <algorithm>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/base/error.hpp"
#include "runtime/core/memory/copies.hpp"
#include "runtime/core/memory/memory_calls.hpp"
#include "runtime/host/memory.hpp"

namespace wg::runtime {
namespace {

[[noreturn]] void refuse_copy(std::string message, std::string advice, std::optional<CallSite> earlier = {}) {
  throw Failure{std::move(message), std::move(advice), Status::InvalidValue, FindingKind::InvalidCopy, earlier};
}

/// Which argument of the call gives that side, where its name tells.
std::optional<unsigned> position_of(std::string_view call, bool is_target) {
  if (call.starts_with("cublas")) return (is_target ? 4 : 2) + (call.find("Matrix") != std::string_view::npos);
  if (call.starts_with("cudaMemcpy3D") || call.find("Graph") != std::string_view::npos ||
      call.find("Array") != std::string_view::npos)
    return std::nullopt;
  for (const char* of_driver : {"cuMemcpy2D", "cuMemcpy3D", "cuMemcpyA", "cuMemcpyHtoA", "cuMemcpyDtoA"}) {
    if (call.starts_with(of_driver) && call != "cuMemcpyAsync") return std::nullopt;
  }
  if (is_target) return 0;
  return call.starts_with("cudaMemcpy2D") || call.find("MemcpyPeer") != std::string_view::npos ? 2 : 1;
}

std::string name_of(Runtime& runtime, const Endpoint& side, bool is_target) {
  const Allocation* allocation = side.array ? nullptr : runtime.allocations.find_near(side.address);
  std::string name = is_target ? "the destination" : "the source";
  if (allocation != nullptr && !allocation->name.empty()) name = allocation->name;
  const auto position = position_of(runtime.call_name(), is_target);
  return position ? runtime.argument(*position, name) : name;
}

/// A matrix's first row, as in `a[0]` or `*a`, often stands for all of it, a struct's first member for the struct, and
/// a reference for the array that it is in.
bool is_whole_variable(Runtime& runtime, const TypeNotes::Object& object, bool is_target) {
  std::string text = runtime.argument_text(is_target ? 0 : 1);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
  const std::string name = runtime.argument(is_target ? 0 : 1, "");
  if (name.empty() || name.find_first_of("[.>") != std::string::npos) return false;
  return text == (object.form == TypeNotes::Object::Form::Array ? "" : "&") + name &&
         !runtime.sites.may_be_reference(name);
}

/// What a side lies in.
struct Room {
  Address base = 0;
  std::uint64_t size = 0;
  const Allocation* allocation = nullptr;
  bool is_declared = false;  ///< The compiler gave it its size, which so cannot lack a sizeof.
};

std::string pitch_advice(const Allocation& allocation) {
  return fmt::format("The pitch that came with its allocation is {}: pass that.", pitch_for(allocation.row_bytes));
}

bool may_lack_sizeof(Runtime& runtime, const Room& room, std::uint64_t reach) {
  const std::uint64_t element = room.allocation != nullptr ? room.allocation->type.size : 0;
  const bool is_multiple =
      element > 1 ? reach == room.size * element : reach == room.size * 4 || reach == room.size * 8;
  if (room.is_declared || !is_multiple) return false;
  return room.allocation == nullptr ||
         runtime.sites.argument_text(room.allocation->site, "cudaMalloc", 1).find("sizeof") == std::string::npos;
}

std::string overrun_advice(Runtime& runtime, const Room& room, const Endpoint& side, Extent extent) {
  const bool is_pitched = room.allocation != nullptr && room.allocation->pitched;
  const std::uint64_t reach = extent.reach(side);
  if (is_pitched && side.pitch > pitch_for(room.allocation->row_bytes)) return pitch_advice(*room.allocation);
  if (!is_pitched && !side.array && reach > extent.bytes() && extent.bytes() <= room.size) {
    return fmt::format(
        "Its pitch is given as {}. Each side has its own: for rows with no padding it is their width, {}.", side.pitch,
        extent.width);
  }
  if (side.address != room.base && reach <= room.size) return "The size would fit from its start: subtract the offset.";
  if (!side.array && may_lack_sizeof(runtime, room, reach)) {
    return fmt::format(
        "That is exactly {} times as much. Sizes count bytes: the allocation's may lack `* sizeof(...)`.",
        reach / room.size);
  }
  return room.is_declared ? "Give its own sizeof as the size, or make it large enough for all that is copied." : "";
}

void check_room(Runtime& runtime, const Room& room, const Endpoint& side, Extent extent, bool is_target) {
  const std::uint64_t offset = side.address - room.base;
  if (offset <= room.size && extent.reach(side) <= room.size - offset) return;
  const bool has_line = room.allocation != nullptr && !room.allocation->is_symbol;
  refuse_copy(
      fmt::format("{} {} of {}{}, but it has {}{}", is_target ? "writes" : "reads", counted(extent.reach(side), "byte"),
                  name_of(runtime, side, is_target), offset != 0 ? fmt::format(" from byte {} on", offset) : "",
                  counted(room.size, "byte"), has_line ? ", as allocated" : ""),
      overrun_advice(runtime, room, side, extent), has_line ? std::optional(room.allocation->site) : std::nullopt);
}

void check_pitch(Runtime& runtime, const Endpoint& side, Extent extent, bool is_target, Status status) {
  if (extent.height * extent.depth == 1 || extent.width <= side.pitch) return;
  const std::string name = name_of(runtime, side, is_target);
  Failure failure{
      fmt::format("is given rows of {}, but the {} of {} is {}", counted(extent.width, "byte"),
                  side.array ? "width" : "pitch", name, counted(side.pitch, "byte")),
      side.array ? "" : "A pitch is the distance in bytes from one row to the next, so it is at least the width.",
      status, FindingKind::InvalidCopy};
  const Allocation* allocation = side.array ? nullptr : runtime.allocations.find(side.address);
  if (allocation != nullptr && allocation->pitched && extent.width <= pitch_for(allocation->row_bytes))
    failure.advice = pitch_advice(*allocation);
  throw std::move(failure);
}

void check_host_bounds(Runtime& runtime, const Endpoint& side, Extent extent, bool is_target) {
  const std::uint64_t reach = extent.reach(side);
  const std::string_view verb = is_target ? "writes" : "reads";
  if (const auto block = find_heap_block(side.address))
    return check_room(runtime, {block->base, block->size}, side, extent, is_target);
  for (const TypeNotes::Object& object : runtime.thread().notes.objects) {
    if (object.base != side.address || !is_whole_variable(runtime, object, is_target)) continue;
    if (object.form != TypeNotes::Object::Form::Pointer)
      return check_room(runtime, {object.base, object.size, nullptr, true}, side, extent, is_target);
    refuse_copy(fmt::format("{} {} of the pointer {} itself, and not of the memory that it points to", verb,
                            counted(reach, "byte"), name_of(runtime, side, is_target)),
                "Pass it without `&`.");
  }
  if (const auto end = end_of_frame(side.address); end && reach > *end - side.address) {
    refuse_copy(fmt::format("{} {} of {}, which is a smaller variable on the stack", verb, counted(reach, "byte"),
                            name_of(runtime, side, is_target)),
                "Copy no more than the variable holds, or make it an array that holds it all.");
  }
  if (!is_mapped(side.address, reach)) {
    refuse_copy(fmt::format("{} {} at {} ({:#x}), which are not all allocated", verb, counted(reach, "byte"),
                            name_of(runtime, side, is_target), side.address),
                "");
  }
}

void check_bounds(Runtime& runtime, const Endpoint& side, Extent extent, bool is_target) {
  if (side.array) return check_room(runtime, {0, side.array->bytes()}, side, extent, is_target);
  const auto name = [&] { return name_of(runtime, side, is_target); };
  if (const Allocation* found = runtime.allocations.find_near(side.address)) {
    if (!found->freed_at)
      return check_room(runtime, {found->base, found->size, found, found->is_symbol}, side, extent, is_target);
    refuse_copy(fmt::format("{} {}, which was freed", is_target ? "writes" : "reads", name()),
                "Free it only after its last use.", found->freed_at);
  }
  if (side.address == 0) {
    const auto failed = runtime.failed_allocation;
    refuse_copy(fmt::format("is given {}, which is a null pointer{}", name(),
                            failed ? ", after an allocation ran out of memory" : ""),
                failed ? "Check what each allocation returns." : "Allocate its memory first.", failed);
  }
  if (runtime.modules.is_variable(pointer_to(side.address))) {
    refuse_copy(fmt::format("takes the host's address of {}, which is a variable on the device", name()),
                "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its address from cudaGetSymbolAddress.");
  }
  if (runtime.arrays.contains(pointer_to(side.address))) {
    refuse_copy(fmt::format("is given {}, which is a cudaArray and no address", name()),
                "Use cudaMemcpy2DToArray or cudaMemcpy2DFromArray.");
  }
  check_host_bounds(runtime, side, extent, is_target);
}

/// Nothing for pinned and managed memory, which may count as either side's.
std::optional<bool> is_on_device(Runtime& runtime, const Endpoint& side) {
  const Allocation* allocation = side.array ? nullptr : runtime.allocations.find(side.address);
  if (allocation != nullptr && !allocation->on_device()) return std::nullopt;
  return side.array || allocation != nullptr;
}

std::string spell(Direction direction) {
  return fmt::format("cudaMemcpy{}To{}", direction.from_device ? "Device" : "Host",
                     direction.to_device ? "Device" : "Host");
}

}  // namespace

void check_copy(Runtime& runtime, const Copy& copy) {
  check_pitch(runtime, copy.to, copy.extent, true, Status::InvalidPitch);
  check_pitch(runtime, copy.from, copy.extent, false, Status::InvalidPitch);
  check_bounds(runtime, copy.to, copy.extent, true);
  check_bounds(runtime, copy.from, copy.extent, false);
  if (!copy.direction) return;
  const Direction told = *copy.direction;
  const Direction real{is_on_device(runtime, copy.from).value_or(told.from_device),
                       is_on_device(runtime, copy.to).value_or(told.to_device)};
  if (real == told) return;
  const auto where = [](bool on_device) { return on_device ? "on the device" : "in host memory"; };
  const std::string message =
      fmt::format("is told {}, but copies from {} {} to {} {}", spell(told), name_of(runtime, copy.from, false),
                  where(real.from_device), name_of(runtime, copy.to, true), where(real.to_device));
  const std::string advice =
      fmt::format("The destination comes first: if the pointers are right, use {}.", spell(real));
  // CUDA refuses host memory where it expects the device's, and lets the opposite pass.
  if ((told.from_device && !real.from_device) || (told.to_device && !real.to_device)) refuse_copy(message, advice);
  runtime.report(runtime.call_site(), FindingKind::InvalidCopy, fmt::format("{} {}", runtime.call_name(), message),
                 advice);
}

void check_fill(Runtime& runtime, const Endpoint& to, Extent extent) {
  check_pitch(runtime, to, extent, true, Status::InvalidValue);
  check_bounds(runtime, to, extent, true);
  if (runtime.allocations.find(to.address) != nullptr) return;
  refuse_copy(fmt::format("is given {}, which is host memory", name_of(runtime, to, true)),
              "Pass the pointer from cudaMalloc, or use memset for the host's own memory.");
}

}  // namespace wg::runtime
