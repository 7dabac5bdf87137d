#include "engine/compile/programs/ptxas.hpp"

#include <algorithm>
#include <string_view>

#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::compile {

std::string with_register_limit(std::string ptx, std::uint32_t most_registers) {
  if (most_registers == 0) return ptx;
  for (std::size_t at = 0; (at = ptx.find(".entry ", at)) != std::string::npos;) {
    const std::size_t body = std::min(ptx.find_first_of("{;", at), ptx.size());
    const std::string_view head = std::string_view(ptx).substr(at, body - at);
    const bool has_bounds = head.find(".maxntid") != std::string::npos || head.find(".maxnreg") != std::string::npos;
    if (!has_bounds && ptx[body] == '{') ptx.insert(body, fmt::format(".maxnreg {}\n", most_registers));
    at = body;
  }
  return ptx;
}

Assembled assemble_as_told(const NvccLine& line, const std::string& ptx) {
  constexpr std::string_view kTarget = "\n.target ";
  const std::size_t target = ptx.find(kTarget) + kTarget.size();
  const TemporaryFolder folder;
  write_file(folder.path() / "in.ptx", ptx);
  ProcessRequest command{.arguments = {to_utf8(toolkit().root / "bin/ptxas"), "in.ptx", "-o", "out.cubin",
                                       "-arch=" + ptx.substr(target, ptx.find_first_of(",\n", target) - target)},
                         .directory = folder.path()};
  if (std::ranges::count(line.flags.others, "-rdc=true") != 0) command.arguments.emplace_back("--compile-only");
  command.arguments.insert(command.arguments.end(), line.ptxas_flags.begin(), line.ptxas_flags.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(result.output);
  return {read_file(folder.path() / "out.cubin"), result.output};
}

}  // namespace wg::compile
