#include <cstdlib>
#include <string>

#include "bench/bench.hpp"
#include "engine/base/error.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/process.hpp"

namespace wg::bench {
namespace {

double millions_a_second(const ProcessRequest& script) {
  constexpr std::string_view kLabel = "rate ";
  const ProcessResult result = run_process(script);
  if (result.status != 0) fail("the script failed:\n{}", result.output);
  return std::stod(result.output.substr(result.output.rfind(kLabel) + kLabel.size())) / 1e6;
}

}  // namespace

void against_numba() {
  const char* chosen = std::getenv("WARPGLASS_PYTHON");
  const std::string python = chosen != nullptr ? chosen : WARPGLASS_SOURCE "/.pixi/envs/python/bin/python";
  if (!std::filesystem::exists(python)) return note("skipped: run `pixi install -e python`");
  const std::string script = to_utf8(data_directory() / "bench/kernels/numba_product.py");
  const std::string warpglass = to_utf8(program_path().parent_path() / "warpglass");
  // Numba's simulator would take most of a minute for the larger one.
  const double theirs =
      millions_a_second({.arguments = {python, script, "96"}, .environment = {{"NUMBA_ENABLE_CUDASIM", "1"}}});
  const double ours = millions_a_second({.arguments = {warpglass, "exec", "--quiet", script, "--", "256"},
                                         .environment = {{"WARPGLASS_PYTHON", python}}});
  compare("multiply-adds a second, all checks, 256", ours, "Numba's simulator, 96", theirs, "M", at_least(200));
}

}  // namespace wg::bench
