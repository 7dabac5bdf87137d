#include "app/files/file_kinds.hpp"
#include "app/text/format.hpp"
#include "app/ui/file_chooser.hpp"
#include "app/ui/keys.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/view.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

class OpenButton final : public View {
 public:
  void draw(const Snapshot&, Ui& ui) override {
    if (button(ui, "Open…") || pressed(Key::Open)) {
      std::vector<std::string_view> extensions{".cu", ".cuh", ".ptx", ".py", ".wgc", ".toml"};
      extensions.insert(extensions.end(), kImageExtensions.begin(), kImageExtensions.end());
      chooser_.ask_to_open("Open a kernel, a photo, a capture or a talk", std::move(extensions));
    }
    tooltip(ui,
            fmt::format(
                "Open a .cu, .ptx or .py file, a photo, a capture or a talk ({}). You can also drop one on the window.",
                label_of(Key::Open)));
    if (const auto path = chooser_.draw(ui)) ui.send(cmd::open_file(*path));
  }

 private:
  FileChooser chooser_;
};

/// While a capture file is open: its name, and the choice among its launches.
class CaptureBar final : public View {
 public:
  bool available(const Snapshot& now) const override { return !now.playback.file.empty(); }

  void draw(const Snapshot& now, Ui& ui) override {
    const Playback& playback = now.playback;
    std::vector<std::string> names;
    for (const auto& launch : playback.recording->launches) {
      names.push_back(fmt::format("{}. {}", names.size() + 1, launch_text(launch->kernel, launch->shape)));
    }
    ImGui::AlignTextToFramePadding();
    text("Capture: " + to_utf8(playback.file.filename()), ui.theme.muted);
    if (names.empty()) return;
    ImGui::SameLine();
    std::size_t chosen = *playback.chosen;
    if (dropdown(ui, "captured launch", names, chosen)) ui.send(cmd::choose_recorded(chosen));
  }
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::CaptureBar>() {
  return std::make_unique<CaptureBar>();
}

template <>
std::unique_ptr<View> make_view<ViewId::OpenButton>() {
  return std::make_unique<OpenButton>();
}

}  // namespace wg::app
