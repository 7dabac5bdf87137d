#include "runtime/host/script_lines.hpp"

#include <atomic>

namespace wg::runtime {
namespace {

// CUDA's functions take no context.
std::atomic<bool> runs_script;
std::atomic<FindScriptFrame> find_script_frame;
thread_local Address noted_frame = 0;

}  // namespace

void use_script_frames(FindScriptFrame find) {
  runs_script = true;
  find_script_frame = find;
}

bool is_script() { return runs_script; }

ScriptLine::ScriptLine() : outer_(noted_frame) {
  if (const FindScriptFrame find = find_script_frame) noted_frame = find();
}

ScriptLine::~ScriptLine() { noted_frame = outer_; }

Address ScriptLine::current() { return noted_frame; }

}  // namespace wg::runtime
