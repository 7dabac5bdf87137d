#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/text/format.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/common/grid_map.hpp"
#include "app/views/view.hpp"
#include "app/views/warps/lane_chart.hpp"

namespace wg::app {
namespace {

constexpr std::uint64_t kMostNamed = 64;

DivergenceMap::Bucket branches_of(const Capture& capture, std::uint64_t block, std::uint32_t warp) {
  const DivergenceMap& map = capture.totals->divergence;
  const std::uint64_t bucket = (block * capture.shape.warps_per_block() + warp) / map.warps_per_bucket;
  return bucket < map.buckets.size() ? map.buckets[bucket] : DivergenceMap::Bucket{};
}

/// Even one divergent branch among thousands shows.
Color divergence_color(const Theme& theme, float share) {
  return share <= 0 ? mix(theme.panel, theme.accent, 0.4F) : mix(rgb(0xF7D774), rgb(0xD55E00), std::sqrt(share));
}

/// The grid with a cell for each warp, in place of each thread. A 2D block's warps lie as bands across it.
GridLayout::Options warp_cells(const Shape& shape) {
  const auto warps = static_cast<std::uint32_t>(shape.warps_per_block());
  if (shape.block.y == 1) return {.grid = shape.grid, .block = {warps, 1, 1}, .cell_width = 2, .largest_cell = 1.7};
  const double width = static_cast<double>(shape.block.x) * warps / (shape.block.y * shape.block.z);
  return {.grid = shape.grid, .block = {1, warps, 1}, .cell_width = width, .largest_cell = 1.7};
}

/// Divergence: how much there is, where in the grid, and lane by lane in one warp.
class WarpsView final : public CaptureView {
 public:
  bool owns_graphics() const override { return true; }

  void draw_capture(const Shown& shown, Ui& ui) override {
    const Capture& capture = shown.capture;
    if (std::exchange(capture_number_, shown.now.capture_number) != shown.now.capture_number) take_in(capture);
    if (capture.totals) {
      draw_figures(shown, ui);
      draw_map(shown, ui);
    }
    const std::shared_ptr<const BlockTrace> trace = trace_to_show(shown, ui);
    draw_chooser(shown, ui, trace.get());

    const ImVec2 size = ImGui::GetContentRegionAvail() - ImVec2(0, legend_height_);
    if (!trace) {
      const std::string& error = shown.selection.replay_error();
      return placeholder(ui, error.empty() ? "Following this block…" : "This block cannot be followed", error);
    }
    chart_.draw(shown, ui, trace, size);

    draw_legend(shown, ui);
  }

  /// A GPU brings back the masks of one block, so choosing another launches again.
  bool update(const UpdateContext& context) override {
    const std::optional<Shown> shown = context.now.shown();
    if (context.on_stage && shown && !context.now.launch.running && awaits_masks(*shown))
      context.out.send(cmd::measure_block());
    return false;
  }

 private:
  void take_in(const Capture& capture) {
    map_.heatmap().invalidate();
    if (!capture.totals) return;
    const auto& buckets = capture.totals->divergence.buckets;
    divergent_buckets_ = std::ranges::count_if(buckets, [](const auto& bucket) { return bucket.divergent > 0; });
  }

  static bool awaits_masks(const Shown& shown) {
    const std::optional<BlockTrace>& measured = shown.capture.measured_trace;
    return measured && measured->block != shown.selection.block() && shown.now.can_measure_block();
  }

  /// Masks that cannot be measured are simulated.
  static std::shared_ptr<const BlockTrace> trace_to_show(const Shown& shown, Ui& ui) {
    const std::optional<BlockTrace>& measured = shown.capture.measured_trace;
    if (measured && measured->block == shown.selection.block()) return {shown.selection.capture(), &*measured};
    return awaits_masks(shown) ? nullptr : need_trace(shown, ui);
  }

  void draw_figures(const Shown& shown, Ui& ui) const {
    const Capture& capture = shown.capture;
    const Counters& counters = capture.totals->counters;
    const Color verdict = counters.divergent_branches > 0 ? ui.theme.warning : ui.theme.good;
    figure(ui, percent(counters.branch_efficiency()), "branch efficiency", verdict);
    tooltip(ui, fmt::format("{} of {} diverged.", grouped(counters.divergent_branches),
                            counted(counters.branches, "branch")));

    const DivergenceMap& map = capture.totals->divergence;
    const bool grouped_warps = map.warps_per_bucket > 1;
    ImGui::SameLine(0, 1.6F * ui.em);
    figure(ui,
           grouped_warps ? percent(static_cast<double>(divergent_buckets_) / static_cast<double>(map.buckets.size()))
                         : fmt::format("{} of {}", grouped(divergent_buckets_), grouped(capture.shape.warps())),
           grouped_warps ? fmt::format("of {}-warp groups diverge", map.warps_per_bucket) : "warps diverge", verdict);
    same_line_if_fits(5 * ui.em, 1.6F * ui.em);
    figure(ui, percent(counters.simd_efficiency()), "of lanes busy", ui.theme.text);

    if (capture.program->mode != ptx::Mode::Optimized || !shown.now.document.is_cuda() ||
        counters.divergent_branches > 0)
      return;
    same_line_if_fits(text_width("Show the debug build") + 1.5F * ui.em, 1.6F * ui.em);
    if (button(ui, "Show the debug build")) ui.send(cmd::all({cmd::set_mode(ptx::Mode::AsWritten), cmd::launch()}));
    tooltip(ui,
            "This is optimized code, where a short if statement becomes a select and no warp diverges. In the debug "
            "build, every "
            "if is a branch.");
  }

  void draw_map(const Shown& shown, Ui& ui) {
    const Capture& capture = shown.capture;
    const Shape& shape = capture.shape;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool few = shape.warps() <= 16 && shape.block.y == 1;
    const float natural = few ? 3.8F * ui.em : (shape.grid.y > 1 ? 0.42F : 0.24F) * room.y;
    const float height =
        std::round(std::clamp(natural + map_growth_ * ui.em, 2 * ui.em, std::max(2 * ui.em, 0.8F * room.y)));
    const auto color_of = [&](ThreadId warp) {
      const auto [branches, divergent] = branches_of(capture, warp.block, warp.thread);
      return divergence_color(ui.theme, divergent > 0 ? static_cast<float>(divergent) / branches : 0);
    };
    map_.lay_out(ui, warp_cells(shape), {room.x, height});
    map_.begin(ui, "warp map", [&](CellIndex cell, bool) {
      const std::optional<ThreadId> warp = map_.layout().thread_at(cell);
      return warp ? Cell{color_of(*warp)} : Cell{0, Cell::kAbsent};
    });
    map_.heatmap().for_each_cell(shape.warps() <= kMostNamed ? 0 : ui.em, [&](CellIndex cell, Rect box) {
      const std::optional<ThreadId> warp = map_.layout().thread_at(cell);
      if (!warp) return;
      ui.name(fmt::format("warp {}.{}", warp->block, warp->thread), box);
      const WithFont font(ui, Font::Bold, 0.85F);
      const std::string label = fmt::format("{}{}", box.width() > 3.2F * ui.em ? "warp " : "", warp->thread);
      if (box.height() >= 0.9F * ui.em) paint_text(box.center(), label, ink_on(color_of(*warp)), {0.5F, 0.5F});
    });
    map_.mark(ui, {shown.selection.block(), shown.selection.warp()});
    const std::optional<ThreadId> hovered = map_.hovered();
    if (hovered && map_.heatmap().canvas().clicked()) ui.send(cmd::select_warp(hovered->block, hovered->thread));
    map_.heatmap().end(ui);
    if (hovered) explain_warp(ui, capture, *hovered);

    const ImVec2 under = ImGui::GetCursorScreenPos();
    const Rect bar{under - ImVec2(0, ui.em / 4), under + ImVec2(room.x, ui.em / 4)};
    ImGui::GetWindowDrawList()->AddLine(under, under + ImVec2(room.x, 0), ui.theme.raised);
    if (float place = 0; splitter(ui, "split/warp map", bar, true, place)) {
      map_growth_ = (height + place - under.y - natural) / ui.em;
    }
    ImGui::SetCursorScreenPos(under + ImVec2(0, ImGui::GetStyle().ItemSpacing.y));
  }

  static void explain_warp(const Ui& ui, const Capture& capture, ThreadId warp) {
    if (!ImGui::BeginTooltip()) return;
    const Dim3 grid = capture.shape.grid;
    const auto [branches, divergent] = branches_of(capture, warp.block, warp.thread);
    const std::uint64_t group = capture.totals->divergence.warps_per_bucket;
    text(fmt::format("Warp {} of block {}", warp.thread, position_text(grid.position_of(warp.block), grid)));
    text(fmt::format("{} of {} diverged{}", grouped(divergent), counted(branches, "branch"),
                     group > 1 ? fmt::format(" in its group of {} warps", group) : ""),
         divergent > 0 ? ui.theme.warning : ui.theme.muted);
    ImGui::EndTooltip();
  }

  static void draw_chooser(const Shown& shown, Ui& ui, const BlockTrace* trace) {
    const Capture& capture = shown.capture;
    const Selection& selection = shown.selection;
    std::uint64_t warp = selection.warp();
    std::uint64_t block = selection.block();
    const auto choose = [&](std::string_view label, std::string_view name, std::uint64_t& value, std::uint64_t count) {
      ImGui::AlignTextToFramePadding();
      text(label);
      ImGui::SameLine();
      const float width = text_width(fmt::to_string(count)) + 1.6F * ui.em;
      if (number_field(ui, name, value, 0, count - 1, width) && value < count) {
        ui.send(cmd::select_warp(block, static_cast<std::uint32_t>(warp)));
      }
    };
    choose("Warp", "chosen warp", warp, capture.shape.warps_per_block());
    ImGui::SameLine();
    choose("of block", "chosen block", block, capture.shape.grid.count());
    if (trace == nullptr) return;
    const std::string_view origin = trace->measured            ? "lanes measured on the GPU"
                                    : capture.device.simulated ? "lanes from the simulator"
                                                               : "lanes re-simulated, not measured";
    same_line_if_fits(text_width(origin), ui.em);
    text(origin, ui.theme.faint);
    ui.name(origin);
  }

  void draw_legend(const Shown& shown, Ui& ui) {
    Legend legend(ui, &legend_height_);
    legend.swatch(path_color(ui.theme, 0), "together");
    if (chart_.diverges()) {
      legend.swatch(path_color(ui.theme, 1), "one path");
      legend.swatch(path_color(ui.theme, 2), "another");
      legend.swatch(ui.theme.faint, "waiting", Legend::Mark::Dot);
    }
    if (chart_.has_exits()) legend.swatch(ui.theme.border, "finished", Legend::Mark::Outline);
    if (shown.capture.shape.lanes_of(shown.selection.warp()) != kAllLanes) {
      legend.swatch(ui.theme.faint, "idle lane", Legend::Mark::Hatched);
    }
    if (divergent_buckets_ > 0) {
      legend.ramp("map: divergent branches", "few", "all",
                  [&](float t) { return divergence_color(ui.theme, t + 1e-3F); });
    }
  }

  std::uint64_t capture_number_ = 0;
  std::uint64_t divergent_buckets_ = 0;
  float map_growth_ = 0;  ///< By the user's hand, in font heights.
  float legend_height_ = 0;
  GridMap map_;
  LaneChart chart_;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Warps>() {
  return std::make_unique<WarpsView>();
}

}  // namespace wg::app
