#include <array>
#include <utility>

#include "app/course/talk.hpp"
#include "app/session/snapshot/history.hpp"
#include "app/ui/file_chooser.hpp"
#include "app/ui/keys.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/view.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLeastSide = 64;
constexpr std::uint64_t kMostSide = 16384;

struct Format {
  std::string_view title;
  std::string_view extension;
};
constexpr std::array kFormats{Format{"Picture (PNG)", ".png"},          Format{"Drawing (SVG)", ".svg"},
                              Format{"An animation, as a GIF", ".gif"}, Format{"An animation, as an MP4", ".mp4"},
                              Format{"Counters by line (CSV)", ".csv"}, Format{"Report (HTML)", ".html"}};

bool item(Ui& ui, std::string_view label, std::string_view keys = {}) {
  const bool clicked = list_row(ui, label, false);
  const float middle = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2;
  paint_text({ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ui.em, middle}, keys, ui.theme.faint, {1, 0.5F});
  ui.name(fmt::format("menu/{}", label));
  return clicked;
}

/// In the toolbar: saving, exporting, presenting, recent files and help.
class Menu final : public View {
 public:
  void draw(const Snapshot& now, Ui& ui) override {
    bool save = pressed(Key::SaveCapture);
    bool export_view = pressed(Key::Export);
    if (button(ui, "Menu")) ImGui::OpenPopup("menu");
    const ImVec2 below{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ui.em / 4};
    if (begin_popup(ui, "menu", below)) {
      save |= item(ui, "Save a capture…", label_of(Key::SaveCapture));
      export_view |= item(ui, "Export…", label_of(Key::Export));
      if (now.document.own_file() && !now.document.is_script() && item(ui, "Make a lesson of this…"))
        lesson_chooser_.ask_to_save("Name a folder for the lesson", now.document.variant().source.stem());
      ImGui::Separator();
      draw_rest(now, ui);
      ImGui::EndPopup();
    }
    if (save) ask_for_file(now, ".wgc");
    if (export_view) ImGui::OpenPopup("export");
    if (begin_popup(ui, "export", below)) {
      draw_export(now, ui);
      ImGui::EndPopup();
    }
    if (const auto path = chooser_.draw(ui)) ui.send(write(*path));
    if (const auto folder = lesson_chooser_.draw(ui)) ui.send(cmd::make_lesson(*folder));
  }

 private:
  static bool begin_popup(const Ui& ui, const char* name, ImVec2 at) {
    ImGui::SetNextWindowPos(at);
    ImGui::SetNextWindowSize({18 * ui.em, 0});
    return ImGui::BeginPopup(name);
  }

  static void draw_rest(const Snapshot& now, Ui& ui) {
    if (item(ui, "Present", label_of(Key::Present))) ui.send(cmd::present(true));
    if (item(ui, "Make a scene of this", label_of(Key::MakeScene))) {
      ui.send(cmd::all({cmd::add_scene(), cmd::show(ViewId::Scenes)}));
    }
    if (item(ui, "Open the ten-minute talk")) ui.send(cmd::open_file(shipped_talk()));
    for (const fs::path& talk : published_talks()) {
      const WithId scope(to_utf8(talk));
      if (item(ui, "Talk: " + to_utf8(talk.stem()))) ui.send(cmd::open_file(talk));
    }
    ImGui::Separator();
    History history = now.history;
    if (item(ui, "Shortcuts", label_of(Key::Help))) history.lists_shortcuts = true;
    if (item(ui, "Take the tour")) history.tour_step = 0;
    if (history != now.history) ui.send(cmd::set_history(history));
    if (now.history.recent.empty()) return;
    ImGui::Separator();
    heading(ui, "Recent files");
    for (const fs::path& path : now.history.recent) {
      const WithId scope(to_utf8(path));
      if (item(ui, to_utf8(path.filename()))) ui.send(cmd::open_file(path));
      tooltip(ui, to_utf8(path));
    }
  }

  void draw_export(const Snapshot& now, Ui& ui) {
    ImGui::AlignTextToFramePadding();
    text("Pixels", ui.theme.muted);
    ImGui::SameLine();
    number_field(ui, "export width", width_, kLeastSide, kMostSide, 5 * ui.em);
    ImGui::SameLine();
    if (as_stage_) {
      text("wide", ui.theme.muted);
    } else {
      number_field(ui, "export height", height_, kLeastSide, kMostSide, 5 * ui.em);
    }
    checkbox(ui, "Same shape as the view", as_stage_);
    tooltip(ui, "The file shows just what the view does. In another shape, the view is laid out again.");
    ImGui::Separator();
    for (const Format& format : kFormats) {
      if (item(ui, format.title)) ask_for_file(now, format.extension);
    }
    if (!now.talk.scenes.empty() && item(ui, "The whole talk (PDF)")) {
      is_capture_ = false;
      chooser_.ask_to_save("Export", slides_name(now.talk), {".pdf"});
    }
  }

  void ask_for_file(const Snapshot& now, std::string_view extension) {
    is_capture_ = extension == ".wgc";
    const std::string stem =
        now.capture() ? now.capture()->kernel.name.substr(0, now.capture()->kernel.name.find('<')) : "run";
    chooser_.ask_to_save(is_capture_ ? "Save a capture" : "Export", to_path(stem + std::string(extension)),
                         {extension});
  }

  Command write(const fs::path& path) const {
    if (is_capture_) return cmd::save_capture(path);
    return cmd::want_export(Export{path, static_cast<int>(width_), as_stage_ ? 0 : static_cast<int>(height_)});
  }

  FileChooser chooser_;
  FileChooser lesson_chooser_;
  bool is_capture_ = false;
  std::uint64_t width_ = 1920;
  std::uint64_t height_ = 1080;
  bool as_stage_ = true;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Menu>() {
  return std::make_unique<Menu>();
}

}  // namespace wg::app
