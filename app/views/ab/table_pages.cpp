#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "app/text/format.hpp"
#include "app/text/syntax.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/ab/ab_pages.hpp"

namespace wg::app {
namespace {

constexpr ImGuiTableFlags kTable =
    ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX;

void right_aligned(std::string_view words, Color color) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - text_width(words)));
  text(words, color);
}

void draw_title(Ui& ui, std::string_view letter, Color color, const Capture& capture, const std::string& choices) {
  {
    const WithFont font(ui, Font::Bold);
    text(letter, color);
  }
  ImGui::SameLine(2 * ui.em);
  {
    const WithFont font(ui, Font::Mono, 0.95F);
    text(launch_text(capture.kernel, capture.shape));
  }
  if (!choices.empty()) {
    same_line_if_fits(text_width(choices));
    text(choices, color);
  }
  std::string about = capture.program->mode == ptx::Mode::AsWritten ? "debug build, " : "";
  about += capture.device.simulated ? "simulated" : "on the GPU";
  if (!capture.findings.empty()) about += ", " + counted(capture.findings.size(), "finding");
  same_line_if_fits(text_width(about));
  text(about, capture.findings.empty() ? ui.theme.faint : ui.theme.error);
}

void draw_results(Ui& ui, const ResultDifference* difference) {
  if (!difference) return text("Comparing the results…", ui.theme.faint);
  if (const BufferDifference* changed = difference->changed()) {
    if (button(ui, "Select it")) ui.send(cmd::select_element(Element{changed->buffer, changed->first}));
    tooltip(ui, "Selects the first element that differs, and the thread of B that wrote it.");
    ImGui::SameLine();
    if (button(ui, "Mark them all"))
      ui.send(cmd::all({cmd::expect(Answer::Source::LaunchA), cmd::show(ViewId::Memory), cmd::show(Page::Arrays)}));
    tooltip(ui, "Takes A's results as the expected ones, and marks on B's arrays what differs.");
    ImGui::SameLine();
  }
  paragraph(difference->summary(), difference->changed()         ? ui.theme.error
                                   : difference->buffers.empty() ? ui.theme.muted
                                                                 : ui.theme.good);
  ui.name(difference->changed() ? "results differ" : difference->summary());
}

std::string change_text(double a, double b) {
  if (a == b) return "same";
  if (a == 0 || b == 0) return a == 0 ? "new" : "gone";
  if (b >= 2 * a) return fmt::format("{}× more", number_text(b / a, 3));
  if (a >= 2 * b) return fmt::format("{}× less", number_text(a / b, 3));
  return fmt::format("{}{}%", b > a ? "+" : "−", number_text(100 * std::abs(b - a) / a, 2));
}

void draw_pair_of_bars(const Ui& ui, double a, double b) {
  ImGui::Dummy({std::max(1.0F, ImGui::GetContentRegionAvail().x), ImGui::GetTextLineHeight()});
  const Rect box = Rect{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.inset(ui.em / 10);
  const auto bar = [&](double value, float top, float bottom, Color color) {
    const auto share = static_cast<float>(value / std::max(a, b));
    if (value > 0)
      ImGui::GetWindowDrawList()->AddRectFilled({box.min.x, top},
                                                {box.min.x + std::max(1.0F, box.width() * share), bottom}, color);
  };
  bar(a, box.min.y, box.center().y - 0.5F, color_of_a(ui.theme));
  bar(b, box.center().y + 0.5F, box.max.y, color_of_b(ui.theme));
}

void draw_metric(Ui& ui, const Metric& metric, std::optional<double> a, std::optional<double> b) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  text(metric.name, ui.theme.muted);
  for (const std::optional<double>& value : {a, b}) {
    ImGui::TableNextColumn();
    right_aligned(value ? metric.text(*value) : "–", value ? ui.theme.text : ui.theme.faint);
    if (value) ui.name(fmt::format("{} is {}", metric.name, metric.text(*value)));
  }
  if (!a || !b) return;
  const bool is_better = (*b < *a) == (metric.better == Metric::Better::Lower);
  const bool matters = metric.better != Metric::Better::Neither;
  ImGui::TableNextColumn();
  right_aligned(change_text(*a, *b), *a == *b    ? ui.theme.faint
                                     : !matters  ? ui.theme.text
                                     : is_better ? ui.theme.good
                                                 : ui.theme.warning);
  ui.name(fmt::format("{}: {}", metric.name, change_text(*a, *b)));
  ImGui::TableNextColumn();
  if (*a != *b) draw_pair_of_bars(ui, *a, *b);
}

using LineFigures = std::array<std::string, 4>;

LineFigures figures_of(const Totals& totals, ptx::LineId line) {
  const std::string efficiency = percent(totals.lines[line].simd_efficiency());
  if (line >= totals.reach.size()) return {"–", "–", "–", efficiency};
  const LineReach& reach = totals.reach[line];
  return {grouped(reach.threads), grouped(reach.warps), grouped(reach.divergent_warps), efficiency};
}

std::vector<ptx::LineId> executed_lines(const Capture& capture) {
  std::vector<ptx::LineId> executed;
  for (ptx::LineId line = 0; capture.totals && line < capture.totals->lines.size(); ++line) {
    if (capture.totals->lines[line].instructions != 0) executed.push_back(line);
  }
  const auto& lines = capture.program->module->lines;
  std::ranges::sort(executed, {}, [&](ptx::LineId line) { return std::tie(lines[line].file, lines[line].line); });
  return executed;
}

/// Edits move lines, so A's is the nearest one with the same text.
std::optional<ptx::LineId> same_line_in(const Capture& a, const std::vector<ptx::LineId>& executed,
                                        const std::vector<std::string_view>& quotes, std::string_view quote,
                                        std::uint32_t number) {
  std::optional<ptx::LineId> best;
  const auto distance = [&](ptx::LineId line) {
    return std::abs(std::int64_t{a.program->module->lines[line].line} - number);
  };
  for (const ptx::LineId line : executed) {
    if (quotes[line] == quote && (!best || distance(line) < distance(*best))) best = line;
  }
  return best;
}

}  // namespace

void draw_counters_page(const Shown& shown, Ui& ui, const ResultDifference* difference, const LaunchTimes& times) {
  const Pins& pins = shown.now.pins;
  const Capture& b = shown.capture;
  if (!pins.a()) {
    return placeholder(ui, "Pin this launch, then change something",
                       "Edit the kernel, pick another variant or try another block size. The next launch appears here "
                       "beside this one, with what changed in its counters and its results.");
  }
  if (pins.a() == &b)
    return placeholder(ui, "Pinned as A", "Now change the kernel or its dimensions, and launch again.");
  draw_title(ui, "A", color_of_a(ui.theme), *pins.a(), pins.all[pins.chosen].choices);
  draw_title(ui, "B", color_of_b(ui.theme), b, shown.now.choices());
  draw_results(ui, difference);
  const LaunchFigures first = times.figures_of(*pins.a());
  const LaunchFigures second = times.figures_of(b);
  if (const std::string& note = (second.predicted_us ? second : first).prediction_note; !note.empty() || times.busy()) {
    const WithFont font(ui, Font::Regular, 0.9F);
    paragraph(times.busy() ? "Predicting…" : note, ui.theme.muted);
    ui.name("prediction note");
  }

  if (!ImGui::BeginTable("##counters", 5, kTable)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const float width : {9.5F, 5.6F, 5.6F, 5.2F})
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, width * ui.em);
  ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
  {
    const WithFont font(ui, Font::Bold);
    ImGui::TableNextColumn();
    ImGui::TableNextColumn();
    right_aligned("A", color_of_a(ui.theme));
    ImGui::TableNextColumn();
    right_aligned("B", color_of_b(ui.theme));
  }
  for (const bool changed : {true, false}) {
    for (const Metric& metric : metrics()) {
      const std::optional<double> x = metric.of(first);
      const std::optional<double> y = metric.of(second);
      if ((x != y) == changed && (x.value_or(0) != 0 || y.value_or(0) != 0)) draw_metric(ui, metric, x, y);
    }
  }
  ImGui::EndTable();
}

void draw_lines_page(const Shown& shown, Ui& ui) {
  const Pins& pins = shown.now.pins;
  const Capture& b = shown.capture;
  if (!b.totals) return placeholder(ui, "No counters for this launch", "A fast launch keeps only its results.");
  const Capture* a = pins.a() == &b ? nullptr : pins.a();
  const std::vector<std::string_view> quotes = quote_lines(*b.program);
  const std::vector<std::string_view> a_quotes = a ? quote_lines(*a->program) : std::vector<std::string_view>{};
  const std::vector<ptx::LineId> a_lines = a ? executed_lines(*a) : std::vector<ptx::LineId>{};
  if (b.program->mode == ptx::Mode::Optimized) {
    paragraph("The optimizer moves code between lines. For an exam's answers, use the debug build (-G).",
              ui.theme.faint);
  }

  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kColumns{
      {{"Threads", "Threads that executed the line."},
       {"Warps", "Active warps: those in which at least one thread executed the line."},
       {"Divergent", "Warps that at some time executed the line with only some of their threads."},
       {"SIMD", "SIMD efficiency: the share of a warp's 32 lanes that were active on this line."}}};
  if (!ImGui::BeginTable("##lines", 6, kTable)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed);
  ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
  for (const float width : {4.8F, 3.6F, 4.0F, 2.8F})
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, width * ui.em);
  ImGui::TableNextColumn();
  ImGui::TableNextColumn();
  for (const auto& [title, meaning] : kColumns) {
    ImGui::TableNextColumn();
    const WithFont font(ui, Font::Bold, 0.9F);
    right_aligned(title, ui.theme.muted);
    tooltip(ui, meaning);
  }
  for (const ptx::LineId line : executed_lines(b)) {
    const ptx::SourceLine& place = b.program->module->lines[line];
    const WithId scope(fmt::to_string(line));
    ImGui::TableNextColumn();
    if (ImGui::Selectable("##line", shown.now.line == place, ImGuiSelectableFlags_SpanAllColumns))
      ui.send(cmd::select_line(place));
    ImGui::SameLine(0, 0);
    text(fmt::to_string(place.line), ui.theme.faint);
    ImGui::TableNextColumn();
    ImGui::Dummy({std::max(1.0F, ImGui::GetContentRegionAvail().x), ImGui::GetTextLineHeight()});
    if (ImGui::IsItemVisible()) {
      const WithFont font(ui, Font::Mono, 0.92F);
      paint_code_within(ui, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, quotes[line]);
    }

    const LineFigures figures = figures_of(*b.totals, line);
    const auto a_line = a ? same_line_in(*a, a_lines, a_quotes, quotes[line], place.line) : std::nullopt;
    const LineFigures a_figures = a_line ? figures_of(*a->totals, *a_line) : figures;
    for (std::size_t column = 0; column < figures.size(); ++column) {
      ImGui::TableNextColumn();
      right_aligned(figures[column], figures[column] == "0" ? ui.theme.faint : ui.theme.text);
      ui.name(fmt::format("line {}/{}: {}", place.line, kColumns[column].first, figures[column]));
      if (a_figures[column] == figures[column]) continue;
      const WithFont font(ui, Font::Regular, 0.85F);
      ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
      right_aligned("A " + a_figures[column], color_of_a(ui.theme));
    }
  }
  ImGui::EndTable();
}

}  // namespace wg::app
