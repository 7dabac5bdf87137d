#include "engine/ptx/instructions/table.hpp"

// The instructions of PTX ISA 9.0. A row is all that the parser, the counters and the GPU's guards need: a use of
// memory that they cannot check is reported as unguarded. The simulator also needs a function in engine/sim/ops.

namespace wg::ptx {
namespace {

using enum Addressing;
using enum Formula;
constexpr Effect kRead = Effect::Read, kWrite = Effect::Write, kUpdate = Effect::Update, kHint = Effect::CacheHint;

/// Writes its first operand from the others.
constexpr Row computes(std::string_view names, Pipe pipe, Formula formula, unsigned flops = 0) {
  return {.names = names, .pipe = pipe, .has_result = true, .formula = formula, .flops = flops};
}

constexpr Row jumps(std::string_view names, Control control) {
  return {.names = names, .pipe = Pipe::Control, .control = control};
}

constexpr Pipe kMemory = Pipe::LoadStore;

// clang-format off
constexpr auto kRows = std::to_array<Row>({
    // Arithmetic, logic and data movement.
    computes("add", Pipe::Integer, Add, 1),
    computes("sub", Pipe::Integer, Subtract, 1),
    computes("mul", Pipe::Integer, Multiply, 1),
    computes("mad fma", Pipe::Integer, MultiplyAdd, 2),
    computes("addc subc madc", Pipe::Integer, Opaque),
    computes("div", Pipe::Special, Divide, 1),
    computes("rem", Pipe::Special, Remainder),
    computes("rcp sqrt rsqrt sin cos ex2 lg2 tanh", Pipe::Special, Arithmetic, 1),
    computes("popc clz bfind brev fns", Pipe::Special, Arithmetic),
    computes("mul24 mad24 sad dp4a dp2a neg abs min max copysign", Pipe::Integer, Arithmetic),
    computes("and", Pipe::Integer, And),
    computes("or", Pipe::Integer, Or),
    computes("not", Pipe::Integer, Not),
    computes("shl", Pipe::Integer, ShiftLeft),
    computes("shr", Pipe::Integer, ShiftRight),
    computes("xor cnot lop3 shf bfe bfi bmsk szext prmt", Pipe::Integer, Arithmetic),
    computes("vadd vsub vabsdiff vmin vmax vshl vshr vmad vset", Pipe::Integer, Arithmetic),
    computes("vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2", Pipe::Integer, Arithmetic),
    computes("vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4", Pipe::Integer, Arithmetic),
    computes("set slct testp", Pipe::Integer, Arithmetic),
    computes("setp", Pipe::Integer, Compare),
    computes("selp", Pipe::Integer, Select),
    computes("mov", Pipe::Integer, Move),
    computes("cvt", Pipe::Integer, Convert),
    computes("cvta", Pipe::Integer, ConvertAddress),
    computes("isspacep", Pipe::Integer, TestAddress),
    computes("mapa getctarank istypep stacksave clusterlaunchcontrol.query_cancel", Pipe::Integer, Opaque),
    computes("alloca", Pipe::Integer, StackAllocation),
    {.names = "stackrestore", .pipe = Pipe::Integer},

    // Control flow.
    jumps("bra", Control::Branch),
    jumps("brx", Control::IndexedBranch),
    jumps("ret", Control::Return),
    jumps("exit", Control::Exit),
    jumps("trap brkpt", Control::Trap),
    {.names = "call", .pipe = Pipe::Control, .has_result = true, .control = Control::Call},
    {.names = "nanosleep", .pipe = Pipe::Control, .polls = true},
    {.names = "pmevent setmaxnreg griddepcontrol", .pipe = Pipe::Control},
    {.names = "index", .pipe = Pipe::Control},  // Our own: see engine/ptx/index_checks.hpp.

    // Among the lanes of a warp.
    computes("shfl", kMemory, Shuffle),
    computes("movmatrix", kMemory, AcrossLanes),
    computes("vote match redux", Pipe::Integer, AcrossLanes),
    computes("activemask elect", Pipe::Integer, Opaque),

    // Barriers and fences.
    {.names = "bar.warp", .pipe = Pipe::Control, .sync = Sync::Warp},
    {.names = "bar barrier", .pipe = Pipe::Control, .sync = Sync::Block},
    {.names = "bar.red barrier.red", .pipe = Pipe::Control, .has_result = true, .sync = Sync::Block},
    {.names = "bar.arrive barrier.arrive", .pipe = Pipe::Control, .sync = Sync::Block, .arrives_only = true},
    {.names = "barrier.cluster", .pipe = Pipe::Control, .sync = Sync::Cluster, .ordering = Ordering::Acquire},
    {.names = "barrier.cluster.arrive", .pipe = Pipe::Control, .sync = Sync::Cluster, .ordering = Ordering::Release,
     .arrives_only = true},
    {.names = "membar fence", .pipe = kMemory, .sync = Sync::Fence, .effects = {kHint},
     .ordering = Ordering::AcquireRelease},

    // Loads, stores and atomics.
    {.names = "ld ldu", .pipe = kMemory, .has_result = true, .effects = {kRead}, .addressing = Lane},
    {.names = "st", .pipe = kMemory, .effects = {kWrite}, .addressing = Lane},
    {.names = "atom", .pipe = kMemory, .has_result = true, .effects = {kUpdate}, .addressing = Lane,
     .ordering = Ordering::Relaxed, .polls = true},
    {.names = "atom.cas", .pipe = kMemory, .has_result = true, .formula = CompareAndSwap, .effects = {kUpdate},
     .addressing = Lane, .ordering = Ordering::Relaxed, .polls = true},
    {.names = "red", .pipe = kMemory, .effects = {kUpdate}, .addressing = Lane, .ordering = Ordering::Relaxed},
    {.names = "prefetch prefetchu applypriority cp.async.bulk.prefetch", .pipe = kMemory, .effects = {kHint}},
    {.names = "createpolicy", .pipe = Pipe::Integer, .has_result = true, .effects = {kHint}},
    {.names = "discard st.bulk multimem.st tensormap.replace", .pipe = kMemory, .effects = {kWrite}},
    {.names = "multimem.ld_reduce", .pipe = kMemory, .has_result = true, .effects = {kRead}},
    {.names = "multimem.red", .pipe = kMemory, .effects = {kUpdate}, .ordering = Ordering::Relaxed,
     .scope = Scope::System},
    {.names = "tensormap.cp_fenceproxy", .pipe = kMemory, .sync = Sync::Fence, .effects = {kWrite, kRead}},

    // Asynchronous copies. A last address is the mbarrier that hears of the copy's end.
    {.names = "cp.async", .pipe = kMemory, .effects = {kWrite, kRead}, .addressing = Copy},
    {.names = "cp.async.bulk", .pipe = kMemory, .effects = {kWrite, kRead, kUpdate}, .addressing = Bulk},
    {.names = "cp.reduce.async.bulk", .pipe = kMemory, .effects = {kUpdate, kRead, kUpdate}, .addressing = Bulk},
    {.names = "st.async", .pipe = kMemory, .effects = {kWrite, kUpdate}, .addressing = Lane},
    {.names = "red.async", .pipe = kMemory, .effects = {kUpdate, kUpdate}, .addressing = Lane},
    {.names = "clusterlaunchcontrol.try_cancel", .pipe = kMemory, .effects = {kWrite, kUpdate}},
    {.names = "cp.async.commit_group cp.async.bulk.commit_group wgmma.commit_group", .pipe = Pipe::Control,
     .sync = Sync::AsyncGroup, .arrives_only = true},
    {.names = "cp.async.wait_group cp.async.bulk.wait_group cp.async.wait_all wgmma.wait_group", .pipe = Pipe::Control,
     .sync = Sync::AsyncGroup},

    // Barriers in shared memory.
    {.names = "mbarrier.init mbarrier.inval", .pipe = kMemory, .effects = {kWrite}, .addressing = Mbarrier,
     .polls = true},
    {.names = "mbarrier.arrive mbarrier.arrive_drop", .pipe = kMemory, .has_result = true, .sync = Sync::Mbarrier,
     .effects = {kUpdate}, .addressing = Mbarrier, .ordering = Ordering::Release, .scope = Scope::Block, .polls = true,
     .arrives_only = true},
    {.names = "mbarrier.expect_tx mbarrier.complete_tx cp.async.mbarrier", .pipe = kMemory, .sync = Sync::Mbarrier,
     .effects = {kUpdate}, .addressing = Mbarrier, .ordering = Ordering::Relaxed, .scope = Scope::Block, .polls = true,
     .arrives_only = true},
    {.names = "mbarrier.test_wait mbarrier.try_wait", .pipe = kMemory, .has_result = true, .sync = Sync::Mbarrier,
     .effects = {kRead}, .addressing = Mbarrier, .ordering = Ordering::Acquire, .scope = Scope::Block, .polls = true},
    computes("mbarrier.pending_count", Pipe::Integer, Opaque),

    // Textures and surfaces.
    {.names = "tex tld4 txq suq", .pipe = Pipe::Texture, .has_result = true, .effects = {kRead}, .addressing = Clamped},
    {.names = "suld", .pipe = Pipe::Texture, .has_result = true, .effects = {kRead}, .addressing = Surface},
    {.names = "sust", .pipe = Pipe::Texture, .effects = {kWrite}, .addressing = Surface},
    {.names = "sust.p", .pipe = Pipe::Texture, .effects = {kWrite}},
    {.names = "sured", .pipe = Pipe::Texture, .effects = {kUpdate}, .ordering = Ordering::Relaxed},

    // Tensor cores. Those of tcgen05 run only on a GPU, and their flops are not counted.
    computes("mma wmma.mma", Pipe::Tensor, AcrossLanes, 2),
    {.names = "wmma.load", .pipe = kMemory, .has_result = true, .effects = {kRead}, .addressing = Tile},
    {.names = "wmma.store", .pipe = kMemory, .effects = {kWrite}, .addressing = Tile},
    {.names = "ldmatrix", .pipe = kMemory, .has_result = true, .effects = {kRead}, .addressing = Rows},
    {.names = "stmatrix", .pipe = kMemory, .effects = {kWrite}, .addressing = Rows},
    {.names = "wgmma.mma_async", .pipe = Pipe::Tensor, .has_result = true, .formula = AcrossLanes, .flops = 2,
     .addressing = Descriptor, .reads_descriptors = true},
    {.names = "wgmma.fence", .pipe = Pipe::Control},
    {.names = "tcgen05.ld", .pipe = kMemory, .has_result = true, .effects = {kRead}},
    {.names = "tcgen05.st tcgen05.alloc", .pipe = kMemory, .effects = {kWrite}},
    {.names = "tcgen05", .pipe = Pipe::Tensor},
    {.names = "tcgen05.mma tcgen05.cp", .pipe = Pipe::Tensor, .effects = {kWrite, kRead, kRead},
     .reads_descriptors = true},
});
// clang-format on

}  // namespace

std::span<const Row> instruction_table() { return kRows; }

}  // namespace wg::ptx
