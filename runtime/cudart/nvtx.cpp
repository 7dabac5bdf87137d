// What engine/compile/include/nvtx3/nvToolsExt.h calls. Ranges only label the timeline, so these are no calls of CUDA:
// they take no modelled time, and do nothing unless a capture is wanted.

#include <filesystem>
#include <mutex>
#include <string>

#include "engine/base/paths.hpp"
#include "runtime/cudart/calls.hpp"

namespace wg::runtime::cudart {
namespace {

/// As the header numbers them.
enum class RangeAction : int { Mark, Start, End, Push, Pop };

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::string narrow(const wchar_t* text) {
  std::u32string points;
  for (; *text != 0; ++text) {
    const auto point = static_cast<char32_t>(*text);
    points += point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF) ? U'\uFFFD' : point;
  }
  return to_utf8(std::filesystem::path(points));
}

}  // namespace

extern "C" {

/// A copy in UTF-8 that lasts. It serves as the handle of a domain or a registered string.
const char* __warpglassNvtxKeep(const char* text, const wchar_t* wide) {
  Runtime& runtime = the_runtime();
  if (runtime.settings.capture.empty()) return "";
  const std::scoped_lock lock(runtime.mutex);
  return runtime.ranges.keep(wide != nullptr ? narrow(wide) : text_or_empty(text));
}

/// `value` is a new range's colour, or the id of one that ends.
std::uint64_t __warpglassNvtx(RangeAction action, const char* domain, const char* text, std::uint64_t value) {
  Runtime& runtime = the_runtime();
  if (runtime.settings.capture.empty()) return 0;
  const std::scoped_lock lock(runtime.mutex);
  const Ranges::Moment now = runtime.moment();
  const HostRange range{.kind = action == RangeAction::Mark ? HostRange::Kind::Mark : HostRange::Kind::Range,
                        .name = text_or_empty(text),
                        .domain = text_or_empty(domain),
                        .color = static_cast<std::uint32_t>(value)};
  if (action == RangeAction::Mark || action == RangeAction::Start)
    return runtime.ranges.begin(range, runtime.sites.here(), now);
  if (action == RangeAction::End) runtime.ranges.end(value, now);
  if (action == RangeAction::Push) runtime.ranges.push(range, runtime.sites.here(), now);
  if (action == RangeAction::Pop) runtime.ranges.pop(range.domain, now);
  return 0;
}

void __warpglassNvtxNameStream(const void* handle, const char* name) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  if (runtime.stream_handles.contains(handle))
    runtime.journal.stream(runtime.stream_handles.at(handle)->id).name = text_or_empty(name);
}

}  // extern "C"

}  // namespace wg::runtime::cudart
