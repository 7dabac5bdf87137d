#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "engine/trace/file/fields.hpp"
#include "engine/trace/limits.hpp"

namespace wg {
namespace {

constexpr std::uint64_t kMaxRegionBytes = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxAddress = std::uint64_t{1} << 62;
constexpr std::uint64_t kMaxThreads = std::uint64_t{1} << 62;
constexpr std::uint32_t kMaxSms = 4096;
constexpr double kMaxMicroseconds = 1e15;

bool within(std::uint64_t value, std::uint64_t least, std::uint64_t most) { return value >= least && value <= most; }
bool empty_or(std::uint64_t size, std::uint64_t expected) { return size == 0 || size == expected; }
double product(Dim3 size) { return static_cast<double>(size.x) * size.y * size.z; }
bool is_line(ptx::LineId line, const ptx::Module& module) { return line == ptx::kNoLine || line < module.lines.size(); }

bool holds(std::uint64_t bytes, ptx::Type scalar, std::uint64_t count) {
  return scalar == ptx::Type::None || (count != 0 && count * ptx::size_of(scalar) <= bytes);
}

void check(const ptx::ValueType& type) {
  require_sound(type.size == 0 || holds(type.size, type.scalar, type.components), "a type's size");
}

void check(const ptx::SourceVariable& variable) {
  check(variable.type);
  double elements = 1;
  for (const std::uint64_t extent : variable.extents)
    elements *= static_cast<double>(std::max(extent, std::uint64_t{1}));
  require_sound(elements <= kMaxRegionBytes, "an array's size");
  for (const ptx::Field& field : variable.fields) {
    require_sound(field.offset <= variable.type.size &&
                      (field.count == 0 || holds(variable.type.size - field.offset, field.scalar, field.count)),
                  "a struct's field");
  }
}

const ptx::Function& function_of(const ptx::Kernel& kernel, const ptx::Module& module) {
  const ptx::Function* function = module.find_function(kernel.entry);
  require_sound(function != nullptr && function->is_kernel && function->defined &&
                    function->parameters.size() == kernel.parameters.size(),
                "a kernel's signature");
  for (const ptx::Parameter& parameter : kernel.parameters) {
    check(parameter.type);
    double elements = 1;
    for (const ptx::Axis& axis : parameter.axes) {
      elements *= static_cast<double>(std::max(axis.extent, std::uint64_t{1}));
      require_sound(std::abs(static_cast<double>(axis.stride)) <= kMaxRegionBytes, "an array's stride");
    }
    require_sound(elements <= kMaxRegionBytes, "an array's shape");
  }
  return *function;
}

void check(const ptx::Program& program) {
  require_sound(program.module && !program.sources.empty(), "a program");
  const ptx::Module& module = *program.module;
  for (const ptx::Instruction& instruction : module.instructions) {
    require_sound(is_line(instruction.line, module), "an instruction's line");
  }
  for (const ptx::Variable& variable : module.variables) check(variable.source);
  for (const ptx::Function& function : module.functions) {
    require_sound(is_line(function.declared_at, module), "a function's line");
    for (const ptx::Variable& variable : function.variables) check(variable.source);
  }
  for (const ptx::Kernel& kernel : program.kernels) function_of(kernel, module);
}

void check(const Device& it) {
  constexpr std::uint64_t kMost = 1 << 24;
  require_sound(within(it.major, 1, 99) && within(it.minor, 0, 99) && within(it.sm_count, 1, kMaxSms) &&
                    within(it.max_threads_per_block, kWarpSize, 1024) && within(it.max_blocks_per_sm, 1, 256) &&
                    within(it.max_threads_per_sm, kWarpSize, 8192) && within(it.schedulers_per_sm, 1, 64) &&
                    within(it.cores_per_sm, 1, 4096) && within(it.registers_per_sm, 1, kMost) &&
                    within(it.registers_per_block, 1, kMost) && within(it.shared_per_sm, 1, kMost) &&
                    std::max({it.shared_per_block, it.shared_per_block_opt_in, it.shared_reserved_per_block}) <= kMost,
                "the device's description");
}

void check_shape(const Capture& capture) {
  const Shape& shape = capture.shape;
  const double threads = product(shape.grid) * product(shape.block);
  require_sound(threads >= 1 && threads <= kMaxThreads && product(shape.block) <= UINT32_MAX, "the launch's shape");
  const bool refused = std::ranges::count(capture.findings, FindingKind::InvalidLaunch, &Finding::kind) != 0;
  require_sound(refused ? !capture.totals : !broken_limit(shape, capture.device, {.shared_opt_in = true}),
                "the launch's shape");
  std::uint64_t end = 0;
  for (const BlockRange& range : capture.checked_blocks.value_or(std::vector<BlockRange>{})) {
    require_sound(range.first >= end && range.first < range.end && range.end <= shape.grid.count(),
                  "the checked blocks");
    end = range.end;
  }
}

void check_buffers(const Capture& capture) {
  std::map<Address, Address> ends;
  for (const Buffer& buffer : capture.buffers) {
    const Region& region = buffer.region;
    check(buffer.type);
    require_sound(buffer.type.size != 0 && within(region.size, buffer.type.size, kMaxRegionBytes) &&
                      within(region.base, 1, kMaxAddress) &&
                      ends.emplace(region.base, region.base + region.size).second,
                  "a buffer's bounds");
    const bool kept = buffer.before && buffer.after && buffer.before->size() == region.size &&
                      buffer.after->size() == region.size && empty_or(buffer.written.size(), buffer.elements());
    require_sound(kept || (!buffer.before && !buffer.after && buffer.written.empty()), "a buffer's contents");
    const BufferUse* use = capture.totals ? capture.totals->use_of(region.base) : nullptr;
    require_sound(use == nullptr || use->size == region.size, "a buffer's counters");
  }
  Address free_from = 0;
  for (const auto& [base, end] : ends) require_sound(base >= std::exchange(free_from, end), "a buffer's bounds");
}

void check(const CapturedTexture& captured, const Capture& capture) {
  const Texture& texture = captured.texture;
  const TexelExtent& extent = texture.extent;
  const std::uint32_t channels = texture.format.channels;
  require_sound((channels == 1 || channels == 2 || channels == 4) && within(ptx::size_of(texture.format.scalar), 1, 4),
                "a texture's format");
  const double row = static_cast<double>(extent.width) * texture.format.size();
  const double rows = product({1, std::max(extent.height, 1U), std::max(extent.depth, 1U)});
  if (captured.texels) {
    return require_sound(row > 0 && row * rows == static_cast<double>(captured.texels->size()), "a texture's size");
  }
  const double bytes = std::max(static_cast<double>(texture.pitch), row) * (rows - 1) + row;
  require_sound(texture.array == 0 && row > 0 && bytes <= kMaxRegionBytes, "a texture's size");
  for (const Buffer& buffer : capture.buffers) {
    if (!buffer.region.contains(texture.address)) continue;
    const std::uint64_t room = buffer.region.base + buffer.region.size - texture.address;
    require_sound(bytes <= static_cast<double>(room), "a texture's size");
  }
}

void check(const BufferUse& use, std::uint64_t blocks) {
  require_sound(use.size <= kMaxRegionBytes && use.base <= kMaxAddress && use.written.shift <= 40 &&
                    use.heat_shift <= 40 && use.block_shift < 64,
                "a buffer's counters");
  for (const auto* heat : {&use.read_heat, &use.write_heat}) {
    require_sound(empty_or(heat->size(), use.heat_cells()), "a buffer's heat");
  }
  for (const auto* ranges : {&use.block_reads, &use.block_writes}) {
    require_sound(empty_or(ranges->size(), use.ranges(blocks)) &&
                      std::ranges::all_of(*ranges, [&](ByteRange it) { return it.empty() || it.end <= use.size; }),
                  "a block's range of a buffer");
  }
}

void check(const Totals& totals, const Capture& capture) {
  const std::size_t lines = capture.program->module->lines.size();
  const std::uint64_t blocks = capture.shape.grid.count();
  const std::uint64_t warps = capture.shape.warps();
  require_sound(empty_or(totals.lines.size(), lines) && empty_or(totals.reach.size(), lines), "the counters by line");
  const DivergenceMap& map = totals.divergence;
  require_sound(
      within(map.warps_per_bucket, 1, warps) && empty_or(map.buckets.size(), (warps - 1) / map.warps_per_bucket + 1),
      "the map of divergence");
  require_sound(totals.stores.warps() <= warps, "the map of stores");
  require_sound(std::max({totals.placements.size(), totals.costs.size(), totals.reads_other_blocks.size()}) <= blocks,
                "a list of blocks");
  for (const BlockPlacement& placement : totals.placements) require_sound(placement.sm < kMaxSms, "a block's SM");
  for (const BufferUse& use : totals.buffers) check(use, blocks);
}

void check(const BlockTrace& trace, const Capture& capture) {
  const ptx::Module& module = *capture.program->module;
  require_sound(trace.block < capture.shape.grid.count(), "the traced block");
  for (const Step& step : trace.steps) {
    require_sound(step.site.instruction < module.instructions.size() && is_line(step.site.line, module) &&
                      step.warp < capture.shape.warps_per_block() &&
                      (step.mask & ~capture.shape.lanes_of(step.warp)) == 0,
                  "a traced step");
  }
  for (const std::uint32_t step : trace.barrier_releases) require_sound(step <= trace.steps.size(), "a traced barrier");
}

void check(const Finding& finding) { require_sound(finding.column <= 1 << 24, "a finding's column"); }

void check(const Capture& capture) {
  const ptx::Module& module = *capture.program->module;
  const ptx::Function& function = function_of(capture.kernel, module);
  require_sound(capture.arguments.size() == function.parameters.size(), "the number of arguments");
  for (std::size_t n = 0; n < capture.arguments.size(); ++n) {
    const ptx::Parameter& parameter = capture.kernel.parameters[n];
    const std::uint64_t size = capture.arguments[n].size();
    require_sound(size == function.variables[function.parameters[n]].size &&
                      size >= (parameter.is_pointer ? sizeof(Address) : parameter.type.size),
                  "an argument's size");
  }
  require_sound(capture.time_ms >= 0 && capture.time_ms <= kMaxMicroseconds, "the launch's time");
  check(capture.device);
  check_shape(capture);
  check_buffers(capture);
  for (const CapturedTexture& texture : capture.textures) check(texture, capture);
  if (capture.totals) check(*capture.totals, capture);
  if (capture.measured_trace) check(*capture.measured_trace, capture);
  for (const auto* findings : {&capture.findings, &capture.hints}) {
    for (const Finding& finding : *findings) {
      check(finding);
      for (const Witness& it : finding.witnesses) {
        require_sound(it.thread.block < capture.shape.grid.count() && it.thread.thread < capture.shape.block.count() &&
                          it.instruction < module.instructions.size(),
                      "a finding's thread");
      }
    }
  }
}

void check(const HostTimeline& host) {
  // A program that never reaches a device lists none.
  const std::size_t devices = std::max<std::size_t>(host.devices.size(), 1);
  require_sound(devices <= 64 && host.events.size() <= HostTimeline::kMaxEvents, "the program's timeline");
  for (const Device& device : host.devices) check(device);
  for (const HostStream& stream : host.streams) {
    require_sound(stream.device < devices, "a stream's device");
    require_sound(!stream.branch_of || *stream.branch_of < host.streams.size(), "a graph's branch");
  }
  for (const HostRange& range : host.ranges) {
    require_sound(range.begin >= 0 && range.begin <= range.end && range.end <= kMaxMicroseconds, "a range's time");
    require_sound(range.first_event <= range.end_event && range.end_event <= host.events.size(), "a range's calls");
  }
  for (const HostAllocation& allocation : host.allocations) {
    require_sound(allocation.device < devices, "an allocation's device");
    check(allocation.type);
  }
  for (const HostEvent& event : host.events) {
    require_sound(event.device < devices && (!event.stream || *event.stream < host.streams.size()), "a call's stream");
    for (const double time : {event.called, event.returned, event.start, event.end}) {
      require_sound(time >= 0 && time <= kMaxMicroseconds, "a call's time");
    }
    for (const auto* spans : {&event.reads, &event.writes}) {
      for (const HostSpan& span : *spans) require_sound(span.allocation < host.allocations.size(), "a call's memory");
    }
    const auto is_earlier = [&](std::uint32_t other) { return std::cmp_less(other, &event - host.events.data()); };
    require_sound((!event.graph || is_earlier(*event.graph)) && std::ranges::all_of(event.dependencies, is_earlier),
                  "a graph's node");
  }
  for (const auto* findings : {&host.findings, &host.hints}) {
    for (const Finding& finding : *findings) check(finding);
  }
}

}  // namespace

void check_consistent(const Device& device) { check(device); }

void check_consistent(const Recording& recording) {
  require_sound(recording.host ? recording.launches.empty() : recording.shown < recording.launches.size(),
                "the list of launches");
  std::vector<std::shared_ptr<const Capture>> captures = recording.launches;
  if (recording.host) {
    check(*recording.host);
    for (const HostEvent& event : recording.host->events) {
      if (event.capture) captures.push_back(event.capture);
    }
  }
  std::set<const void*> checked;
  for (const std::shared_ptr<const Capture>& capture : captures) {
    require_sound(capture && capture->program, "a launch");
    if (checked.insert(capture->program.get()).second) check(*capture->program);
    if (checked.insert(capture.get()).second) check(*capture);
  }
}

}  // namespace wg
