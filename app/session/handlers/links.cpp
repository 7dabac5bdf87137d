// Opening a link, which anyone may have written.

#include <algorithm>
#include <utility>

#include "app/files/file_kinds.hpp"
#include "app/files/folder_listing.hpp"
#include "app/session/handlers/state.hpp"
#include "app/session/links/link.hpp"
#include "app/session/links/link_limits.hpp"
#include "app/session/links/link_of.hpp"
#include "app/session/scenes.hpp"
#include "app/text/file_text.hpp"
#include "engine/base/error.hpp"
#include "engine/base/files.hpp"
#include "engine/base/number_text.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

/// One of a link's scenes, once it is known to make sense here.
struct Checked {
  Scene scene;
  Document document;
  Focus focus;
};

/// The editor needs a file. Each text gets a folder of its own, and a file that is there is never replaced.
fs::path file_for(const Scene& scene, const std::string& text, const Document& open) {
  if (open.own_file() && open.variant().source.filename() == scene.file && open.source().text == text) {
    return open.variant().source;
  }
  const fs::path file = state_directory() / "links" / fmt::format("{:x}", std::hash<std::string>{}(text)) / scene.file;
  fs::create_directories(file.parent_path());
  if (!fs::exists(file)) write_file(file, text);
  return file;
}

/// Course::find would take a folder's path too.
bool has_lesson(const Course& course, const std::string& id) {
  return std::ranges::count(course.lessons, id, &Lesson::id) + std::ranges::count(course.challenges, id, &Lesson::id) !=
         0;
}

Checked check(Scene scene, const Snapshot& now) {
  const ProjectSetup& open = now.document.setup;
  if (!scene.lesson.empty() && !has_lesson(now.course, scene.lesson))
    fail("there is no lesson \"{:.60}\" here", scene.lesson);
  if (!scene.device.empty() && std::ranges::count(now.devices.profiles, scene.device, &Device::id) == 0) {
    fail("there is no simulated device \"{:.60}\" here", scene.device);
  }
  if (scene.device.empty() && open.target.backend == run::Backend::Cpu) scene.device = "cpu";
  if (open.picture) scene.photo = open.picture->file;  // The user's photo stays.
  if (scene.lesson.empty()) scene.file = file_for(scene, unescape_bytes(scene.source.value_or("")), now.document);

  Document document = document_of(scene, now);
  const std::size_t last = std::max(scene.launch.value_or(0), scene.edits.empty() ? 0 : scene.edits.rbegin()->first);
  if (last >= document.variant().launches.size()) fail("there is no launch {}; they count from 0", last);
  if (document.source().text == document.original.text) document.setup.source.reset();
  document.source_is_linked = document.setup.source.has_value();
  Focus focus = focus_of(scene.show, scene.place, document);
  return {std::move(scene), std::move(document), std::move(focus)};
}

Talk linked_talk(const Link& link, const Talk& open) {
  if (open.unsaved && !open.scenes.empty()) fail("it has a talk, and your own scenes are not saved: see Scenes");
  const std::vector<FolderEntry> talks = list_folder(linked_talks_folder(), kTalkExtensions);
  const auto found = std::ranges::find(talks, link.talk + ".toml", &FolderEntry::name);
  if (found == talks.end()) fail("there is no talk \"{:.60}\" here", link.talk);
  Talk talk = read_talk(linked_talks_folder() / to_path(found->name));
  if (link.talk_scene >= talk.scenes.size()) fail("its talk has only {}", counted(talk.scenes.size(), "scene"));
  talk.current = link.talk_scene;
  talk.covered = link.presenting && !talk.scenes[link.talk_scene].question.empty();
  return talk;
}

/// Its code or its arguments may loop for ever.
bool may_never_end(const Document& document) {
  return document.own_file() || document.setup.source || !document.setup.launches.empty();
}

void hold(SessionState& state, std::string why) {
  state.launcher.cancel();
  cmd::hold_launch()(state);
  state.now.launch.held = std::move(why);
}

void open_launch(SessionState& state, Document document, std::optional<ViewId> view) {
  const Document& open = state.now.document;
  if (const std::string key = launch_key(document); !key.empty() && key == launch_key(open)) {
    if (document.launch != open.launch) cmd::choose_launch(document.launch)(state);
    return;
  }
  if (open.project && open.source().path == document.source().path && open.source().text == document.source().text) {
    document.source_is_linked = open.source_is_linked;
  }
  open_document(state, std::move(document));
  if (std::string why = why_not_unasked(open); !why.empty()) return hold(state, std::move(why));
  if (!may_never_end(open)) return;
  state.now.launch.on_trial = true;
  // Otherwise a view would start these by itself, and with no limit.
  state.due.launch =
      open.runs_live() || (open.is_cuda() && open.is_whole_program() && view.value_or(ViewId::Host) != ViewId::Host);
}

void open_view(SessionState& state, const Scene& scene, Focus focus) {
  Layout& layout = state.now.layout;
  const Focus opening = opening_of(state.now.document);
  cmd::show(scene.view.value_or(*opening.view))(state);
  layout.pages.erase(layout.stage());
  for (const std::optional<Page> page : {opening.page, focus.page}) {
    if (page) cmd::show (*page)(state);
  }
  layout.zooms = scene.zooms;
  for (auto& [name, zoom] : layout.zooms) zoom.from_scene = true;

  layout.colour = focus.colour.value_or(*opening.colour);
  if (!selects(focus) && !scene.step) focus = opening;
  focus.colour = layout.colour;
  focus.page.reset();
  layout.colour_by = scene.colour_by;
  if (scene.step) step_together(state, scene.together);
  layout.awaited = {std::move(focus), scene.step};
  state.after_launch.clear();
}

void open_a(SessionState& state, const Checked& a) {
  if (const std::string why = why_not_unasked(a.document); !why.empty()) {
    return state.now.notices.error("The launch A was left out. " + why);
  }
  const auto is_same = [&](const Pin& pin) {
    return pin.scene && pin.scene->place == kLinkPlace && link_text({*pin.scene}) == link_text({a.scene});
  };
  const std::vector<Pin>& pins = state.now.pins.all;
  const auto known = std::ranges::find_if(pins, is_same);
  pin_scene(state, known != pins.end() ? known->scene : std::make_shared<const Scene>(a.scene));
}

/// Nothing changes before all of the link has been found good.
void open_whole_link(SessionState& state, const Link& link) {
  Snapshot& now = state.now;
  const std::optional<Talk> talk = link.talk.empty() ? std::nullopt : std::optional(linked_talk(link, now.talk));
  const std::optional<Checked> b = link.scene ? std::optional(check(*link.scene, now)) : std::nullopt;
  const std::optional<Checked> a = b && b->scene.against ? std::optional(check(*b->scene.against, now)) : std::nullopt;

  now.playing = false;
  now.layout.embedded = link.embedded;
  cmd::present(link.presenting)(state);
  if (talk) now.talk = *talk;
  if (!talk) now.talk.current.reset();
  if (!b) return cmd::go_to_scene(link.talk_scene)(state);
  now.talk.covered &= talk.has_value();
  const bool has_a = a && link_of(now) == link_text(link);
  open_launch(state, b->document, b->scene.view);
  open_view(state, b->scene, b->focus);
  if (a && !has_a) open_a(state, *a);
}

void select_awaited(SessionState& state, const Awaited& awaited) {
  state.now.layout.buffer.clear();
  cmd::all({cmd::select_nothing(), cmd::select_warp(0, 0), select_focus(awaited.focus)})(state);
  if (!awaited.step) return;
  cmd::show(ViewId::Timeline)(state);
  // A step alone brings its own warp and line.
  (selects(awaited.focus) ? cmd::return_to_step(*awaited.step) : cmd::go_to_step(*awaited.step))(state);
}

/// Returns whether the trial has ended.
bool judge_trial(SessionState& state) {
  LaunchState& launch = state.now.launch;
  const bool overdue = launch.running && launch.seconds > state.link_seconds;
  if (launch.running && !overdue) return false;
  launch.on_trial = false;
  // The Image view would go on to run the same with no limit on its steps.
  const bool hangs = launch.run && state.now.document.runs_live() &&
                     std::ranges::count(launch.run->findings, FindingKind::Hang, &Finding::kind) != 0;
  if (overdue || hangs) hold(state, "This link's launch took long, so it was stopped.");
  return true;
}

}  // namespace

bool update_link(SessionState& state, const Background& /*background*/) {
  Snapshot& now = state.now;
  bool changed = now.launch.on_trial && judge_trial(state);
  if (now.pins.awaited && now.pins.awaited->place == kLinkPlace && state.pin_launcher.seconds() > state.link_seconds) {
    state.pin_launcher.cancel();
    now.pins.awaited.reset();
    now.notices.error("The launch A of this link took long, so it was stopped.");
    changed = true;
  }
  if (now.layout.awaited && now.selection) {
    const Awaited awaited = *now.layout.awaited;
    now.layout.awaited.reset();
    select_awaited(state, awaited);
    changed = true;
  }
  return changed;
}

Command cmd::open_link(std::string fragment, std::optional<double> seconds) {
  return [fragment = std::move(fragment), seconds](SessionState& state) {
    if (fragment.empty() || fragment == "#") return;
    state.link_seconds = seconds.value_or(kLongestLinkedSeconds);
    try {
      open_whole_link(state, read_link(fragment));
    } catch (const Error& error) {
      std::string_view cause = error.what();
      if (cause.starts_with(kLinkPlace)) cause.remove_prefix(cause.find(": ") + 2);
      fail("This link cannot be opened: {}", cause);
    }
  };
}

}  // namespace wg::app
