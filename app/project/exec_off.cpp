#include "app/project/exec.hpp"
#include "engine/base/error.hpp"
#include "engine/base/file_names.hpp"

namespace wg::app {

std::filesystem::path exec_path() { return {}; }

ProgramRun exec_program(const Project& project, const ProjectSetup& setup, const std::filesystem::path& /*capture*/,
                        Progress* /*progress*/) {
  if (is_python_script(project.variants.at(setup.variant).source)) {
    fail("Python cannot run here. On Linux, run `warpglass exec script.py --capture run.wgc`, and open run.wgc here.");
  }
  fail(
      "A whole program, with its host code, cannot run here. Warpglass can only show runs that were recorded "
      "beforehand, and there is none for this code with this device and these settings. Put them back as the lesson "
      "had them, or use the desktop app.");
}

}  // namespace wg::app
