// The one place that decides when the document is launched.

#include <utility>

#include "app/session/handlers/state.hpp"
#include "app/session/links/link_limits.hpp"
#include "engine/run/remote/remote.hpp"

namespace wg::app {
namespace {

using SharedProject = std::shared_ptr<const Project>;

void show_run(SessionState& state) {
  const std::shared_ptr<const ProjectRun> run = state.now.launch.run;
  const std::size_t index = state.now.document.launch;
  cmd::show_capture(run && index < run->captures.size() ? run->captures[index] : nullptr)(state);
}

void take_program(SessionState& state, const std::shared_ptr<const ptx::Program>& program) {
  LaunchState& launch = state.now.launch;
  launch.program = program;
  launch.error.clear();
  launch.diagnostics.clear();
  guess_shape(*state.now.document.project, *program, state.now.document.setup);
}

Worker::Finish accept(SessionState& state, ProjectRun run) {
  return [&state, result = std::make_shared<const ProjectRun>(std::move(run))] {
    take_program(state, result->program);
    state.now.launch.run = result;
    if (const auto& remote = result->setup.target.remote) list_machine(state, remote->address());  // It may be back.
    show_run(state);
  };
}

void submit(SessionState& state, SharedProject project, ProjectSetup setup) {
  state.launcher.submit(
      [&state, project = std::move(project), setup = std::move(setup)](Progress& progress) -> Worker::Finish {
        try {
          return accept(state, run_project(state.engine, *project, setup, &progress));
        } catch (const compile::CompileError&) {
          throw;
        } catch (const run::ConnectionError&) {
          throw;
        } catch (const Error&) {
          // The launch panel needs the kernel's signature, so that the user can mend the argument that was refused.
          return [&state, program = compile_project(*project, setup, &progress), error = std::current_exception()] {
            take_program(state, program);
            std::rethrow_exception(error);
          };
        }
      });
}

/// On the last run's buffers.
void submit_next_round(SessionState& state) {
  const Document& document = state.now.document;
  state.launcher.submit([&state, project = document.project, values = document.setup.values,
                         last = state.now.launch.run](Progress& progress) {
    ProjectRun next = *last;
    next.setup.values = values;
    run_round(state.engine, *project, next, &progress);
    return accept(state, std::move(next));
  });
}

void compile_only(SessionState& state) {
  Snapshot& now = state.now;
  if (now.document.is_script()) return;
  if (now.shown_run() != nullptr) cmd::show_capture(nullptr)(state);
  now.launch.run.reset();
  state.launcher.submit([&state, project = now.document.project, setup = now.document.setup](Progress& progress) {
    return [&state, program = compile_project(*project, setup, &progress)] { take_program(state, program); };
  });
}

/// A program's run says nothing of code or settings that came after it. Trying one kernel alone changes neither.
bool program_run_is_outdated(const SessionState& state, SessionState::Due due) {
  const Document& document = state.now.document;
  if (document.runs_unasked() && state.now.layout.stage() == ViewId::Host) return false;  // The next is on its way.
  return document.source().text != state.program_source || (due.change && !(due.launch && document.own_file()));
}

/// Returns whether anything was due.
bool start_what_is_due(SessionState& state) {
  Snapshot& now = state.now;
  Document& document = now.document;
  LaunchState& launch = now.launch;
  const auto [changed, asked] = std::exchange(state.due, {});
  const bool can_preview =
      (changed || launch.previewing) && now.layout.stage() == ViewId::Image && document.runs_live();
  if (!document.project || !(changed || asked || (launch.previewing && !can_preview))) return false;

  // Until the user clicks Launch, a change starts a link's launch only if it has made it small enough.
  if (!launch.held.empty()) launch.held = asked ? "" : why_not_unasked(document);
  if (!launch.held.empty()) {
    compile_only(state);
    return true;
  }
  const bool was_previewed = launch.previewing && !changed && !launch.stale;
  launch.stale = launch.previewing = false;
  const bool had_run = program_run_is_outdated(state, {changed, asked}) && forget_program_run(state);
  const bool shows_kernel_alone = now.shown_run() != nullptr && now.layout.stage() != ViewId::Host;
  if (asked && document.is_script()) now.notices.info("A script makes its own launches. Change them in its code.");
  if (document.is_script() || (!asked && !shows_kernel_alone && document.is_whole_program())) {
    compile_only(state);  // Guessed arguments would give findings that the program does not have.
    if (had_run) cmd::run_program()(state);
    return true;
  }
  if (!was_previewed) ++launch.version;
  if (!asked && can_preview) {
    state.launcher.cancel();
    launch.previewing = true;
  } else {
    document.setup.trace_block = now.selection ? now.selection->block() : 0;
    submit(state, document.project, document.setup);
  }
  return true;
}

bool take_result(SessionState& state, const Background& background) {
  LaunchState& launch = state.now.launch;
  try {
    return state.launcher.update(background);
  } catch (const compile::CompileError& failure) {
    launch.error = failure.what();
    launch.diagnostics = failure.diagnostics;
  } catch (const std::bad_alloc&) {
    launch.error = "This launch needs more memory than the machine has. Try fewer threads or smaller buffers.";
    launch.diagnostics.clear();
  } catch (const std::exception& failure) {
    launch.error = failure.what();
    launch.diagnostics.clear();
  }
  return true;
}

bool capture_is_current(const SessionState& state) {
  return !state.due.change && !state.due.launch && !state.launcher.busy() && !state.now.launch.previewing;
}

}  // namespace

bool update_launch(SessionState& state, const Background& background) {
  LaunchState& launch = state.now.launch;
  bool changed = start_what_is_due(state);
  changed |= take_result(state, background);
  if (capture_is_current(state)) {
    for (const Command& command : std::exchange(state.after_launch, {})) {
      state.now.notices.attempt([&] { command(state); });
      changed = true;
    }
  }
  if (launch.animating && !state.launcher.busy()) {
    launch.animating = launch.run && !launch.run->stopped && launch.error.empty();
    if (launch.animating) submit_next_round(state);
    take_result(state, background);
    changed = true;
  }
  launch.running = state.launcher.busy();
  launch.blocks_done = state.launcher.blocks_done();
  launch.seconds = state.launcher.seconds();
  return changed;
}

void when_launched(SessionState& state, Command command) {
  if (capture_is_current(state)) return command(state);
  state.after_launch.push_back(std::move(command));
}

void forget_launches(SessionState& state) {
  state.launcher.cancel();
  state.due = {};
  state.now.launch = {.version = state.now.launch.version};
}

Command cmd::launch() {
  return [](SessionState& state) { state.due.launch = true; };
}

Command cmd::relaunch() {
  return [](SessionState& state) { state.due.change = true; };
}

Command cmd::hold_launch() {
  return on_document([](SessionState& state, const Document& document) {
    if (document.is_whole_program() && state.now.layout.stage() == ViewId::Host) return;  // That waits anyway.
    state.due = {};
    state.after_launch.clear();
    state.now.launch.stale = true;
    compile_only(state);
  });
}

Command cmd::stop_launch() {
  return [](SessionState& state) { state.launcher.stop(); };
}

Command cmd::animate(bool on) {
  return [on](SessionState& state) { state.now.launch.animating = on; };
}

Command cmd::measure_block() {
  return on_selection([](SessionState& state, const Selection& selection) {
    if (state.launcher.busy() || !state.now.can_measure_block()) return;
    ProjectSetup setup = state.now.shown_run()->setup;
    setup.trace_block = selection.block();
    submit(state, state.now.document.project, std::move(setup));
  });
}

Command cmd::choose_launch(std::size_t index) {
  return on_document([index](SessionState& state, Document& document) {
    if (index >= document.variant().launches.size()) return;
    document.launch = index;
    show_run(state);
  });
}

}  // namespace wg::app
