#include "app/views/common/thread_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/text/format.hpp"
#include "app/ui/tiling.hpp"
#include "app/views/common/arrays.hpp"

namespace wg::app {
namespace {

constexpr std::uint64_t kMostSampled = 1 << 16;

}  // namespace

std::uint64_t global_index(const Shape& shape, ThreadId thread) {
  const Dim3 block = shape.grid.position_of(thread.block);
  const Dim3 local = shape.block.position_of(thread.thread);
  const std::uint64_t x = std::uint64_t{block.x} * shape.block.x + local.x;
  const std::uint64_t y = std::uint64_t{block.y} * shape.block.y + local.y;
  const std::uint64_t z = std::uint64_t{block.z} * shape.block.z + local.z;
  return (z * shape.grid.y * shape.block.y + y) * shape.grid.x * shape.block.x + x;
}

bool output_known(const Capture& capture, ThreadId thread) {
  return capture.totals && (capture.totals->stores.complete() || output_of(capture, thread));
}

const std::byte* bytes_of(const Capture& capture, Element element) {
  const Buffer& buffer = capture.buffers[element.buffer];
  return buffer.after->data() + element.index * buffer.type.size;
}

std::string assignment_text(const Capture& capture, Element element) {
  const Buffer& buffer = capture.buffers[element.buffer];
  const Address address = buffer.region.base + element.index * buffer.type.size;
  const std::string name =
      capture.kernel.is_python ? facts_of(capture, buffer.region).element_at(address) : element_name(capture, element);
  return fmt::format("{} = {}", name, element_text(bytes_of(capture, element), buffer.type));
}

OutputSummary summarize_outputs(const Capture& capture) {
  const std::uint64_t threads = capture.shape.threads();
  if (threads == 0) return {};
  const std::uint64_t stride = (threads + kMostSampled - 1) / kMostSampled;
  OutputSummary summary{.sampled = stride > 1, .pixels = true};
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  std::vector<std::uint64_t> writers(capture.buffers.size());
  const auto visit = [&](std::uint64_t number) {
    const std::uint64_t size = capture.shape.block.count();
    const std::optional<Element> output =
        output_of(capture, {number / size, static_cast<std::uint32_t>(number % size)});
    summary.some_silent |= !output;
    if (!output) return;
    const ptx::ValueType& type = capture.buffers[output->buffer].type;
    summary.any = true;
    summary.pixels &= type.scalar == ptx::Type::U8 && type.components >= 3;
    ++writers[output->buffer];
    if (const double value = scalar_at(bytes_of(capture, *output), type.scalar); std::isfinite(value)) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  };
  for (std::uint64_t first = 0; first < threads; first += stride) {
    visit(std::min(first + scatter(first) % stride, threads - 1));
  }
  if (summary.sampled) visit(threads - 1);
  if (low <= high) summary.low = low, summary.high = high;
  summary.buffer = std::ranges::max_element(writers) - writers.begin();
  return summary;
}

}  // namespace wg::app
