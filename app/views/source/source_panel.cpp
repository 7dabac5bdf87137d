#include <algorithm>
#include <cmath>
#include <utility>

#include "app/text/format.hpp"
#include "app/text/listing.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/common/descriptions.hpp"
#include "app/views/source/breakpoints.hpp"
#include "app/views/source/pointed_value.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

/// Left of the lines' numbers, for breakpoints. In font heights.
constexpr float kDotWidth = 0.9F;

/// The selected line, or else in the Host view that of the chosen call.
std::optional<ptx::SourceLine> line_to_show(const Snapshot& now) {
  const Playback& playback = now.playback;
  if (now.line || now.layout.stage() != ViewId::Host || playback.host() == nullptr || !playback.chosen) {
    return now.line;
  }
  return playback.host()->events[*playback.chosen].place;
}

/// The file to show: the one with the selected line, or else the main one. Null if there is none.
const ptx::SourceFile* file_to_show(const Snapshot& now) {
  const ptx::SourceFile* host_code = now.playback.source_of(line_to_show(now));
  if (host_code != nullptr && now.launch.diagnostics.empty() &&
      (now.shown_run() == nullptr || now.layout.stage() == ViewId::Host))
    return host_code;
  const std::vector<ptx::SourceFile>* compiled = now.capture() ? &now.capture()->program->sources : nullptr;
  const ptx::SourceFile* main = now.document.project ? &now.document.source() : nullptr;
  if (compiled == nullptr || compiled->empty()) return main;
  const std::string& wanted = now.line ? now.line->file : now.capture()->kernel.declared_at.file;
  const auto found = std::ranges::find(*compiled, wanted, &ptx::SourceFile::path);
  // Errors are in the text that failed to compile; heat is on the text that ran.
  if (main != nullptr && !now.launch.diagnostics.empty()) return main;
  return found != compiled->end() ? &*found : &compiled->front();
}

std::vector<LineNote> notes_on(const Snapshot& now, const ptx::SourceFile& file) {
  std::vector<LineNote> notes;
  for (const compile::Diagnostic& found : now.launch.diagnostics) {
    if (file_name(found.file) == file_name(file.path))
      notes.push_back({found.line, found.is_error, "✗ " + found.message});
  }
  if (!notes.empty() || !now.capture()) return notes;
  for (const Finding& finding : now.capture()->findings) {
    const bool is_sure = !now.may_be_our_guess(finding);
    if (finding.place.file == file.path)
      notes.push_back({finding.place.line, is_sure, (is_sure ? "✗ " : "With our guesses: ") + finding.message});
  }
  return notes;
}

/// In a lesson, what the lines cost must not draw the eye from the picture, unless that is about divergence.
bool is_quiet(const Snapshot& now) { return now.document.lesson && now.layout.stage() != ViewId::Warps; }

std::size_t longest_line(std::string_view text) {
  std::size_t longest = 0;
  for (const std::string_view line : split_lines(text)) longest = std::max(longest, line.size());
  return longest;
}

/// Returns its left edge.
float paint_chip(Ui& ui, float right, float middle, const LineMark& mark, bool brief = false) {
  const WithFont font(ui, Font::Bold, 0.82F);
  std::string label = mark.label;
  if (brief && label.front() > '9') label.erase(1, label.find(' '));  // "warp 3" becomes "w3".
  const Rect box{{right - text_width(label) - 0.7F * ui.em, middle - 0.52F * ui.em}, {right, middle + 0.52F * ui.em}};
  ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, mark.color, ui.em);
  paint_text(box.center(), label, ink_on(mark.color), {0.5F, 0.5F});
  ui.name("mark/" + mark.label, box);
  return box.min.x;
}

/// The code, with heat, branch efficiency, mistakes and the warps' places on its lines.
class SourcePanel final : public View {
 public:
  bool available(const Snapshot& now) const override { return file_to_show(now) != nullptr; }

  void draw(const Snapshot& now, Ui& ui) override {
    const ptx::SourceFile& file = *file_to_show(now);
    // The scroll bar's room is always left free, so that its coming and going does not wrap the text anew.
    const float width = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
    const auto digits = static_cast<float>(fmt::formatted_size("{}", std::ranges::count(file.text, '\n') + 10));
    const float room = width - 1.6F * ui.em;
    if (file.text != file_.text) longest_ = longest_line(file.text);
    const float size = code_size_for(ui, room / (digits + static_cast<float>(longest_)));
    const WithFont font(ui, Font::Mono, size);
    advance_ = text_width("0000000000") / 10;
    row_height_ = std::round(1.33F * size * ui.em);
    gutter_ = advance_ * digits + 1.5F * ui.em;
    take_in(now, file, static_cast<std::size_t>(std::max(1.0F, room / advance_ - digits)));
    const std::optional<Shown> shown = now.shown();
    marks_ = shown && !ids_.empty() ? line_marks(*shown, ui.theme) : decltype(marks_){};
    const ImVec2 origin{ImGui::GetWindowPos().x, ImGui::GetCursorScreenPos().y};
    follow(now);
    const auto first = static_cast<std::size_t>(std::max(0.0F, ImGui::GetScrollY() / row_height_ - 1));
    const auto visible = static_cast<std::size_t>(ImGui::GetWindowHeight() / row_height_) + 3;
    for (std::size_t i = first; i < std::min(listing_.rows.size(), first + visible); ++i) {
      const ImVec2 corner = origin + ImVec2(0, static_cast<float>(i) * row_height_);
      draw_row(now, ui, listing_.rows[i], {corner, corner + ImVec2(width, row_height_)});
    }
    ImGui::Dummy({1, static_cast<float>(listing_.rows.size()) * row_height_});
    draw_menu(now, ui);
  }

 private:
  void take_in(const Snapshot& now, const ptx::SourceFile& file, std::size_t columns) {
    std::vector<LineNote> notes = notes_on(now, file);
    const bool other_text = file.text != file_.text || file.path != file_.path;
    if (other_text || notes != notes_ || columns != columns_) {
      if (file.path != file_.path) wanted_line_ = 1;
      if (!notes.empty() && notes != notes_) wanted_line_ = notes.front().line;
      file_ = file;
      notes_ = std::move(notes);
      columns_ = columns;
      listing_ = make_listing(file_.text, notes_, columns, language_of(file_.path));
    }
    if (std::exchange(capture_number_, now.capture_number) == now.capture_number && !other_text) return;
    ids_.clear();
    hottest_ = 1;
    const Capture* capture = now.capture().get();
    if (capture == nullptr || std::ranges::count(capture->program->sources, file.text, &ptx::SourceFile::text) == 0)
      return;
    const std::vector<ptx::SourceLine>& lines = capture->program->module->lines;
    for (ptx::LineId id = 0; id < lines.size(); ++id) {
      if (lines[id].file != file.path) continue;
      ids_[lines[id].line] = id;
      if (const Counters* counters = counters_of(*capture, id)) hottest_ = std::max(hottest_, counters->instructions);
    }
    if (std::exchange(kernel_, capture->kernel.entry) != capture->kernel.entry || other_text)
      kernel_line_ = capture->kernel.declared_at.line;
  }

  static const Counters* counters_of(const Capture& capture, ptx::LineId id) {
    return capture.totals && id < capture.totals->lines.size() ? &capture.totals->lines[id] : nullptr;
  }

  /// Scrolls to a new kernel, a new note or a newly selected line.
  void follow(const Snapshot& now) {
    const std::optional<ptx::SourceLine> selected = line_to_show(now);
    const float height = ImGui::GetWindowHeight();
    const bool resized = std::exchange(height_, height) != height;
    if ((std::exchange(followed_, selected) != selected || resized) && selected) wanted_line_ = selected->line;
    float scroll = ImGui::GetScrollY();
    const auto top_of = [this](std::uint32_t line) { return static_cast<float>(listing_.row_of(line)) * row_height_; };
    if (const std::uint32_t line = std::exchange(kernel_line_, 0)) {
      scroll = top_of(line) < height / 3 ? 0 : top_of(line) - 2 * row_height_;
      if (wanted_line_ == 1) wanted_line_ = 0;
    }
    if (const std::uint32_t line = std::exchange(wanted_line_, 0)) {
      if (top_of(line) < scroll || top_of(line + 1) + row_height_ > scroll + height) scroll = top_of(line) - height / 3;
    }
    if (scroll != ImGui::GetScrollY()) ImGui::SetScrollY(std::max(scroll, 0.0F));
  }

  void draw_row(const Snapshot& now, Ui& ui, const Listing::Row& row, Rect box) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float text_top = box.center().y - ImGui::GetFontSize() / 2;
    const ImVec2 text_at{box.min.x + gutter_ + static_cast<float>(row.indent) * advance_, text_top};
    if (row.note != nullptr) {
      const Color color = row.note->is_error ? ui.theme.error : ui.theme.warning;
      list.AddRectFilled(box.min, box.max, with_alpha(color, 0.14F));
      ui.name(fmt::format("note {}", row.line), box);
      return paint_text(text_at, row.text, color);
    }
    const ptx::SourceLine place{file_.path, row.line};
    const auto id = ids_.find(row.line);
    const Counters* counters = id != ids_.end() ? counters_of(*now.capture(), id->second) : nullptr;
    const bool hovered = ImGui::IsWindowHovered() && box.contains(ImGui::GetMousePos());
    if (place == now.line) {
      list.AddRectFilled(box.min, box.max, with_alpha(ui.theme.selection, 0.2F));
    } else if (hovered) {
      list.AddRectFilled(box.min, box.max, with_alpha(ui.theme.hovered, 0.5F));
    }
    if (!row.continues && counters != nullptr && counters->instructions > 0) {
      const float heat = static_cast<float>(counters->instructions) / static_cast<float>(hottest_);
      const float right = box.min.x + gutter_ - 0.35F * ui.em;
      const Color color = mix(ui.theme.panel, is_quiet(now) ? ui.theme.faint : ui.theme.write, 0.16F + 0.4F * heat);
      list.AddRectFilled({right - std::max(heat * (gutter_ - 1.2F * ui.em), ui.em / 6), box.min.y + 1},
                         {right, box.max.y - 1}, color);
    }
    paint_code(ui, text_at, row.text, row.kinds);
    if (!row.continues) {
      ui.name(fmt::format("line {}", row.line), box);
      const bool ran = counters != nullptr && counters->instructions > 0;
      paint_text({box.min.x + gutter_ - 0.6F * ui.em, text_top}, fmt::to_string(row.line),
                 ran ? ui.theme.text : ui.theme.faint, {1, 0});
      const bool asked = !is_quiet(now) || place == now.line || hovered;
      const Rect margin{{text_at.x + text_width(row.text), box.min.y}, box.max};
      if (id != ids_.end()) paint_margin(ui, row.line, id->second, asked ? counters : nullptr, margin);
    }
    const Rect dot{box.min, {box.min.x + kDotWidth * ui.em, box.max.y}};
    const bool on_dot = !row.continues && breakpoints_.draw(now, ui, place, id != ids_.end(), dot);
    if (!hovered) return;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Right) && id != ids_.end()) {
      ui.send(cmd::select_line(place));
      ImGui::OpenPopup("line menu");
    }
    if (on_dot) return;
    react(now, ui, place, id != ids_.end() ? id->second : ptx::kNoLine, box);
    const float along = (ImGui::GetMousePos().x - text_at.x) / advance_;
    if (along >= 0 && !ids_.empty()) point_at(*now.shown(), ui, row, static_cast<std::size_t>(along));
  }

  void point_at(const Shown& shown, Ui& ui, const Listing::Row& row, std::size_t column) {
    if (column >= row.kinds.size() || row.kinds[column] == Syntax::Comment || row.kinds[column] == Syntax::String)
      return;
    value_.draw(shown, ui, expression_at(row.text, column));
  }

  /// `box` is what the code leaves of its row.
  void paint_margin(Ui& ui, std::uint32_t line, ptx::LineId id, const Counters* counters, Rect box) const {
    float right = box.max.x - ui.em / 5;
    if (const auto marks = marks_.find(id); marks != marks_.end()) {
      const bool brief = box.width() < 3.6F * ui.em * static_cast<float>(marks->second.size());
      for (const LineMark& mark : marks->second) right = paint_chip(ui, right, box.center().y, mark, brief) - ui.em / 5;
    } else if (counters != nullptr && counters->branches > 0) {
      const std::string efficiency = percent(counters->branch_efficiency());
      ui.name(fmt::format("line {}: {}", line, efficiency), {{right - 2 * ui.em, box.min.y}, box.max});
      if (counters->divergent_branches > 0) {
        paint_chip(ui, right, box.center().y, {efficiency, ui.theme.warning});
      } else {
        const WithFont font(ui, Font::Regular, 0.82F);
        paint_text({right, box.center().y}, efficiency, ui.theme.good, {1, 0.5F});
      }
    }
  }

  void react(const Snapshot& now, Ui& ui, const ptx::SourceLine& place, ptx::LineId id, Rect box) const {
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      ui.send(cmd::select_line(place != now.line ? std::optional(place) : std::nullopt));
    }
    if (id == ptx::kNoLine) return;
    const float x = ImGui::GetMousePos().x;
    if ((x > box.min.x + gutter_ && x < box.max.x - 2.5F * ui.em) || !ImGui::BeginTooltip()) return;
    {
      const WithFont font(ui, Font::Regular);
      heading(ui, fmt::format("Line {}", place.line));
      describe_line(ui, *now.capture(), id);
    }
    ImGui::EndTooltip();
  }

  void draw_menu(const Snapshot& now, Ui& ui) {
    if (!ImGui::BeginPopup("line menu")) return;
    {
      const WithFont font(ui, Font::Regular);
      const std::optional<Shown> shown = now.shown();
      ImGui::BeginDisabled(!shown || need_timeline(*shown, ui) == nullptr || !now.line);
      if (list_row(ui, "Run to this line", false)) ui.send(cmd::run_to_line());
      ImGui::EndDisabled();
      breakpoints_.draw_menu(now, ui);
    }
    ImGui::EndPopup();
  }

  ptx::SourceFile file_;
  std::vector<LineNote> notes_;
  std::size_t longest_ = 0;
  std::size_t columns_ = 0;
  Listing listing_;
  BreakpointMargin breakpoints_;
  PointedValue value_;

  std::uint64_t capture_number_ = 0;
  std::map<std::uint32_t, ptx::LineId> ids_;  ///< By line number. Empty unless this is the text that ran.
  std::uint64_t hottest_ = 1;
  std::map<ptx::LineId, std::vector<LineMark>> marks_;

  std::string kernel_;
  std::uint32_t kernel_line_ = 0;
  std::uint32_t wanted_line_ = 0;
  std::optional<ptx::SourceLine> followed_;
  float height_ = 0;
  float advance_ = 0;
  float row_height_ = 0;
  float gutter_ = 0;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Source>() {
  return std::make_unique<SourcePanel>();
}

}  // namespace wg::app
