#include "app/cli/script.hpp"
#include "engine/base/error.hpp"

namespace wg::app {

ProcessRequest interpreter_for(const Script& /*script*/) {
  fail(
      "a Python script is run on Linux, because it needs Warpglass's stand-in for NVIDIA's driver, which is made only "
      "for Linux. Install Warpglass in WSL or on another computer, and give --remote-prefix \"wsl -e\" or --remote "
      "HOST");
}

}  // namespace wg::app
