#include <link.h>
#include <unistd.h>
#include <unwind.h>
#include <charconv>
#include <span>

#include "engine/base/error.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/host/backtrace.hpp"
#include "runtime/host/memory.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

constexpr unsigned kDeepestFrame = 80;

struct Image {
  Address bias = 0;
  Address begin = UINT64_MAX;
  Address end = 0;
};

Image program_image() {
  Image image;
  const auto visit_first = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& found = *static_cast<Image*>(data);
    found.bias = info->dlpi_addr;
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      found.begin = std::min(found.begin, found.bias + segment.p_vaddr);
      found.end = std::max(found.end, found.bias + segment.p_vaddr + segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(visit_first, &image);
  return image;
}

}  // namespace

bool is_in_program(Address address) {
  static const Image image = program_image();
  return address >= image.begin && address < image.end;
}

std::vector<Address> program_frames() {
  if (is_script()) return {ScriptLine::current()};
  struct Walk {
    std::vector<Address> frames;
    unsigned depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* data) {
    static const Address bias = program_image().bias;
    auto& [frames, depth] = *static_cast<Walk*>(data);
    int was_interrupted = 0;
    const Address next = _Unwind_GetIPInfo(frame, &was_interrupted);
    const Address current = was_interrupted != 0 ? next : next - 1;  // One byte back is still inside the call.
    if (is_in_program(current)) frames.push_back(current - bias);
    return ++depth < kDeepestFrame ? _URC_NO_REASON : _URC_NORMAL_STOP;
  };
  _Unwind_Backtrace(visit, &walk);
  return std::move(walk.frames);
}

// In another process, since lines are wanted up to the last moment of exit. By then a library in this one, such as
// cpptrace, has destroyed its tables.
std::vector<std::vector<ptx::SourceLine>> lines_of_frames(const std::vector<Address>& frames) {
  ProcessRequest request{{compile::toolkit().binary_tool("addr2line"), "--addresses", "--inlines", "-e",
                          fmt::format("/proc/{}/exe", getpid())}};
  for (const Address frame : frames) request.arguments.push_back(fmt::format("{:x}", frame));
  const std::string output = frames.empty() ? "" : run_process(request).output;

  std::vector<std::vector<ptx::SourceLine>> lines;
  for (std::size_t at = 0, end = 0; (end = output.find('\n', at)) != std::string::npos; at = end + 1) {
    const std::string_view row = std::string_view(output).substr(at, end - at);
    const std::size_t colon = row.rfind(':');
    if (colon == std::string_view::npos) {
      lines.emplace_back();
    } else if (!lines.empty()) {
      ptx::SourceLine& line = lines.back().emplace_back(std::string(row.substr(0, colon)));
      std::from_chars(row.begin() + colon + 1, row.end(), line.line);
    }
  }
  lines.resize(frames.size());
  return lines;
}

}  // namespace wg::runtime
