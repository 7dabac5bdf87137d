#pragma once

#include <cstdint>

#include "engine/trace/memory.hpp"

// In a Python script the stack has only the interpreter's frames, so the interpreter is asked where its script is.

namespace wg::runtime {

/// A frame of a script, in place of an address.
struct ScriptFrame {
  std::uint32_t line = 0;    ///< 0 where none of the user's code is running.
  std::uint32_t source = 0;  ///< As CallSites::add_script_source numbers them.
};

/// Gives the calling thread's innermost frame in the user's files: its source in the high half, and its line.
using FindScriptFrame = Address (*)();

/// From now on the process is a script. Null is for an interpreter that is shutting down, and has no lines.
void use_script_frames(FindScriptFrame find);
bool is_script();

inline ScriptFrame script_frame_at(Address frame) {
  return {static_cast<std::uint32_t>(frame), static_cast<std::uint32_t>(frame >> 32)};
}

/// While one lives, program_frames() gives the line that the script was at when it was made. Make it before taking any
/// lock: it waits for the interpreter's, and may run any finalizer.
class ScriptLine {
 public:
  ScriptLine();
  ScriptLine(const ScriptLine&) = delete;
  ScriptLine& operator=(const ScriptLine&) = delete;
  ~ScriptLine();

  static Address current();

 private:
  Address outer_;
};

}  // namespace wg::runtime
