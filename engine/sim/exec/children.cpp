#include "engine/sim/exec/children.hpp"

#include <algorithm>

#include "engine/base/error.hpp"
#include "engine/sim/exec/builtin_call.hpp"

namespace wg::sim {
namespace {

constexpr std::uint64_t kTailStream = 3;  // cudaStreamTailLaunch
constexpr std::uint64_t kSomeHandle = 16;
constexpr std::uint64_t kErrorMemoryAllocation = 2;
constexpr std::size_t kMaxChildren = 1 << 20;

/// Children run one after another in the order of their launches, which is all that a stream or an event can ask for.
constexpr auto kNothingToDo =
    std::to_array<std::string_view>({"StreamDestroy", "StreamWaitEvent", "EventRecord", "EventRecordWithFlags",
                                     "EventDestroy", "GetLastError", "PeekAtLastError"});

/// Visits each parameter's offset in the buffer of arguments, and returns the buffer's size.
template <class Visit>
std::uint64_t lay_out(const ptx::Function& kernel, Visit visit) {
  std::uint64_t end = 0;
  for (const std::uint32_t index : kernel.parameters) {
    const ptx::Variable& parameter = kernel.variables[index];
    const std::uint64_t alignment = std::max(parameter.alignment, 1U);
    end = (end + alignment - 1) / alignment * alignment;
    visit(end, parameter.size);
    end += parameter.size;
  }
  return end;
}

Address text_on_heap(GlobalMemory& memory, std::string_view text) {
  const Address address = memory.heap_allocate(text.size() + 1);
  if (address == 0) return 0;
  Storage& storage = *memory.nearest(address);
  std::memcpy(storage.bytes, text.data(), text.size());
  storage.definedness.define_all();
  return address;
}

}  // namespace

Address Children::prepare(const BuiltinCall& call) {
  const std::vector<ptx::Function>& functions = call.module().functions;
  const Address index = call.argument(0) - kFunctions;
  if (index >= functions.size() || !functions[index].is_kernel) call.fail("device code launches what is no kernel");
  const ptx::Function& kernel = functions[index];
  const Address buffer = call.grid().memory.heap_allocate(lay_out(kernel, [](auto, auto) {}) + 1);
  if (buffer == 0) call.fail("the device's heap has no room for the arguments of this launch");
  const auto size = [&](std::size_t nth) {
    const auto [x, y, z] = call.argument<std::array<std::uint32_t, 3>>(nth);
    return Dim3{x, y, z};
  };
  const std::lock_guard lock(mutex_);
  prepared_[buffer] = {call.grid().launch.module, kernel.name, {size(1), size(2), call.argument<std::uint32_t>(3)}};
  return buffer;
}

void Children::launch(const BuiltinCall& call) {
  const Address buffer = call.argument(0);
  const std::lock_guard lock(mutex_);
  auto prepared = prepared_.extract(buffer);
  if (!prepared) call.fail("device code launches with a buffer that cudaGetParameterBufferV2 did not give");
  if (launched_.size() + tail_.size() == kMaxChildren)
    call.fail(fmt::format("one grid may make {} launches at most", kMaxChildren));
  Launch& child = prepared.mapped();
  const std::byte* bytes = call.grid().memory.nearest(buffer)->bytes;
  lay_out(*call.module().find_function(child.entry), [&](std::uint64_t offset, std::uint64_t size) {
    child.arguments.emplace_back(bytes + offset, bytes + offset + size);
  });
  call.grid().memory.heap_free(buffer);
  (call.argument(1) == kTailStream ? tail_ : launched_).push_back(std::move(child));
}

void Children::call(const BuiltinCall& call, std::string_view name) {
  GlobalMemory& memory = call.grid().memory;
  if (name.ends_with("_ptsz")) name.remove_suffix(5);
  std::uint64_t result = 0;
  if (name == "GetParameterBufferV2") {
    result = prepare(call);
  } else if (name == "LaunchDeviceV2") {
    launch(call);
  } else if (name == "StreamCreateWithFlags" || name == "EventCreateWithFlags") {
    call.write(call.argument(0), kSomeHandle, sizeof(Address));
  } else if (name == "Malloc") {
    const Address address = memory.heap_allocate(call.argument(1));
    call.write(call.argument(0), address, sizeof address);
    result = address == 0 ? kErrorMemoryAllocation : 0;
  } else if (name == "Free") {
    result = call.argument(0) != 0 && !memory.heap_free(call.argument(0));
  } else if (name == "GetErrorString") {
    result = text_on_heap(memory, call.argument(0) == 0 ? "no error" : "the call failed");
  } else if (std::ranges::count(kNothingToDo, name) == 0) {
    call.fail(fmt::format("device code calls cuda{}, which the simulator doesn't have there", name));
  }
  call.give(result);
}

std::vector<Launch> Children::take() {
  std::ranges::move(tail_, std::back_inserter(launched_));
  tail_.clear();
  return std::exchange(launched_, {});
}

}  // namespace wg::sim
