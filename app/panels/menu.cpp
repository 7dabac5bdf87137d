#include <array>
#include <utility>

#include "app/model/history.hpp"
#include "app/model/playback.hpp"
#include "app/model/talk.hpp"
#include "app/panels/file_chooser.hpp"
#include "app/panels/keys.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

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
                              Format{"Stepping, as a GIF", ".gif"},     Format{"Stepping, as an MP4", ".mp4"},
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
  bool update(Model&) override { return worker_ && worker_->poll(); }
  bool busy() const override { return worker_ && worker_->busy(); }

  void draw(Model& model, Ui& ui) override {
    bool save = pressed(Key::SaveCapture);
    bool export_view = pressed(Key::Export);
    if (button(ui, "Menu")) ImGui::OpenPopup("menu");
    const ImVec2 below{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ui.em / 4};
    if (begin_popup(ui, "menu", below)) {
      save |= item(ui, "Save a capture…", label_of(Key::SaveCapture));
      export_view |= item(ui, "Export…", label_of(Key::Export));
      ImGui::Separator();
      model.notices.attempt([&] { draw_rest(model, ui); });
      ImGui::EndPopup();
    }
    if (save) ask_for_file(model, ".wgc");
    if (export_view) ImGui::OpenPopup("export");
    if (begin_popup(ui, "export", below)) {
      draw_export(model, ui);
      ImGui::EndPopup();
    }
    if (const auto path = chooser_.draw(ui)) model.notices.attempt([&] { write(model, *path); });
    if (model.wanted_export) ui.request_frame();
  }

 private:
  static bool begin_popup(const Ui& ui, const char* name, ImVec2 at) {
    ImGui::SetNextWindowPos(at);
    ImGui::SetNextWindowSize({18 * ui.em, 0});
    return ImGui::BeginPopup(name);
  }

  static void draw_rest(Model& model, Ui& ui) {
    Talk& talk = *model.talk;
    if (item(ui, "Present", label_of(Key::Present))) talk.presenting = true;
    if (item(ui, "Make a scene of this", label_of(Key::MakeScene))) {
      talk.add(model);
      model.show("scenes");
    }
    if (item(ui, "Open the ten-minute talk")) model.wanted_file = shipped_talk();
    ImGui::Separator();
    if (item(ui, "Shortcuts", label_of(Key::Help))) model.history->lists_shortcuts = true;
    if (item(ui, "Take the tour")) model.history->tour_step = 0;
    if (model.history->recent.empty()) return;
    ImGui::Separator();
    heading(ui, "Recent files");
    for (const fs::path& path : model.history->recent) {
      const WithId scope(path.native());
      if (item(ui, path.filename().string())) model.wanted_file = path;
      tooltip(ui, path.native());
    }
  }

  void draw_export(Model& model, Ui& ui) {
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
    checkbox(ui, "Shaped as the stage", as_stage_);
    tooltip(ui, "The file shows just what the stage does. In another shape, the view is laid out again.");
    ImGui::Separator();
    for (const Format& format : kFormats) {
      if (item(ui, format.title)) ask_for_file(model, format.extension);
    }
  }

  void ask_for_file(Model& model, std::string_view extension) {
    if (busy()) return model.notices.info("The last file is still being written.");
    is_capture_ = extension == ".wgc";
    const std::string stem =
        model.capture() ? model.capture()->kernel.name.substr(0, model.capture()->kernel.name.find('<')) : "run";
    chooser_.ask_to_save(is_capture_ ? "Save a capture" : "Export", stem + std::string(extension), {extension});
  }

  void write(Model& model, const fs::path& path) {
    if (!is_capture_) {
      model.wanted_export = {path, static_cast<int>(width_), as_stage_ ? 0 : static_cast<int>(height_)};
      return;
    }
    if (!worker_) worker_.emplace(model.wake);
    worker_->submit([&model, path, recording = shown_recording(model)](Progress&) {
      write_recording(path, recording);
      return [&model, path] { model.notices.info(fmt::format("Wrote {}.", path.string())); };
    });
    model.notices.info(fmt::format("Writing {}…", path.filename().string()));
  }

  FileChooser chooser_;
  bool is_capture_ = false;
  std::uint64_t width_ = 1920;
  std::uint64_t height_ = 1080;
  bool as_stage_ = true;
  std::optional<Worker> worker_;
};

}  // namespace

std::unique_ptr<View> make_menu() { return std::make_unique<Menu>(); }

}  // namespace wg::app
