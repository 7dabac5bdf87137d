#include <algorithm>

#include "app/panels/line_facts.hpp"
#include "app/panels/thread_colors.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

/// The selected thread and line.
class InspectorPanel final : public View {
 public:
  bool available(const Model& model) const override { return has_selection(model); }

  void draw(Model& model, Ui& ui) override {
    const Capture& capture = *model.capture();
    if (const std::optional<ThreadId> thread = model.selection.thread()) describe_thread(ui, capture, *thread);
    if (!model.selection.line) return;
    if (model.selection.lane) ImGui::Separator();
    {
      const WithFont font(ui, Font::Bold);
      text(fmt::format("Line {}", model.selection.line->line));
    }
    const std::vector<ptx::SourceLine>& lines = capture.program->module->lines;
    const auto found = std::ranges::find(lines, *model.selection.line);
    if (found == lines.end()) return paragraph("It has no instruction in this launch's device code.", ui.theme.muted);
    describe_line(ui, capture, static_cast<ptx::LineId>(found - lines.begin()));
  }
};

}  // namespace

std::unique_ptr<View> make_inspector_panel() { return std::make_unique<InspectorPanel>(); }

}  // namespace wg::app
