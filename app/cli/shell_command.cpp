#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/command.hpp"
#include "engine/base/streams.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"

namespace wg::app {
namespace {

class ToolkitShell final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.add("COMMAND", command_, "After --: a command to run in place of a shell, such as make");
  }

  /// The command has options of its own, so the parser sees only what is before it.
  void intercept(std::vector<std::string>& words) override {
    const auto start =
        std::ranges::find_if(words, [](const std::string& word) { return word == "--" || !word.starts_with('-'); });
    if (start != words.end()) command_.assign(start + (*start == "--" ? 1 : 0), words.end());
    words.erase(start, words.end());
  }

  int run() override { return run_process(compile::in_stand_in_toolkit(command_)).status; }

 private:
  std::vector<std::string> command_;
};

class LinkStep final : public Subcommand {
 public:
  void declare(Options& /*options*/) override {}
  void intercept(std::vector<std::string>& words) override { words_ = std::exchange(words, {}); }

  int run() override {
    const ProcessResult result = compile::stand_in_for_linker(words_);
    print_error(result.output);
    return result.status;
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Subcommand> make_shell_command() { return std::make_unique<ToolkitShell>(); }
std::unique_ptr<Subcommand> make_linker_command() { return std::make_unique<LinkStep>(); }

}  // namespace wg::app
