// What the Python package asks of the program: folders, and buffers.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/command.hpp"
#include "app/files/npy.hpp"
#include "engine/base/paths.hpp"
#include "engine/run/report.hpp"
#include "engine/trace/recording.hpp"

namespace wg::app {
namespace {

/// A package manager may start the program through another, so its place on PATH tells nothing.
class FoldersCommand final : public Subcommand {
 public:
  void declare(Options& /*options*/) override {}

  int run() override {
    const std::filesystem::path own = program_path().parent_path();
    const bool is_installed = own.filename() == "bin";
    fmt::print("{}", run::json_list({{{"name", std::string("data")}, {"path", to_utf8(data_directory())}},
                                     {{"name", std::string("libraries")},
                                      {"path", to_utf8(is_installed ? own.parent_path() / "lib" : own)}}}));
    return kExitClean;
  }
};

/// That of a script's array, if it fills its buffer row by row.
std::optional<std::vector<std::uint64_t>> dense_shape(const ptx::Parameter& parameter, const Buffer& buffer) {
  if (parameter.axes.empty() || buffer.type.scalar == ptx::Type::None || buffer.type.components != 1) return {};
  std::vector<std::uint64_t> shape;
  std::uint64_t bytes = buffer.type.size;
  for (const ptx::Axis& axis : std::views::reverse(parameter.axes)) {
    if (axis.extent != 1 && std::cmp_not_equal(axis.stride, bytes)) return {};
    bytes *= axis.extent;
    shape.insert(shape.begin(), axis.extent);
  }
  return bytes == buffer.after->size() ? std::optional(shape) : std::nullopt;
}

class BuffersCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.require("CAPTURE", capture_, "A .wgc file");
    options.require("FOLDER", folder_, "Where to write each buffer after each launch, as a .npy file");
  }

  int run() override {
    const Recording recording = read_recording(capture_);
    for (const auto& launch : recording.launches) write(*launch);
    if (recording.host) {
      for (const HostEvent& event : recording.host->events) {
        if (event.capture) write(*event.capture);
      }
    }
    fmt::print("{}", run::json_list(rows_));
    return kExitClean;
  }

 private:
  void write(const Capture& launch) {
    std::vector<std::string> names;
    std::vector<std::string> files;
    for (const Buffer& buffer : launch.buffers) {
      const auto parameter = std::ranges::find(launch.kernel.parameters, buffer.name, &ptx::Parameter::name);
      const bool is_argument = parameter != launch.kernel.parameters.end();
      // A library's headers bring many variables that no kernel touches.
      if (!buffer.after || (!is_argument && buffer.after == buffer.before)) continue;
      const std::filesystem::path file = folder_ / fmt::format("{}-{}.npy", rows_.size(), names.size());
      if (const auto shape = is_argument ? dense_shape(*parameter, buffer) : std::nullopt) {
        write_npy(file, buffer.type.scalar, *shape, *buffer.after);
      } else {
        write_npy(file, buffer.type, *buffer.after);
      }
      names.push_back(buffer.name);
      files.push_back(to_utf8(file));
    }
    rows_.push_back({{"kernel", launch.kernel.name}, {"names", names}, {"files", files}});
  }

  std::filesystem::path capture_;
  std::filesystem::path folder_;
  std::vector<std::vector<run::JsonField>> rows_;
};

}  // namespace

std::unique_ptr<Subcommand> make_folders_command() { return std::make_unique<FoldersCommand>(); }
std::unique_ptr<Subcommand> make_buffers_command() { return std::make_unique<BuffersCommand>(); }

}  // namespace wg::app
