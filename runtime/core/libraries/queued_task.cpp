#include "runtime/core/libraries/queued_task.hpp"

#include <algorithm>
#include <cstring>

#include "engine/timing/call_times.hpp"
#include "runtime/core/libraries/operand_checks.hpp"

namespace wg::runtime::library {
namespace {

/// The share of a device's peak that a library is taken to reach. A rough figure, not measured.
constexpr double kEfficiency = 0.75;

/// One operand, or the members of its batch.
using Members = std::vector<Operand>;

class QueuedTask {
 public:
  QueuedTask(Runtime& runtime, const Library& library, std::shared_ptr<const Task> task)
      : runtime_(runtime),
        library_(library),
        task_(std::move(task)),
        call_(runtime.call_name()),
        site_(runtime.call_site()) {}

  double operator()(const StreamOrder& order, std::size_t event) const {
    OperandChecks checks(runtime_, call_, site_, order);
    std::vector<Members> operands;
    for (const Operand& operand : task_->operands) {
      std::optional<Members> members = members_of(operand, checks);
      if (!members || !std::ranges::all_of(*members, [&](const Operand& each) { return checks.check(each); })) {
        runtime_.sticky_error = Status::IllegalAddress;
        runtime_.journal.event(event).error = runtime_.name_status(runtime_.sticky_error);
        return 0;
      }
      operands.push_back(std::move(*members));
    }
    task_->by_nvidia ? compute_on_gpu() : compute_on_host(operands);
    return microseconds(note_memory(operands, runtime_.journal.event(event)));
  }

 private:
  bool is_on_device(Address address) const {
    const Allocation* allocation = runtime_.allocations.find(address);
    return allocation != nullptr && allocation->on_device();
  }

  void read(Address from, std::span<std::byte> bytes) const {
    if (is_on_device(from)) return runtime_.executor().read(from, bytes);
    std::ranges::copy_n(pointer_to(from), static_cast<std::ptrdiff_t>(bytes.size()), bytes.begin());
  }

  void write(Address to, std::span<const std::byte> bytes) const {
    is_on_device(to) ? runtime_.executor().write(to, bytes) : void(std::ranges::copy(bytes, pointer_to(to)));
    runtime_.unwritten.overwrite(to, bytes.size());
  }

  /// Nothing if the array of a batch's pointers cannot be read.
  std::optional<Members> members_of(const Operand& operand, OperandChecks& checks) const {
    if (!operand.members) return Members{operand};
    if (!checks.check({.name = "the array of pointers " + operand.name,
                       .pointer = operand.pointer,
                       .element_size = sizeof(void*),
                       .axes = {{*operand.members}}}))
      return std::nullopt;
    std::vector<const void*> pointers(*operand.members);
    read(address_of(operand.pointer), std::as_writable_bytes(std::span(pointers)));
    Members members(pointers.size(), operand);
    for (std::size_t nth = 0; nth < members.size(); ++nth) {
      members[nth].name += fmt::format("[{}]", nth);
      members[nth].pointer = pointers[nth];
    }
    return members;
  }

  void compute_on_host(const std::vector<Members>& operands) const {
    std::vector<Bytes> copies;
    Arrays arrays;
    for (const Members& members : operands) {
      arrays.copies.emplace_back();
      for (const Operand& operand : members) {
        Bytes& copy = copies.emplace_back(operand.use == Operand::Use::Scratch ? 0 : operand.reach());
        if (operand.is_read()) read(address_of(operand.pointer), copy);
        arrays.copies.back().push_back(copy.data());
      }
    }
    task_->compute(arrays);
    for (std::size_t nth = 0; nth < operands.size(); ++nth) {
      for (std::size_t member = 0; member < operands[nth].size(); ++member) {
        const Operand& operand = operands[nth][member];
        if (!operand.is_written() || operand.use == Operand::Use::Scratch) continue;
        operand.for_runs([&](std::uint64_t offset, std::uint64_t size) {
          write(address_of(operand.pointer) + offset, {arrays.at<std::byte>(nth, member) + offset, size});
        });
      }
    }
  }

  void compute_on_gpu() const {
    // A write of no bytes makes the GPU's context this thread's, and waits for its default stream.
    runtime_.executor().write(0, {});
    const int status = task_->by_nvidia();
    runtime_.executor().write(0, {});
    if (status == 0) return;
    runtime_.report(
        site_, FindingKind::FailedCall,
        fmt::format("{} fails in NVIDIA's library with {}", call_, library_.name_status(static_cast<Status>(status))),
        "Its results are not written.");
  }

  /// Returns the bytes that it moves.
  std::uint64_t note_memory(const std::vector<Members>& operands, HostEvent& event) const {
    std::uint64_t bytes = 0;
    for (const Members& members : operands) {
      for (const Operand& operand : members) {
        if (operand.use == Operand::Use::Scratch || operand.reach() == 0) continue;
        bytes += operand.reach() * (operand.is_read() + operand.is_written());
        const Allocation* allocation = runtime_.allocations.find(address_of(operand.pointer));
        if (allocation == nullptr) continue;
        const HostSpan span = allocation->span(address_of(operand.pointer), operand.reach());
        if (operand.is_read()) extend(event.reads, span);
        if (operand.is_written()) extend(event.writes, span);
      }
    }
    return bytes;
  }

  /// So that a batch in one allocation is one span.
  static void extend(std::vector<HostSpan>& spans, HostSpan more) {
    const auto same = std::ranges::find(spans, more.allocation, &HostSpan::allocation);
    if (same == spans.end()) return spans.push_back(more);
    const std::uint64_t end = std::max(same->offset + same->size, more.offset + more.size);
    same->offset = std::min(same->offset, more.offset);
    same->size = end - same->offset;
  }

  double microseconds(std::uint64_t bytes) const {
    const Device& device = runtime_.device();
    const timing::Speeds& speeds = runtime_.speeds();
    const double lanes = task_->unit == Task::Unit::Double ? speeds.lanes.fp64
                         : task_->unit == Task::Unit::Tensor
                             ? std::max<double>(speeds.lanes.tensor_fma, device.cores_per_sm)
                             : device.cores_per_sm;
    const double per_microsecond = kEfficiency * lanes * device.sm_count * device.clock_khz / 1e3;
    return std::max(timing::traffic_microseconds(bytes, speeds),
                    speeds.starts.launch_us + task_->multiply_adds / per_microsecond);
  }

  Runtime& runtime_;
  const Library& library_;
  std::shared_ptr<const Task> task_;
  std::string call_;
  CallSite site_;
};

}  // namespace

Work::Run queue_task(Runtime& runtime, const Library& library, std::shared_ptr<const Task> task) {
  return QueuedTask(runtime, library, std::move(task));
}

}  // namespace wg::runtime::library
