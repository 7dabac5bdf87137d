#include "app/cli/command.hpp"
#include "app/marking/mark_file.hpp"
#include "engine/compile/programs/stand_in_toolkit.hpp"
#include "engine/run/remote/address.hpp"

namespace wg::app {

// Declares the function `make`, which the command's own file defines, and gives its row.
#define WG_COMMAND(name, make, summary)      \
  extern std::unique_ptr<Subcommand> make(); \
  commands.push_back({name, summary, make})

std::vector<SubcommandEntry> all_commands() {
  std::vector<SubcommandEntry> commands;
  // In the order of --help.
  WG_COMMAND("", make_window_command, "Open the window");
  WG_COMMAND("run", make_run_command, "Run one launch of a kernel, or a lesson with its checks");
  WG_COMMAND("profile", make_profile_command, "Predict how long a launch or a program's kernels take, and say why");
  WG_COMMAND("compare", make_compare_command, "Run one launch on the simulator and on a GPU, and show what differs");
  WG_COMMAND("devices", make_devices_command, "List the GPUs and the simulated profiles");
  WG_COMMAND("calibrate", make_calibrate_command, "Measure how fast your GPU is, and write its profile");
  WG_COMMAND("exec", make_exec_command, "Build and run a whole CUDA program, and report its mistakes");
  WG_COMMAND("nvcc", make_nvcc_command, "Stand in for nvcc in a Makefile");
  WG_COMMAND("shell", make_shell_command, "Start a shell in which make and CMake find Warpglass as the CUDA toolkit");
  WG_COMMAND("filter", make_filter_command, "Send an image through a filter kernel");
  WG_COMMAND("render", make_render_command, "Draw a view into a file, with no display");
  WG_COMMAND("lessons", make_lessons_command, "List the lessons");
  WG_COMMAND("new-lesson", make_new_lesson_command, "Start a lesson of your own from a file and its launch");
  WG_COMMAND("challenges", make_challenges_command, "List the challenges, and those that you have passed");
  WG_COMMAND("grade", make_grade_command, "Mark a file, or a whole class, against a challenge");
  WG_COMMAND("export", make_export_command, "Write a lesson as a project for plain nvcc, or the course as a web site");
  WG_COMMAND("serve", make_serve_command, "Serve the course to browsers, and compile their kernels");
  WG_COMMAND("doctor", make_doctor_command, "Check the toolkit, driver, OpenGL and interop, and say what to do");
  WG_COMMAND(run::kRemoteEndCommand, make_remote_end_command, "");
  WG_COMMAND(kMarkerCommand, make_marker_command, "");
  WG_COMMAND(compile::kLinkerCommand, make_linker_command, "");
  WG_COMMAND("folders", make_folders_command, "");
  WG_COMMAND("buffers", make_buffers_command, "");
  return commands;
}

#undef WG_COMMAND

}  // namespace wg::app
