#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>

#include "bench/bench.hpp"
#include "engine/base/error.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/process.hpp"

namespace wg::bench {
namespace {

std::map<std::string, double> seconds_by_kernel(const ProcessRequest& script) {
  const ProcessResult result = run_process(script);
  if (result.status != 0) fail("the script failed:\n{}", result.output);
  std::map<std::string, double> seconds;
  std::istringstream lines(result.output);
  for (std::string word, kernel; lines >> word;) {
    if (word == "seconds" && lines >> kernel) lines >> seconds[kernel];
  }
  return seconds;
}

}  // namespace

void against_triton() {
  const char* chosen = std::getenv("WARPGLASS_PYTHON");
  const std::string python = chosen != nullptr ? chosen : WARPGLASS_SOURCE "/.pixi/envs/python/bin/python";
  if (!std::filesystem::exists(python)) return note("skipped: run `pixi install -e python`");
  const std::string script = to_utf8(data_directory() / "bench/kernels/triton_kernels.py");
  const std::string warpglass = to_utf8(program_path().parent_path() / "warpglass");
  const auto theirs = seconds_by_kernel({.arguments = {python, script}, .environment = {{"TRITON_INTERPRET", "1"}}});
  const auto ours = seconds_by_kernel(
      {.arguments = {warpglass, "exec", "--quiet", script}, .environment = {{"WARPGLASS_PYTHON", python}}});
  for (const auto& [kernel, seconds] : ours)
    compare(kernel + ", launches a second, all checks", 1 / seconds, "Triton's interpreter", 1 / theirs.at(kernel), "",
            at_least(5));
}

}  // namespace wg::bench
