#include <utility>

#include "app/model/format.hpp"
#include "app/model/playback.hpp"
#include "app/model/syntax.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

/// What the kernels printed.
class ConsolePanel final : public View {
 public:
  bool update(Model& model) override {
    const std::shared_ptr<const Recording>& recording = model.playback->recording();
    const bool same_program = std::exchange(recording_, recording).lock() == recording;
    if (std::exchange(capture_number_, model.capture_number()) == model.capture_number() && same_program) return false;
    const bool was_silent = printed_.empty();
    printed_ = shown_output(model);
    lines_ = split_lines(printed_);
    if (was_silent && !printed_.empty() && model.capture() && model.capture()->findings.empty() && !recording)
      model.show("console");
    return true;
  }

  std::string badge(const Model&) const override { return lines_.empty() ? "" : grouped(lines_.size()); }

  void draw(Model&, Ui& ui) override {
    if (lines_.empty()) return placeholder(ui, "Nothing was printed", "What a kernel prints with printf appears here.");
    const ImVec2 corner = ImGui::GetCursorPos();
    const float button_width = 3.6F * ui.em;
    ImGui::SetCursorPosX(corner.x + ImGui::GetContentRegionAvail().x - button_width);
    if (button(ui, "Copy", button_width)) ImGui::SetClipboardText(printed_.c_str());
    ImGui::SetCursorPos(corner);
    if (ImGui::BeginChild("lines", {-button_width - ui.em / 2, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar)) {
      const WithFont font(ui, Font::Mono, 1.1F);
      ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui.em / 8);
      ImGuiListClipper clipper;
      clipper.Begin(static_cast<int>(lines_.size()));
      while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
          text(lines_[i]);
          ui.name(fmt::format("printed/{}", lines_[i].substr(0, 80)));
        }
      }
      ImGui::PopStyleVar();
    }
    ImGui::EndChild();
  }

 private:
  std::uint64_t capture_number_ = 0;
  std::weak_ptr<const Recording> recording_;
  std::string printed_;
  std::vector<std::string_view> lines_;
};

}  // namespace

std::unique_ptr<View> make_console_panel() { return std::make_unique<ConsolePanel>(); }

}  // namespace wg::app
