#include <algorithm>
#include <array>

#include "app/session/snapshot/history.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

struct TourStep {
  std::string_view target;  ///< A name in Ui::named; empty for the stage.
  std::string_view seat;    ///< The panel at whose foot the card lies, where it hides nothing of the first lesson.
  std::string_view title;
  std::string_view words;
};

constexpr std::array<TourStep, History::kTourSteps> kTour{{
    {"launch", "lesson", "Launch a kernel",
     "A kernel is a function that many threads run at once. Choose how many blocks there are, and how many threads "
     "each has, and click Launch."},
    {"", "source", "See what it did",
     "Every picture comes from running the compiled code. Click a thread to follow it in every view; the tabs show "
     "warps, memory and more."},
    {"source", "source", "Read the code, and change it",
     "Bars show where the work is. The arrow keys step through the code, forwards and backwards, and Edit lets you "
     "change it."},
    {"lessons", "lesson", "Take the course",
     "The lessons start here. Or drop a .cu file or a photo of your own on the window. Rest the pointer on a word such "
     "as warp to have it explained. F1 lists the keys."},
}};

/// Four cards at the first start. The window works as usual under them.
class Tour final : public View {
 public:
  bool available(const Snapshot& now) const override {
    return now.history.tour_step < History::kTourSteps && !now.layout.presenting && !now.layout.embedded &&
           !now.document.is_script();
  }

  void draw(const Snapshot& now, Ui& ui) override {
    History history = now.history;
    int& number = history.tour_step;
    const TourStep& step = kTour[number];
    // A user's own file has no lesson, and panes can be folded away.
    const auto named = [&](std::string_view name) {
      auto found = ui.named().find(name);
      if (found == ui.named().end()) found = ui.named().find(row_of(now.layout.stage()).name);
      return found != ui.named().end() ? found->second : Rect{{0, 0}, ImGui::GetIO().DisplaySize};
    };
    const Rect target = named(step.target);
    ImGui::GetForegroundDrawList()->AddRect(target.min, target.max, ui.theme.accent, ui.em / 3, 0, ui.em / 8);

    const Rect seat = named(step.seat).inset(ui.em / 2);
    ImGui::SetNextWindowPos({seat.min.x, seat.max.y}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({std::clamp(seat.width(), 14 * ui.em, 24 * ui.em), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, mix(ui.theme.panel, ui.theme.accent, 0.14F));
    ImGui::PushStyleColor(ImGuiCol_Border, ui.theme.accent);
    ImGui::Begin("tour", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor(2);
    ImGui::PushTextWrapPos();
    {
      const WithFont font(ui, Font::Bold, 1.1F);
      text(fmt::format("{} of {} · {}", number + 1, History::kTourSteps, step.title));
    }
    text(step.words);
    ImGui::PopTextWrapPos();
    const bool last = number + 1 == History::kTourSteps;
    if (primary_button(ui, last ? "Done" : "Next")) ++number;
    ui.name("tour/next");
    ImGui::SameLine();
    if (!last && button(ui, "Skip the tour")) number = History::kTourSteps;
    ImGui::End();
    if (history != now.history) ui.send(cmd::set_history(history));
  }
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Tour>() {
  return std::make_unique<Tour>();
}

}  // namespace wg::app
