#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "app/cli/command.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/progress_notice.hpp"
#include "app/course/talk.hpp"
#include "app/files/file_kinds.hpp"
#include "app/files/folder_listing.hpp"
#include "app/session/scenes.hpp"
#include "app/shell/exports/exports.hpp"
#include "app/shell/headless.hpp"
#include "engine/base/file_names.hpp"
#include "engine/base/number_text.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

constexpr int kLeastSide = 64;
constexpr int kMostSide = 16384;

struct Size {
  int width = 0;
  int height = 0;
};

Size parse_size(const std::string& text) {
  Size size;
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, size.width).ptr;
  const bool whole =
      cross != end && (*cross == 'x' || *cross == 'X') && std::from_chars(cross + 1, end, size.height).ptr == end;
  if (!whole || std::min(size.width, size.height) < kLeastSide || std::max(size.width, size.height) > kMostSide) {
    fail("--size takes WIDTHxHEIGHT, each from {} to {}, such as 1280x720, and not '{}'", kLeastSide, kMostSide, text);
  }
  return size;
}

ViewId parse_view(const std::string& name) {
  if (const std::optional<ViewId> view = find_view(name)) return *view;
  auto names = view_rows() | std::views::filter(&ViewRow::has_tab) | std::views::transform(&ViewRow::name);
  fail("there is no view '{}'; the views are {}", name, fmt::join(names, ", "));
}

ColorBy parse_colour(const std::string& name) {
  const auto row = std::ranges::find(color_rows(), name, &ColorRow::name);
  if (row == color_rows().end()) fail("--colour takes value, index, thread, block, warp or lane, and not '{}'", name);
  return row->id;
}

/// The window would select something else, and a script would not notice.
void require_in_launch(const Focus& wanted, const Capture& capture) {
  const auto require = [](auto index, std::uint64_t count, std::string_view noun, std::string_view whole) {
    if (index && *index >= count) fail("--show {}={}: {} has {}, from 0", noun, *index, whole, counted(count, noun));
  };
  require(wanted.block, capture.shape.grid.count(), "block", "the grid");
  require(wanted.warp, capture.shape.warps_per_block(), "warp", "a block");
  require(wanted.thread, capture.shape.block.count(), "thread", "a block");
  if (!wanted.element) return;
  const auto buffer = std::ranges::find(capture.buffers, wanted.buffer, &Buffer::name);
  if (buffer == capture.buffers.end()) fail("--show: the launch has no buffer '{}'", wanted.buffer);
  require(wanted.element, buffer->elements(), "element", buffer->name);
}

class RenderCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.add("FILE", file_, "A capture, a .cu or .ptx file, or an image; for a PDF, a talk");
    options.add("--lesson", lesson_, "A lesson, by its id");
    options.add("--lessons", folders_, "A folder of more lessons");
    options.add("--variant", variant_, "One of the lesson's variants, by its name");
    options.add("--against", against_,
                "For the A/B view, what to pin as A: with --lesson a variant, and otherwise a file");
    options.add("--view", view_,
                "threads, warps or another view; `window` for all of it. By default, the one it opens on");
    options.add("--colour", colour_, "For the Threads view: value, index, thread, block, warp or lane");
    options.add("--size", size_, "WIDTHxHEIGHT in pixels. Text grows with sizes above 1280x720");
    options.add("--theme", theme_, "dark, light or projector");
    options.add("--show", show_, "What to select, as in a lesson's link: \"block=3 warp=1 page=access\"");
    options.add("--launch", launch_, "Which of several launches, from 0; in a program's capture, which call");
    options.add("--step", step_, "The step of the selected block to show, or to start an animation from");
    options.require("-o,--output", output_,
                    "An image or .svg, .gif or .mp4 of stepping or of the flow, .csv of counters, an .html report, or "
                    "a talk's .pdf");
    options.add_target(target_);
    options.add_compiler();
  }

  int run() override {
    if (lower_case_extension(output_) == ".pdf") return write_slides();
    if (lesson_.empty() && file_.empty()) fail("render needs --lesson ID or a file");
    std::optional<ColorBy> colour;
    if (!colour_.empty()) colour = parse_colour(colour_);
    const bool whole = view_ == "window";
    std::optional<ViewId> view;
    if (!whole && !view_.empty()) view = parse_view(view_);
    check_export_extension(output_);
    const auto [width, height] = parse_size(size_);
    const Course course = load_course(folders_);
    check_output(course);
    const ProgressNotice notice("rendering " + to_utf8(output_));
    HeadlessWindow window(width, height, std::max(1.0F, std::min(width / 1280.0F, height / 720.0F)));
    Session& session = window.session();
    Workspace& workspace = window.gui().workspace;
    workspace.show_only(view);
    session.apply(cmd::all({cmd::set_preferences({.theme = std::string(find_theme(theme_).name)}),
                            cmd::set_course(course), cmd::set_target(target_)}));
    if (!against_.empty()) pin_a(window);
    open(window, file_, variant_);
    select(window);
    if (colour) session.apply(cmd::color_by(*colour));
    if (!against_.empty()) session.apply(cmd::show(ViewId::Ab));

    window.frame();
    if (!whole) workspace.show_only(view.value_or(window.now().layout.stage()));
    window.settle();
    if (!window.now().playback.error.empty()) throw Error(window.now().playback.error);
    export_view(window, output_);
    return kExitClean;
  }

 private:
  int write_slides() {
    file_ = find_talk(file_);
    if (!has_extension(file_, kTalkExtensions)) {
      fail("a PDF is made of a talk: name its .toml file, or one that comes with Warpglass, such as `memory`");
    }
    const bool selects = !(lesson_ + variant_ + against_ + view_ + colour_ + show_).empty();
    if (selects || launch_ != kNone || step_ != kNone) {
      fail("a talk's scenes say what they show, so a PDF takes no option that selects a lesson, a view or a step");
    }
    const auto [width, height] = parse_size(size_);
    const Course course = load_course(folders_);
    check_output(course);
    const ProgressNotice notice("rendering " + to_utf8(output_));
    HeadlessWindow window(width, height);
    window.session().apply(
        cmd::all({cmd::set_course(course), cmd::set_target(target_), cmd::set_talk(read_talk(file_))}));
    export_view(window, output_);
    return kExitClean;
  }

  void check_output(const Course& course) const {
    Outputs outputs;
    outputs.add("-o", output_);
    outputs.spare_device(target_.device);
    if (!lesson_.empty()) outputs.spare_lesson(*course.find(lesson_));
    for (const std::filesystem::path& file : {file_, to_path(lesson_.empty() ? against_ : "")}) {
      outputs.spare_source(file);
      if (!has_extension(file, kTalkExtensions)) continue;
      for (const Scene& scene : read_talk(file).scenes) outputs.spare_scene(scene);
    }
  }

  void open(HeadlessWindow& window, const std::filesystem::path& file, const std::string& variant) const {
    Session& session = window.session();
    if (!lesson_.empty()) session.apply(cmd::open_lesson(window.now().course.find(lesson_)));
    if (!file.empty()) session.apply(cmd::open_file(file));
    if (window.now().document.is_script())
      fail("render runs no script. Run `warpglass exec {} --capture run.wgc`, and render run.wgc", to_utf8(file));
    if (!variant.empty()) {
      if (!window.now().document.project) fail("--variant needs --lesson");
      session.apply(cmd::choose_variant(window.now().document.project->variant_index(variant)));
    }
    window.settle();
    if (window.now().document.own_file() &&
        !window.now().selection) {  // A whole program: only its kernels ever run here.
      session.apply(cmd::launch());
      window.settle();
    }
    if (!window.now().launch.error.empty()) throw Error(window.now().launch.error);
    for (const Notice& notice : window.now().notices.all()) {
      if (notice.kind == Notice::Kind::Error) throw Error(notice.text);
    }
  }

  void pin_a(HeadlessWindow& window) const {
    open(window, lesson_.empty() ? to_path(against_) : file_, lesson_.empty() ? "" : against_);
    if (window.now().launch.previewing) window.session().apply(cmd::launch());
    window.settle();
    if (!window.now().selection) fail("--against: {} has no launch to pin", against_);
    window.session().apply(cmd::pin());
  }

  void choose_launch(HeadlessWindow& window) const {
    if (window.now().document.project) {
      return window.session().apply(
          cmd::focus(focus_of(fmt::format("launch={}", launch_), "--launch", window.now().document)));
    }
    window.session().apply(cmd::choose_recorded(launch_));
    if (window.now().playback.chosen != launch_) fail("--launch {} is past the capture's last", launch_);
  }

  void select(HeadlessWindow& window) const {
    Session& session = window.session();
    if (launch_ != kNone) choose_launch(window);
    const Focus wanted = focus_of(show_, "--show", window.now().document);
    if (!show_.empty()) session.apply(cmd::focus(wanted));
    if (!show_.empty() || step_ != kNone) window.settle();
    if (window.now().selection) require_in_launch(wanted, *window.now().capture());
    if (step_ == kNone) return;
    session.apply(cmd::go_to_step(static_cast<std::uint32_t>(std::min<std::uint64_t>(step_, UINT32_MAX))));
    window.settle();
    if (window.now().selection && window.now().selection->step_number() == step_) return;
    const std::shared_ptr<const BlockTrace> trace = window.now().selection ? window.now().selection->trace() : nullptr;
    if (trace && trace->truncated) fail("--step {} is past the block's last step", step_);
    fail("--step {} is past the block's {} steps", step_, trace ? trace->steps.size() : 0);
  }

  static constexpr std::uint64_t kNone = UINT64_MAX;

  std::string show_;
  std::uint64_t launch_ = kNone;
  std::uint64_t step_ = kNone;
  std::filesystem::path file_;
  std::string lesson_;
  std::vector<std::filesystem::path> folders_;
  std::string variant_;
  std::string against_;
  std::string view_;
  std::string colour_;
  std::string size_ = "1280x720";
  std::string theme_ = "dark";
  std::filesystem::path output_;
  run::Target target_;
};

}  // namespace

std::unique_ptr<Subcommand> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace wg::app
