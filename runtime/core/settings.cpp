#include "runtime/core/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "engine/base/error.hpp"
#include "engine/base/file_names.hpp"
#include "engine/base/paths.hpp"
#include "engine/run/left_out.hpp"
#include "runtime/host/ranks.hpp"

namespace wg::runtime {
namespace {

constexpr std::uint64_t kMaxDevices = 16;

std::string text_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::uint64_t number_of(const char* variable, std::uint64_t value = 0) {
  const std::string text = text_of(variable);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size())) {
    fail("{} takes a whole number from 0 up, not \"{}\"", variable, text);
  }
  return value;
}

/// The program may change its folder before it ends. Each MPI rank has a file of its own.
std::filesystem::path output_of(const char* variable) {
  const std::string text = text_of(variable);
  refuse_source(variable, to_path(text));
  if (text.empty()) return {};
  std::filesystem::path path = std::filesystem::absolute(to_path(text));
  if (const std::optional<Rank> rank = mpi_rank(); rank && !text.starts_with("/dev/"))
    path.replace_extension(fmt::format(".rank{}{}", rank->index, to_utf8(path.extension())));
  return path;
}

/// A submission that is being marked must not learn where its report goes, or it could write one of its own.
std::filesystem::path report_path() {
  char* secret = std::getenv("WARPGLASS_SECRET_REPORT");
  if (secret == nullptr) return output_of("WARPGLASS_REPORT");
  std::filesystem::path path = to_path(secret);
  std::memset(secret, 0, std::strlen(secret));
  return path;
}

}  // namespace

Settings read_settings() {
  Settings settings{.fast = number_of("WARPGLASS_FAST") != 0,
                    .coverage = run::coverage_named(text_of("WARPGLASS_CHECK"), "WARPGLASS_CHECK"),
                    .profile = number_of("WARPGLASS_PROFILE") != 0,
                    .hints = number_of("WARPGLASS_HINTS") != 0,
                    .quiet = number_of("WARPGLASS_QUIET") != 0,
                    .seed = number_of("WARPGLASS_SEED"),
                    .step_budget = number_of("WARPGLASS_STEP_BUDGET"),
                    .report = report_path(),
                    .capture = output_of("WARPGLASS_CAPTURE")};
  std::istringstream elements(text_of("WARPGLASS_EXPLAIN"));
  for (std::string element; elements >> element;) settings.explained.push_back(run::parse_element(element));
  if (settings.fast && !settings.explained.empty()) fail("--explain needs the counters that --fast leaves out");
  const std::uint64_t devices = number_of("WARPGLASS_DEVICE_COUNT", 1);
  if (devices < 1 || devices > kMaxDevices) fail("the device count must be from 1 to {}, not {}", kMaxDevices, devices);
  settings.device_count = static_cast<int>(devices);

  settings.target.device = text_of("WARPGLASS_DEVICE");
  const bool names_gpu =
      !settings.target.device.empty() && settings.target.device.find_first_not_of("0123456789") == std::string::npos;
  const std::string backend = text_of("WARPGLASS_BACKEND");
  if (backend == "gpu") {
    settings.target.backend = run::Backend::Gpu;
  } else if (backend != "cpu" && backend != "auto" && !backend.empty()) {
    fail("WARPGLASS_BACKEND takes auto, cpu or gpu, not \"{}\"", backend);
  } else if (backend == "cpu" || devices > 1 || (!settings.fast && !names_gpu)) {
    settings.target.backend = run::Backend::Cpu;  // So that a verdict is the same on every machine.
  }
  if (devices > 1 && backend == "gpu") fail("several devices can only be simulated: leave out --backend gpu");
  if (const std::optional<Rank> rank = mpi_rank();
      rank && settings.target.backend == run::Backend::Cpu && text_of("WARPGLASS_DEVICE_COUNT").empty()) {
    settings.device_count = std::clamp<int>(rank->on_this_machine, 1, kMaxDevices);  // So cudaSetDevice(rank) works.
  }
  run::require_fit(settings.coverage, settings.target, settings.fast, !settings.explained.empty());
  return settings;
}

}  // namespace wg::runtime
