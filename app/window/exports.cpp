#include "app/window/exports.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "app/model/folder_listing.hpp"
#include "engine/base/files.hpp"
#include "engine/base/process.hpp"
#include "engine/compile/toolkit.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

constexpr int kMostFrames = 300;
constexpr auto kOwnExtensions = std::to_array<std::string_view>({".svg", ".gif", ".mp4", ".csv", ".html"});

bool is(const fs::path& path, std::string_view extension) { return has_extension(path, {&extension, 1}); }

/// In quotes, and never taken for a formula by a spreadsheet.
std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string counters_csv(const Model& model) {
  const Capture* capture = model.capture().get();
  if (capture == nullptr || !capture->totals) fail("there are no counters: nothing ran, or it ran with --fast");
  std::string csv = "file,line";
  for (const CounterField& field : kCounterFields) csv += fmt::format(",{}", field.name);
  const auto add_row = [&](const std::string& start, const Counters& counters) {
    csv += "\n" + start;
    for (const CounterField& field : kCounterFields) csv += fmt::format(",{}", counters.*field.member);
  };
  std::map<std::pair<std::string, std::uint32_t>, const Counters*> rows;
  for (std::size_t id = 0; id < capture->totals->lines.size(); ++id) {
    const ptx::SourceLine& line = capture->program->module->lines[id];
    if (capture->totals->lines[id].instructions != 0) rows[{line.file, line.line}] = &capture->totals->lines[id];
  }
  for (const auto& [line, counters] : rows) add_row(fmt::format("{},{}", csv_text(line.first), line.second), *counters);
  add_row("total,", capture->totals->counters);
  return csv + "\n";
}

/// A frame for each line that the selected warp runs, from the selected step on.
std::string animation(Easel& easel, bool gif) {
  Model& model = easel.model();
  model.trace();
  easel.settle();
  if (model.timeline() == nullptr) fail("there is nothing to step through. {}", model.detail.error());
  const TemporaryFolder folder;
  model.player.one_warp = true;
  if (!model.selection.step) model.player.forward(model.selection);
  int frames = 0;
  do {
    easel.settle();
    write_image(folder.path() / fmt::format("{}.png", frames), easel.picture());
  } while (++frames < kMostFrames && model.player.forward(model.selection));

  const std::string name = gif ? "out.gif" : "out.mp4";
  const char* filter = gif ? "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"
                           : "pad=ceil(iw/2)*2:ceil(ih/2)*2,fps=10,format=yuv420p";
  const ProcessResult result =
      run_process({.arguments = {find_ffmpeg(), "-v", "error", "-framerate", "2", "-i", "%d.png", "-vf", filter, name},
                   .directory = folder.path(),
                   .should_stop = easel.should_stop});
  if (result.signal != 0) fail("it was stopped");
  if (result.status != 0) fail("ffmpeg failed: {}", result.output);
  return read_file(folder.path() / name);
}

/// Keeps the view's layout on the stage, unless the height asks for another shape, and gives it more pixels or fewer.
void export_stage(Gui& gui, const Export& wanted, float screen_scale, const std::function<bool()>& should_stop) {
  check_export_extension(wanted.path);
  const auto stage = gui.ui.named().find(gui.model.view);
  if (stage == gui.ui.named().end()) fail("the stage has no room in the window");
  const ImVec2 size = stage->second.inset(-gui.ui.em / 2).size();
  const int height = wanted.height != 0 ? wanted.height : static_cast<int>(std::ceil(wanted.width * size.y / size.x));
  Easel easel(gui, wanted.width, height, screen_scale, std::min(wanted.width / size.x, height / size.y));
  easel.should_stop = [&] {
    const bool stop = should_stop && should_stop();
    // What the user does meanwhile is not meant for these frames.
    ImGui::GetIO().ClearEventsQueue();
    ImGui::GetIO().ClearInputKeys();
    ImGui::GetIO().ClearInputMouse();
    return stop;
  };
  gui.workspace.show_only(gui.model.view);
  easel.settle();
  export_view(easel, wanted.path);
}

}  // namespace

fs::path find_ffmpeg() {
  if (const auto found = find_program("ffmpeg")) return fs::absolute(*found);
  fs::path beside_nvcc = compile::toolkit().root / "bin" / "ffmpeg";  // Where conda puts both.
  if (!fs::exists(beside_nvcc)) fail("animations need ffmpeg, which is not on PATH");
  return beside_nvcc;
}

void check_export_extension(const fs::path& path) {
  if (has_extension(path, kOwnExtensions)) return;
  try {
    check_image_extension(path);
  } catch (const Error& error) {
    fail("{}; or else {}", error.what(), fmt::join(kOwnExtensions, ", "));
  }
}

void export_view(Easel& easel, const fs::path& path) {
  if (is(path, ".svg")) return write_file(path, draw_as_svg(easel));
  if (has_extension(path, kOwnExtensions) && easel.model().launch_owed()) {  // A live filter's capture lags behind.
    easel.model().launch();
    easel.settle();
  }
  if (is(path, ".csv")) return write_file(path, counters_csv(easel.model()));
  if (is(path, ".html")) return write_file(path, report_html(easel));
  if (is(path, ".gif") || is(path, ".mp4")) return write_file(path, animation(easel, is(path, ".gif")));
  write_image(path, easel.picture());
}

void export_if_wanted(Gui& gui, float screen_scale, const std::function<bool()>& should_stop) {
  Model& model = gui.model;
  const std::optional<Export> wanted = std::exchange(model.wanted_export, std::nullopt);
  if (!wanted) return;
  // An animation steps, and the user stays where they were.
  const std::pair place(model.capture(), model.selection);
  const bool one_warp = model.player.one_warp;
  try {
    export_stage(gui, *wanted, screen_scale, should_stop);
    model.notices.info(fmt::format("Wrote {}.", wanted->path.string()));
  } catch (const std::exception& failure) {
    model.notices.error(fmt::format("{} was not written: {}", wanted->path.filename().string(), failure.what()));
  }
  gui.workspace.show_only({});
  model.player.one_warp = one_warp;
  if (model.capture() == place.first) model.selection = place.second;
}

}  // namespace wg::app
