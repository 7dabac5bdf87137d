// The order of the fields here is the file format. The functions are found through their argument's namespace.
//
// To add a field, raise Recording::kVersion and write `a.since(4, it.field, value_for_older_files)`. Enums that are
// stored by number get new values at their ends, and a type that is stored with packed() cannot gain a member.

#include "engine/trace/file/fields.hpp"

#include "engine/ptx/parse.hpp"

namespace wg::ptx {

static void transfer(Archive& a, Type& it) { a.choice(it, Type::F64); }
static void transfer(Archive& a, SourceLine& it) { a(it.file, it.line); }
static void transfer(Archive& a, SourceFile& it) { a(it.path, it.text); }
static void transfer(Archive& a, ValueType& it) { a(it.name, it.size, it.scalar, it.components); }
static void transfer(Archive& a, Field& it) { a(it.name, it.offset, it.scalar, it.count); }
static void transfer(Archive& a, Axis& it) { a(it.extent, it.stride); }

static void transfer(Archive& a, Parameter& it) {
  a(it.name, it.type, it.is_pointer, it.is_const);
  a.since(4, it.axes, {});
}

static void transfer(Archive& a, Kernel& it) {
  a(it.name, it.entry, it.parameters, it.declared_at);
  a.since(4, it.dialect, {});
  a.since(4, it.is_python, false);
}

static void transfer(Archive& a, SourceVariable& it) {
  a(it.name, it.type, it.is_pointer, it.is_const, it.extents, it.fields);
}

/// Stores a field of each item of a list that parsing has made.
template <class List, class Each>
static void annotate(Archive& a, List& list, const Each& each) {
  std::uint64_t size = list.size();
  a(size);
  require_sound(size == list.size(), "the source map of its PTX");
  for (auto& item : list) each(item);
}

/// The PTX is parsed again. Stored beside it is what the text alone does not tell: which lines are the user's own, and
/// the names that came from the as-written compile.
static void transfer(Archive& a, Module& it) {
  a(it.text);
  if (a.reading()) it = parse(std::move(it.text), [](std::string_view) { return false; });
  const auto names = [&](Variable& variable) { a(variable.source); };
  a(it.lines);
  annotate(a, it.instructions, [&](Instruction& instruction) { a(instruction.line, instruction.column); });
  annotate(a, it.variables, names);
  annotate(a, it.functions, [&](Function& function) {
    a(function.declared_at);
    annotate(a, function.variables, names);
  });
}

static void transfer(Archive& a, Program& it) {
  a.choice(it.mode, Mode::AsWritten);
  a(it.sources, it.module, it.kernels);
}

void transfer_with_debug_build(Archive& archive, std::shared_ptr<const Program>& program) {
  const bool is_new = archive.shared(program);
  require_sound(program != nullptr, "a launch");
  if (is_new) archive(const_cast<Program&>(*program).as_written);
}

}  // namespace wg::ptx

namespace wg {

static void transfer(Archive& a, Dim3& it) { a(it.x, it.y, it.z); }
void transfer(Archive& a, Shape& it) {
  a(it.grid, it.block, it.shared_bytes);
  a.since(3, it.cluster, Dim3{});
}
static void transfer(Archive& a, BlockRange& it) { a(it.first, it.end); }
static void transfer(Archive& a, Step& it) { a(it.site.instruction, it.site.line, it.mask, it.warp, it.depth); }
static void transfer(Archive& a, LineReach& it) { a(it.threads, it.warps, it.divergent_warps); }
static void transfer(Archive& a, BlockPlacement& it) { a(it.sm, it.start_ns, it.end_ns); }
static void transfer(Archive& a, HostSpan& it) { a(it.allocation, it.offset, it.size); }

void transfer(Archive& a, Device& it) {
  a(it.id, it.name, it.source, it.simulated, it.major, it.minor);
  a(it.max_grid, it.max_block, it.max_threads_per_block, it.registers_per_block, it.shared_per_block,
    it.shared_per_block_opt_in, it.shared_reserved_per_block, it.constant_bytes);
  a(it.sm_count, it.max_threads_per_sm, it.max_blocks_per_sm, it.registers_per_sm, it.shared_per_sm,
    it.schedulers_per_sm, it.cores_per_sm);
  a(it.memory_bytes, it.l2_bytes, it.clock_khz, it.memory_clock_khz, it.memory_bus_bits);
}

template <class Enum>
static void transfer_name(Archive& a, Enum& it, Enum (*named)(std::string_view)) {
  std::string name(name_of(it));
  a(name);
  if (a.reading()) it = named(name);
}

static void transfer(Archive& a, FindingKind& it) { transfer_name(a, it, finding_kind_named); }
static void transfer(Archive& a, HintView& it) { transfer_name(a, it, hint_view_named); }

static void transfer(Archive& a, Witness& it) {
  a(it.thread.block, it.thread.thread, it.instruction, it.address);
  a.since(2, it.step, std::nullopt);
}

static void transfer(Archive& a, Finding& it) {
  a(it.kind, it.place, it.column, it.related, it.message, it.advice, it.witnesses, it.view);
  a.since(2, it.cost, 0);
}

static void transfer(Archive& a, Buffer& it) {
  a.choice(it.region.space, ptx::Space::Param);
  a.choice(it.region.kind, AllocationKind::Heap);
  a(it.region.base, it.region.size, it.region.id, it.region.name);
  a(it.name, it.type, it.before, it.after, it.initialized, it.written);
}

static void transfer(Archive& a, CapturedTexture& captured) {
  Texture& it = captured.texture;
  a(captured.handle, captured.texels, it.array, it.address, it.pitch, it.format.scalar, it.format.channels);
  a(it.extent.width, it.extent.height, it.extent.depth, it.extent.layered);
  for (Texture::AddressMode& mode : it.address_mode) a.choice(mode, Texture::AddressMode::Border);
  for (float& channel : it.border) a(channel);
  a(it.linear_filter, it.normalized_coordinates, it.read_as_normalized_float);
}

/// Each counter is stored with its name, so that adding one keeps old files readable.
static void transfer(Archive& a, Counters& it) {
  std::uint32_t count = kCounterFields.size();
  a(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    std::string name(a.reading() ? "" : kCounterFields[index].name);
    a(name);
    const auto field = std::ranges::find(kCounterFields, name, &CounterField::name);
    std::uint64_t unknown = 0;
    a(field != kCounterFields.end() ? it.*field->member : unknown);
  }
}

static void transfer(Archive& a, BufferUse& it) {
  a(it.base, it.size, it.written.shift, it.heat_shift, it.block_shift);
  a.packed(it.written.words);
  a.packed(it.read_heat);
  a.packed(it.write_heat);
  a.packed(it.block_reads);
  a.packed(it.block_writes);
}

/// A warp is its first store's address, and its lanes' offsets from that unless they are the last warp's.
static void transfer(Archive& a, StoreMap& it) {
  struct Pattern {
    LaneMask stored = 0;
    std::array<Address, kWarpSize> offsets{};
    bool operator==(const Pattern&) const = default;
  };
  std::uint64_t warps = it.warps();
  bool complete = it.complete();
  a(warps, complete);
  require_sound(warps <= StoreMap::kMaxWarps, "the map of stores");
  Pattern last;
  for (std::uint64_t warp = 0; warp < warps; ++warp) {
    Address first = 0;
    Pattern own;
    for (unsigned lane = 0; !a.reading() && lane < kWarpSize; ++lane) {
      const std::optional<Address> address = it.find(warp, lane);
      if (!address) continue;
      if (own.stored == 0) first = *address;
      own.stored |= lane_bit(lane);
      own.offsets[lane] = *address - first;
    }
    bool same = own == last;
    a(first, same);
    if (!same) {
      a(own.stored);
      for (const unsigned lane : Lanes{own.stored}) a(own.offsets[lane]);
      last = own;
    }
    if (!a.reading()) continue;
    std::array<Address, kWarpSize> addresses = last.offsets;
    for (Address& address : addresses) address += first;
    it.set(warp, last.stored, addresses.data());
  }
  if (a.reading() && !complete) it.mark_incomplete();
}

static void transfer(Archive& a, Totals& it) {
  a(it.counters, it.lines, it.reach, it.divergence.warps_per_bucket);
  a.packed(it.divergence.buckets);
  a(it.stores, it.buffers, it.placements);
  a.packed(it.costs);
  a(it.reads_other_blocks);
}

/// Only a GPU's trace is stored, and that has nothing but steps.
static void transfer(Archive& a, BlockTrace& it) {
  a(it.block, it.measured, it.truncated, it.steps, it.barrier_releases);
}

static void transfer(Archive& a, Capture& it) {
  a(it.program, it.kernel, it.shape, it.arguments, it.cooperative, it.device, it.why_simulated, it.seed);
  a(it.buffers, it.textures, it.totals, it.measured_trace);
  a(it.checks, it.findings, it.hints, it.printed, it.stopped, it.time_ms);
  a.since(3, it.checked_blocks, std::nullopt);
}

static void transfer(Archive& a, HostAllocation& it) {
  a.choice(it.kind, HostAllocation::Kind::Array);
  a(it.name, it.base, it.size, it.device, it.type);
}

static void transfer(Archive& a, HostStream& it) {
  a(it.name, it.device);
  a.since(4, it.branch_of, std::nullopt);
}

static void transfer(Archive& a, HostRange& it) {
  a.choice(it.kind, HostRange::Kind::Mark);
  a(it.name, it.domain, it.place, it.color, it.begin, it.end, it.first_event, it.end_event);
}

static void transfer(Archive& a, HostEvent& it) {
  a.choice(it.kind, HostEvent::Kind::Graph);
  a(it.name, it.place, it.device, it.stream, it.called, it.returned, it.start, it.end, it.ran);
  a(it.reads, it.writes, it.error, it.shape, it.capture);
  a.since(4, it.detail, {});
  a.since(4, it.graph, std::nullopt);
  a.since(4, it.dependencies, {});
}

static void transfer(Archive& a, HostTimeline& it) {
  a(it.sources, it.devices, it.streams, it.allocations, it.events, it.dropped_events, it.modelled);
  a(it.checks, it.findings, it.hints, it.exit_status);
  a.since(4, it.ranges, {});
}

void transfer(Archive& archive, Recording& recording) {
  archive(recording.launches, recording.shown, recording.host, recording.output);
}

}  // namespace wg
