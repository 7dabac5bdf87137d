#include "app/views/editor/compiler_notice.hpp"

#include <utility>

#include "engine/compile/compiler.hpp"

namespace wg::app {

bool CompilerNotice::update(const Snapshot& now) {
  const Document& document = now.document;
  const LaunchState& launch = now.launch;
  if (std::exchange(seen_error_, launch.error) != launch.error) {
    const bool compiled = launch.program && launch.program->sources.front().text == document.source().text;
    error_is_compilers_ = !launch.error.empty() && launch.diagnostics.empty() && !compiled;
  }
  std::string words;
  if (document.is_cuda()) {
    if (!document.setup.target.remote) words = compile::compiler_in_use().why_missing();
    if (error_is_compilers_) words = launch.error;
  }
  return std::exchange(words_, words) != words;
}

}  // namespace wg::app
