#include <execinfo.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <charconv>
#include <span>

#include "engine/base/error.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/failure.hpp"
#include "runtime/host_process.hpp"

namespace wg::runtime {
namespace {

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

std::vector<Address> program_frames() {
  static const Image image = program_image();
  std::array<void*, 80> stack{};
  std::vector<Address> frames;
  for (const void* frame : std::span(stack.data(), backtrace(stack.data(), stack.size()))) {
    // One byte back is still inside the call.
    if (address_of(frame) > image.begin && address_of(frame) <= image.end)
      frames.push_back(address_of(frame) - 1 - image.bias);
  }
  return frames;
}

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

std::optional<Address> end_of_frame(Address address) {
  struct Search {
    Address address;
    std::optional<Address> end;
  } search{address};
  if (address < address_of(&search)) return std::nullopt;
  const auto visit = [](_Unwind_Context* frame, void* data) {
    auto& found = *static_cast<Search*>(data);
    if (_Unwind_GetCFA(frame) > found.address) found.end = _Unwind_GetCFA(frame);
    return found.end ? _URC_NORMAL_STOP : _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &search);
  return search.end;
}

Address page_of(Address address) { return address & ~static_cast<Address>(sysconf(_SC_PAGESIZE) - 1); }

void set_rights(Address page, PageRights rights) {
  mprotect(pointer_to(page), 1,
           rights == PageRights::None   ? PROT_NONE
           : rights == PageRights::Read ? PROT_READ
                                        : PROT_READ | PROT_WRITE);
}

bool is_mapped(Address base, std::uint64_t size) {
  const Address page = page_of(base);
  return base + size >= base && msync(pointer_to(page), base - page + size, MS_ASYNC) == 0;
}

}  // namespace wg::runtime
