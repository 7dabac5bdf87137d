#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "engine/base/error.hpp"
#include "engine/sim/exec/builtins.hpp"
#include "engine/sim/exec/warp.hpp"

namespace wg::sim {
namespace {

constexpr std::uint32_t kMaxDepth = 2000;

/// A GPU's driver makes room for all calls but recursive ones. Each of those keeps at least its return address.
bool call_overflows(const Frame& caller, const FunctionCode& callee, std::uint64_t stack_limit) {
  if (caller.depth >= kMaxDepth) return true;
  if (caller.depth == 0 || stack_limit == UINT64_MAX) return false;
  std::vector<const FunctionCode*> inner{&callee};
  std::uint64_t bytes = 0;
  for (const Frame* outer = &caller; outer != nullptr; outer = outer->caller) {
    if (std::ranges::count(inner, &outer->code) == 0) {
      inner.push_back(&outer->code);
    } else {
      bytes += sizeof(Address) + outer->code.local_bytes;
    }
  }
  return bytes > stack_limit;
}

void pass(Storage& to, const std::vector<Extent>& places, const Storage& from, const std::vector<Extent>& values,
          LaneMask mask) {
  const bool marked = !to.definedness.all_defined() || !from.definedness.all_defined();
  for (std::size_t i = 0; i < std::min(places.size(), values.size()); ++i) {
    const std::uint32_t size = std::min(places[i].size, values[i].size);
    const auto copy = [&, target = to.bytes + places[i].offset, source = from.bytes + values[i].offset,
                       to_stride = to.lane_stride, from_stride = from.lane_stride](std::size_t bytes) {
      for (const unsigned lane : Lanes{mask})
        std::memcpy(target + lane * to_stride, source + lane * from_stride, bytes);
    };
    size == 4 ? copy(4) : size == 8 ? copy(8) : copy(size);  // A known size is one instruction.
    for (const unsigned lane : Lanes{marked ? mask : 0}) {
      to.definedness.copy(lane * to.lane_stride + places[i].offset, from.definedness,
                          lane * from.lane_stride + values[i].offset, size);
    }
  }
}

}  // namespace

Frame& Warp::free_frame(const FunctionCode& code) {
  for (const auto& candidate : frames_) {
    if (&candidate->code == &code && candidate->lanes == 0) return *candidate;
  }
  Frame& made = *frames_.emplace_back(std::make_unique<Frame>(code));
  const Path running{.frame = frame, .mask = active};
  enter({.frame = &made, .mask = kAllLanes});
  for (const Op& op : code.prologue) op.run(*this, op);
  if (running.frame != nullptr) enter(running);
  return made;
}

void Warp::call(const Path& path) {
  const Segment& segment = *path.at;
  if (block.native && frame->caller == nullptr) ++block.native->calls;
  if (segment.callee) return call_function(path, *segment.callee, path.mask);
  if (!taints.empty()) Taints::use(*this, segment.operands[0], segment.last);
  for (LaneMask left = path.mask; left != 0;) {
    const Address pointer = get(segment.operands[0], std::countr_zero(left));
    LaneMask same = 0;
    for (const unsigned lane : Lanes{left}) same |= get(segment.operands[0], lane) == pointer ? lane_bit(lane) : 0;
    left &= ~same;
    const std::vector<FunctionCode>& functions = block.code->functions;
    const Address function = pointer - kFunctions;
    if (function < functions.size() && functions[function].function && !functions[function].function->is_kernel) {
      call_function(path, function, same);
      continue;
    }
    const auto kind = is_host_memory(pointer) ? Fault::Kind::HostPointer : Fault::Kind::OutOfBounds;
    report({.kind = kind, .site = frame->site_of(segment.last), .address = pointer, .size = 1}, same);
    exit_lanes(same);
    enter(path);
  }
}

void Warp::call_function(const Path& path, std::uint32_t function, LaneMask mask) {
  const Segment& segment = *path.at;
  const FunctionCode& code = block.code->functions[function];
  if (code.function == nullptr) fail_at(segment.last, "the simulator cannot call a kernel from device code");
  if (code.segments.empty()) {
    activate(mask);
    if (call_builtin(*this, segment, code.function->name))
      return park({segment.next.to, frame, segment.next.rank, mask});
    exit_lanes(mask);
    return enter(path);
  }
  if (call_overflows(*frame, code, block.grid.memory.stack_limit())) {
    report({.kind = Fault::Kind::StackOverflow, .site = frame->site_of(segment.last)}, mask);
    block.grid.halt();
    exit_lanes(mask);
    return enter(path);
  }
  // Lanes that make the same call later join those inside, so that they can meet there.
  Frame* callee = nullptr;
  for (const Path& other : parked_) {
    for (Frame* inside = other.frame; inside != nullptr && inside->depth > frame->depth; inside = inside->caller) {
      if (inside->caller == frame && inside->call == &segment && &inside->code == &code) callee = inside;
    }
  }
  if (callee == nullptr) {
    callee = &free_frame(code);
    callee->caller = frame;
    callee->call = &segment;
    callee->caller_line = frame->site_of(segment.last).line;
    callee->depth = frame->depth + 1;
    callee->reset(block.grid.checked);
  }
  callee->lanes |= mask;
  pass(callee->parameters, code.parameters, frame->parameters, segment.arguments, mask);
  park({code.segments.data(), callee, 0, mask});
}

void Warp::return_from(const Path& path) {
  if (frame->caller == nullptr) return exit_lanes(path.mask);
  const Segment& call = *frame->call;
  pass(frame->caller->parameters, call.results, frame->parameters, frame->code.results, path.mask);
  frame->lanes &= ~path.mask;
  park({call.next.to, frame->caller, call.next.rank, path.mask});
}

Storage* Warp::local_near(Address address) const {
  const Address window = address >> kWindowBits;
  if (window == 0) return address >= kParametersStart ? &block.grid.arguments : nullptr;
  Frame* owner = frame;
  while (owner != nullptr && owner->depth + 1 > window) owner = owner->caller;
  if (owner == nullptr || owner->depth + 1 != window) return nullptr;
  return owner->parameters.region.contains(address) ? &owner->parameters : &owner->locals;
}

}  // namespace wg::sim
