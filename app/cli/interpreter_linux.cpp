#include <cstdlib>
#include <optional>
#include <string>

#include "app/cli/script.hpp"
#include "engine/base/error.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

fs::path find_interpreter() {
  const char* chosen = std::getenv("WARPGLASS_PYTHON");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  const std::string name = is_chosen ? chosen : "python3";
  std::error_code missing;
  const std::optional<fs::path> found = name.find('/') == std::string::npos ? find_program(name) : to_path(name);
  if (found && fs::is_regular_file(*found, missing)) return *found;
  if (is_chosen) fail("WARPGLASS_PYTHON is {}, and there is no such program. Set it to a Python interpreter", name);
  fail("a script needs Python, and python3 is not on PATH. Install it, or set WARPGLASS_PYTHON to an interpreter");
}

fs::path folder_of_libraries() {
  const fs::path folder = program_path().parent_path();
  return fs::exists(folder / "libwarpglass_runtime.so") ? folder : folder.parent_path() / "lib";
}

}  // namespace

ProcessRequest interpreter_for(const Script& script) {
  ProcessRequest request{.arguments = {to_utf8(find_interpreter()), to_utf8(data_directory() / "python/run_script.py"),
                                       to_utf8(folder_of_libraries())}};
  request.environment["WARPGLASS_PROGRAM"] = to_utf8(program_path());
  for (const std::string& folder : script.import_folders) request.arguments.push_back("-I" + folder);
  request.arguments.push_back(to_utf8(script.file));
  return request;
}

}  // namespace wg::app
