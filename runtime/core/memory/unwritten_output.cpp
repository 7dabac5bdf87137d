#include "runtime/core/memory/unwritten_output.hpp"

#include <algorithm>

#include "engine/analysis/findings/phrases.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

/// Where no kernel has told the type, a stretch of this many bytes is more than a struct's padding.
constexpr std::uint32_t kUntypedElement = 16;

/// The whole elements of a copy that nothing wrote.
struct Gaps {
  std::uint64_t element = 0;  ///< Its size.
  std::uint64_t count = 0;
  Address first = 0;
  Address last = 0;
  std::vector<ByteRange> in_target;
};

Gaps find_gaps(Runtime& runtime, const Copy& copy, const Allocation& source) {
  const bool typed = source.type.size != 0;
  const std::uint64_t element = typed ? source.type.size : std::min<std::uint64_t>(kUntypedElement, copy.extent.width);
  Gaps gaps{element};
  copy.extent.for_rows(copy.from, [&](std::uint64_t number, Address row) {
    const std::vector<bool> written = runtime.executor().written(row, copy.extent.width);
    const std::uint64_t skipped = typed && !source.pitched ? (element - (row - source.base) % element) % element : 0;
    for (std::uint64_t at = skipped; at + element <= written.size(); at += element) {
      std::uint64_t byte = 0;
      while (byte < element && !written[at + byte]) ++byte;
      if (byte < element) continue;
      gaps.last = row + at;
      if (gaps.count++ == 0) gaps.first = gaps.last;
      const Address target = copy.extent.row_address(copy.to, number) + at;
      if (gaps.in_target.empty() || gaps.in_target.back().end != target) gaps.in_target.push_back({target});
      gaps.in_target.back().end = target + element;
    }
  });
  return gaps;
}

Finding describe_gaps(Runtime& runtime, const Gaps& gaps, const Allocation& source, const std::string& call,
                      CallSite site) {
  const std::string name = source.label();
  const std::uint64_t first = gaps.first - source.base;
  std::string what = fmt::format("{} of {}, from byte {} on", counted(gaps.count * gaps.element, "byte"), name, first);
  if (source.type.size != 0) {
    what = gaps.count == 1 ? fmt::format("{}[{}]", name, first / gaps.element)
                           : fmt::format("{} of {} between index {} and {}", counted(gaps.count, "element"), name,
                                         first / gaps.element, (gaps.last - source.base) / gaps.element);
  }
  Finding finding{
      .kind = FindingKind::UnwrittenOutput,
      .place = runtime.sites.line(site),
      .message = fmt::format("{} brings back {}, which nothing wrote", call, what),
      .advice = "No kernel has used it: check that the launch comes first, succeeds, and takes this pointer."};
  if (!source.last_launch) return finding;
  const ptx::SourceLine launch = finding.related.emplace_back(runtime.sites.line(source.last_launch->site));
  finding.advice = fmt::format("The launch on {} has {}", analysis::name_line(launch, finding.place),
                               counted(source.last_launch->threads, "thread"));
  // A grid that is too small leaves out the end, from the first index that has no thread.
  const bool lacks_threads = source.type.size != 0 && source.last_launch->threads < source.size / gaps.element &&
                             gaps.count >= (source.size / gaps.element - source.last_launch->threads) &&
                             (gaps.last - source.base) / gaps.element >= source.last_launch->threads;
  finding.advice += lacks_threads
                        ? fmt::format(
                              " for {}. Check that the grid covers every element, as with `(n + block - 1) / "
                              "block` blocks.",
                              counted(source.size / gaps.element, "element"))
                        : ", and none of them writes there. If that is meant, clear the buffer with cudaMemset first.";
  return finding;
}

/// The compiler announces no load for a struct that is passed by value, and std::string reads text inside its library.
/// A buffer that no kernel has had, as in a test of bandwidth, gives no reason to think of either.
bool could_be_read_unseen(const Allocation& source) {
  const ptx::ValueType& type = source.type;
  if (type.size == 0 && !source.last_launch) return false;
  return type.scalar == ptx::Type::None || type.components != 1 || type.name == "char";
}

/// A script that takes a slice may know what was written. Not if that is nothing, or one element for each thread.
bool is_sliced_away(Runtime& runtime, const Gaps& gaps, const Allocation& source, CallSite site) {
  const std::uint64_t written = source.size / gaps.element - gaps.count;
  return source.last_launch && written != source.last_launch->threads && runtime.sites.reads_only_part(site);
}

/// A Python library may allocate and download an array of its own within one call.
bool is_librarys_own(const Allocation& source, CallSite site) {
  return is_script() && source.site == site && !source.last_launch;
}

void follow_download(Runtime& runtime, const Copy& copy, const Allocation& source, const std::string& call,
                     CallSite site) {
  if (source.pitched && copy.extent.width > source.row_bytes) return;  // Padding goes along.
  Gaps gaps = find_gaps(runtime, copy, source);
  if (gaps.count == 0 || is_librarys_own(source, site) || is_sliced_away(runtime, gaps, source, site)) return;
  Finding finding = describe_gaps(runtime, gaps, source, call, site);
  if (copy.told_uses) {
    if (!copy.told_uses->advice.empty()) finding.advice = copy.told_uses->advice;
    return runtime.unwritten.add({site, std::move(finding), std::move(gaps.in_target), {}});
  }
  if (!is_host_code_seen()) return runtime.journal.report(finding);
  const ByteRange target{copy.to.address, copy.to.address + copy.extent.reach(copy.to)};
  runtime.unwritten.add(
      {site, std::move(finding), std::move(gaps.in_target), could_be_read_unseen(source) ? target : ByteRange()});
}

/// Bytes that go back to the device are still unwritten there, as if they were copied from a fresh allocation.
void follow_upload(Runtime& runtime, Address to, Address from, std::uint64_t size) {
  const std::vector<ByteRange> ranges = runtime.unwritten.among(from, size);
  if (ranges.empty()) return;
  Executor& executor = runtime.executor();
  const Address fresh = executor.allocate(Watch::kPage, AllocationKind::Device, "");
  for (const ByteRange range : ranges) executor.copy(range.begin - from + to, fresh, range.end - range.begin);
  executor.free(fresh);
}

}  // namespace

void follow_unwritten(Runtime& runtime, const Copy& copy, const std::string& call, CallSite site) {
  if (copy.to.array || !runtime.checking()) return;
  const Allocation* target = runtime.allocations.find(copy.to.address);
  const Allocation* source = copy.from.array ? nullptr : runtime.allocations.find(copy.from.address);
  const bool from_host = !copy.from.array && (source == nullptr || !source->on_device());
  const bool to_host = target == nullptr || !target->on_device();
  copy.extent.for_rows(copy.to, [&](std::uint64_t row, Address to) {
    const Address from = copy.extent.row_address(copy.from, row);
    if (to_host && from_host) {
      runtime.unwritten.copy(to, from, copy.extent.width);
    } else if (to_host) {
      runtime.unwritten.overwrite(to, copy.extent.width);
    } else if (from_host) {
      follow_upload(runtime, to, from, copy.extent.width);
    }
  });
  const bool to_managed = target != nullptr && target->kind == Allocation::Kind::Managed;
  if (to_host && !to_managed && !from_host && source != nullptr) follow_download(runtime, copy, *source, call, site);
}

void report_unwritten_uses(Runtime& runtime) {
  for (auto& [finding, frames] : runtime.unwritten.take_uses()) {
    if (const ptx::SourceLine use = frames.empty() ? ptx::SourceLine() : runtime.sites.line(runtime.sites.at(frames));
        use.line != 0) {
      finding.message += fmt::format(", and host code uses that on {}", analysis::name_line(use, finding.place));
      finding.related.push_back(use);
    }
    runtime.journal.report(finding);
  }
}

}  // namespace wg::runtime
