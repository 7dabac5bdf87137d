// For python/warpglass/front_ends/cuda_tensors. PyTorch's operations run on the host, so that keeps a copy of each
// tensor in host memory, and says what happens to it.

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <span>

#include "runtime/core/memory/copies.hpp"
#include "runtime/core/memory/unwritten_output.hpp"
#include "runtime/core/process.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

constexpr ApiCall kDownload{"cuMemcpyDtoH", [](Status) { return "an error"; }};

}  // namespace

extern "C" {

/// Unless it has a name already.
void __warpglassNameAllocation(Address device, const char* name) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  Allocation* allocation = runtime.allocations.find(device);
  if (allocation != nullptr && allocation->name.empty())
    allocation->name = runtime.journal.allocation(allocation->index).name = name;
}

/// Takes no time, and is not on the timeline. The device has no work.
int __warpglassDiffers(Address device, const std::byte* host, std::size_t size) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  Bytes piece(std::min<std::size_t>(size, 1 << 20));
  for (std::size_t done = 0; done < size; done += piece.size()) {
    piece.resize(std::min(piece.size(), size - done));
    runtime.executor().read(device + done, piece);
    if (!std::ranges::equal(piece, std::span(host + done, piece.size()))) return 1;
  }
  return 0;
}

/// Returns whether it has brought bytes that nothing wrote. They are a finding only once they are used.
int __warpglassDownload(Address device, Address host, std::size_t size, const char* advice) {
  run_call(kDownload, [&](Runtime& runtime) {
    copy(runtime, {.to = {host}, .from = {device}, .extent = {size}, .told_uses = ToldUses{advice}}, std::nullopt);
  });
  return the_runtime().unwritten.among(host, size).empty() ? 0 : 1;
}

void __warpglassUse(Address host, std::size_t size) {
  const ScriptLine line;
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  runtime.unwritten.read(host, size);
  report_unwritten_uses(runtime);
}

void __warpglassOverwrite(Address host, std::size_t size) { the_runtime().unwritten.overwrite(host, size); }

void __warpglassMove(Address from, Address to, std::size_t size) { the_runtime().unwritten.copy(to, from, size); }

/// Of all launches so far. Later ones are modelled with more care, since the script may print their times.
void __warpglassKernelsTime(double* microseconds) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  runtime.times.expect_timing();
  *microseconds = runtime.journal.kernels().microseconds();
}

}  // extern "C"

}  // namespace wg::runtime
