#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "engine/run/report.hpp"
#include "engine/trace/recording.hpp"

namespace wg::runtime {

/// The launches and findings between two points of a program: a block of Python's `warpglass.watch()`.
class Period {
 public:
  explicit Period(bool silent) : is_silent(silent) {}

  /// For the next launch's buffers.
  std::uint64_t snapshot_budget() const;
  void add_launch(const std::shared_ptr<const Capture>& capture);
  void add_finding(const Finding& finding);
  void add_hint(const Finding& hint);
  /// The capture only if there was a launch. Throws Error.
  void write(const std::filesystem::path& report, const std::filesystem::path& capture);

  const bool is_silent;  ///< Its findings are not printed.
  std::string problem;   ///< The first thing that Warpglass could not do.

 private:
  bool is_new(const Finding& finding);

  run::Report report_;
  Recording recording_;
  std::size_t launches_ = 0;
  std::uint64_t snapshot_bytes_ = 0;
  std::set<std::tuple<FindingKind, std::string, std::uint32_t, std::uint32_t>> seen_;
};

/// The one that is open, if any. It is used under the runtime's mutex.
std::unique_ptr<Period>& open_period();
void begin_period(bool silent);

/// Whether a period has ever begun. The process then outlives whatever its kernels do: no error is sticky, and where a
/// program would be stopped, only the work in hand is.
bool is_watched();
struct WorkStopped {};
/// Keeps it for the open period, or else prints it.
void note_problem(std::string_view problem);
/// Runs a stream's work, and returns its duration.
double run_unless_stopped(const std::function<double()>& work);

}  // namespace wg::runtime
