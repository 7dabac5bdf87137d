#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/trace/host_timeline.hpp"

namespace wg {

/// What a .wgc file holds: launches by themselves, or a whole program's run. docs/contributing/formats.md has the
/// format.
struct Recording {
  static constexpr std::uint32_t kVersion = 4;
  static constexpr std::uint64_t kMaxBytes = std::uint64_t{sizeof(void*) == 8 ? 8 : 1} << 30;  ///< Before compression.

  std::vector<std::shared_ptr<const Capture>> launches;  ///< Empty for a program, whose events have its launches.
  std::uint32_t shown = 0;                               ///< The one of them to open on.
  std::optional<HostTimeline> host;
  std::string output;  ///< What a program printed, if it was run from the window.
};

/// Replaces the file atomically. Throws Error.
void write_recording(const std::filesystem::path& path, const Recording& recording);
/// Reads that file and no other, and runs nothing. Throws Error unless every size and index in it is consistent.
Recording read_recording(const std::filesystem::path& path);

/// The same, without the file's header and compression.
std::string encode_recording(const Recording& recording);
Recording decode_recording(std::string_view bytes);

}  // namespace wg
