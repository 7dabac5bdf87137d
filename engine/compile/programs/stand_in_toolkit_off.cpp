#include "engine/base/error.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"

namespace wg::compile {
namespace {

[[noreturn]] void refuse_projects() {
  fail(
      "Warpglass can stand in for the CUDA toolkit only on Linux, where it builds whole programs. Install it on a "
      "Linux "
      "computer, or on Windows in WSL, and run this command there");
}

}  // namespace

std::filesystem::path stand_in_toolkit() { refuse_projects(); }
ProcessRequest in_stand_in_toolkit(const std::vector<std::string>& /*command*/) { refuse_projects(); }
ProcessResult stand_in_for_linker(const std::vector<std::string>& /*words*/) { refuse_projects(); }
std::string nvcc_steps(const NvccLine& /*line*/) { refuse_projects(); }

}  // namespace wg::compile
