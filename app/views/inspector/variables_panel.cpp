#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "app/ui/keys.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/common/descriptions.hpp"
#include "app/views/inspector/locals.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

/// The source's variables across the selected warp's lanes, at the selected step.
class VariablesPanel final : public CaptureView {
 public:
  bool available(const Snapshot& now) const override { return has_selection(now); }

  bool update(const UpdateContext& context) override {
    const std::optional<Shown> shown = context.now.shown();
    const bool stepping = shown && shown->selection.step();
    const bool first_step = !std::exchange(stepping_, stepping) && stepping;
    if (first_step && shown->capture.program->mode == ptx::Mode::AsWritten && !shown->selection.element()) {
      context.out.send(cmd::show(ViewId::Variables));
    }
    return false;
  }

  void draw_capture(const Shown& shown, Ui& ui) override {
    if (shown.capture.program->mode != ptx::Mode::AsWritten) return offer_as_written(shown, ui);
    const Timeline* timeline = need_timeline(shown, ui);
    if (timeline == nullptr) return placeholder(ui, "Following this block…", shown.selection.replay_error());
    if (!shown.selection.step())
      return placeholder(ui, "The launch has ended", "Step with ← and → to watch the variables change.");
    const Key key{shown.now.capture_number, shown.selection.block(), shown.selection.warp(),
                  *shown.selection.step_number(), timeline->together()};
    if (std::exchange(key_, key) != key) {
      memory_.seek(shown.selection.capture(), shown.selection.trace(), shown.selection.step());
      locals_ = warp_locals(shown.capture, *timeline, memory_, shown.selection.warp(), *shown.selection.step());
    }
    if (locals_.active == 0) return placeholder(ui, fmt::format("Warp {} has not started", shown.selection.warp()));
    if (locals_.rows.empty()) return placeholder(ui, "No variable is in scope here");
    draw_table(shown, ui);
  }

 private:
  using Key = std::tuple<std::uint64_t, std::uint64_t, std::uint32_t, std::uint32_t, bool>;

  static void offer_as_written(const Shown& shown, Ui& ui) {
    paragraph("Optimized code keeps no names for its variables. Its registers are under PTX.", ui.theme.muted);
    if (shown.now.document.is_cuda() && button(ui, "Use the debug build"))
      ui.send(cmd::all({cmd::set_mode(ptx::Mode::AsWritten), cmd::launch()}));
  }

  /// The value that all lanes with one agree on, or null.
  static const std::string* shared_value(const LocalRow& row) {
    const auto first = std::ranges::find_if(row.values, [](const std::string& value) { return !value.empty(); });
    if (first == row.values.end()) return nullptr;
    return std::ranges::all_of(row.values, [&](const std::string& value) { return value.empty() || value == *first; })
               ? &*first
               : nullptr;
  }

  void draw_table(const Shown& shown, Ui& ui) {
    const WithFont font(ui, Font::Mono, 0.95F);
    // Parameters that are the same in every lane need no columns.
    std::vector<const LocalRow*> rows;
    std::string uniform;
    for (const LocalRow& row : locals_.rows) {
      const std::string* value = row.is_parameter ? shared_value(row) : nullptr;
      if (value == nullptr) {
        rows.push_back(&row);
      } else if (*value != "&" + row.name + "[0]") {
        uniform += fmt::format("{}{}={}", uniform.empty() ? "" : "  ", row.name, *value);
      }
    }
    if (!locals_.shared_arrays.empty()) {
      uniform +=
          fmt::format("{}shared: {} (see Memory)", uniform.empty() ? "" : "  ", fmt::join(locals_.shared_arrays, ", "));
    }
    if (!uniform.empty()) {
      paragraph(uniform, ui.theme.muted);
      ui.name("parameters");
    }

    const LaneMask present = shown.capture.shape.lanes_of(shown.selection.warp());
    const int lanes = std::popcount(present);
    constexpr ImGuiTableFlags kFlags = ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                                       ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX;
    if (!ImGui::BeginTable("locals", lanes + 1, kFlags)) return;
    ImGui::TableSetupScrollFreeze(1, 1);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, column_width(rows, std::nullopt));
    for (const unsigned lane : Lanes{present})
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, column_width(rows, lane));
    ImGui::TableNextColumn();
    text("lane", ui.theme.faint);
    for (const unsigned lane : Lanes{present}) draw_cell(shown, ui, lane, fmt::to_string(lane), ui.theme.accent);
    for (const LocalRow* row : rows) {
      ImGui::TableNextColumn();
      text(row->name, row->changed ? ui.theme.write : ui.theme.text);
      tooltip(ui, row->type);
      for (const unsigned lane : Lanes{present}) {
        const std::string& value = row->values[lane];
        draw_cell(shown, ui, lane, value.empty() ? "–" : value, row->changed ? ui.theme.write : ui.theme.text);
        ui.name(fmt::format("{} in lane {} = {}", row->name, lane, value));
      }
    }
    ImGui::EndTable();
  }

  static float column_width(const std::vector<const LocalRow*>& rows, std::optional<unsigned> lane) {
    float width = text_width(lane ? "00" : "lane");
    for (const LocalRow* row : rows) width = std::max(width, text_width(lane ? row->values[*lane] : row->name));
    return width;
  }

  /// Lanes that wait are faint.
  void draw_cell(const Shown& shown, Ui& ui, unsigned lane, std::string_view value, Color color) {
    ImGui::TableNextColumn();
    const bool selected = shown.selection.lane() == lane;
    if (selected) ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg, with_alpha(ui.theme.selection, 0.22F));
    if (selected && std::exchange(followed_lane_, lane) != lane) {
      ImGui::SetScrollFromPosX(ImGui::GetCursorScreenPos().x - ImGui::GetWindowPos().x);
    }
    text(value, (locals_.active & lane_bit(lane)) != 0 ? color : ui.theme.faint);
    if (!ImGui::IsItemClicked()) return;
    followed_lane_ = lane;
    ui.send(cmd::select_thread(ThreadId{shown.selection.block(), shown.selection.warp() * kWarpSize + lane}));
  }

  Key key_;
  BlockMemory memory_;
  WarpLocals locals_;
  unsigned followed_lane_ = 0;
  bool stepping_ = false;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Variables>() {
  return std::make_unique<VariablesPanel>();
}

}  // namespace wg::app
