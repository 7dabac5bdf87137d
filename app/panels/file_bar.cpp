#include "app/model/format.hpp"
#include "app/model/playback.hpp"
#include "app/panels/file_chooser.hpp"
#include "app/panels/image/image_files.hpp"
#include "app/panels/keys.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

class OpenButton final : public View {
 public:
  void draw(Model& model, Ui& ui) override {
    if (button(ui, "Open…") || pressed(Key::Open)) {
      std::vector<std::string_view> extensions{".cu", ".cuh", ".wgc", ".toml"};
      extensions.insert(extensions.end(), kImageExtensions.begin(), kImageExtensions.end());
      chooser_.ask_to_open("Open a kernel, a photo, a capture or a talk", std::move(extensions));
    }
    tooltip(ui, "Open a .cu file, a photo, a capture or a talk (Ctrl+O). You can also drop one on the window.");
    if (auto path = chooser_.draw(ui)) model.wanted_file = std::move(path);
  }

 private:
  FileChooser chooser_;
};

/// While a capture file is open: its name, and the choice among its launches.
class CaptureBar final : public View {
 public:
  bool available(const Model& model) const override { return !model.playback->file().empty(); }

  void draw(Model& model, Ui& ui) override {
    Playback& playback = *model.playback;
    std::vector<std::string> names;
    for (const auto& launch : playback.recording()->launches) {
      names.push_back(fmt::format("{}. {}", names.size() + 1, launch_text(launch->kernel.name, launch->shape)));
    }
    ImGui::AlignTextToFramePadding();
    text("Capture: " + playback.file().filename().string(), ui.theme.muted);
    if (names.empty()) return;
    ImGui::SameLine();
    std::size_t chosen = *playback.chosen();
    if (dropdown(ui, "captured launch", names, chosen)) playback.choose(chosen);
  }
};

}  // namespace

std::unique_ptr<View> make_capture_bar() { return std::make_unique<CaptureBar>(); }
std::unique_ptr<View> make_open_button() { return std::make_unique<OpenButton>(); }

}  // namespace wg::app
