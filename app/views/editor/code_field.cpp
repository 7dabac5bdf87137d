#include "app/views/editor/code_field.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <utility>

#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/editor/typing.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

/// The lessons' lines and their numbers. A size that followed the text would jump while the user types.
constexpr float kColumns = 62;

/// Where in the line that holds `cursor` a click at `x` from its start puts the cursor.
std::size_t cursor_at(std::string_view text, std::size_t cursor, float x) {
  const std::size_t begin = line_start(text, cursor);
  const std::size_t end = std::min(text.find('\n', begin), text.size());
  const char* stop = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), x + text_width("0") / 2, 0, text.data() + begin,
                                  text.data() + end, &stop);
  return stop - text.data();
}

}  // namespace

void CodeField::select(TextRange range) {
  wanted_selection_ = range;
  wanted_in_ = editor_.current().file.shown();
}

void CodeField::show(TextRange range) {
  select(range);
  to_reveal_ = range;
}

void CodeField::take_keyboard() {
  wants_keyboard_ = true;
  if (!wanted_selection_) select(selection());
}

TextRange CodeField::selection() const {
  const SourceEditor::Version& version = editor_.current();
  return field_ == version.file.shown() ? selection_ : TextRange{version.cursor, version.cursor};
}

/// ImGui calls this in each frame while the field has the keyboard.
int CodeField::on_field(ImGuiInputTextCallbackData* field) {
  auto& self = *static_cast<CodeField*>(field->UserData);
  const std::string& shown = self.editor_.current().file.shown();
  if (std::exchange(self.overtaken_, false)) {
    field->DeleteChars(0, field->BufTextLen);
    field->InsertChars(0, shown.data(), shown.data() + shown.size());
    field->SelectionStart = field->SelectionEnd = field->CursorPos = static_cast<int>(self.editor_.current().cursor);
  } else {
    finish_typing(*field, shown, self.editor_.language());
  }
  ImGuiContext& context = *ImGui::GetCurrentContext();
  if (context.ActiveIdIsJustActivated && self.scroll_x_ > 0) {
    // A field forgets how far to the right it was scrolled when it gets the keyboard, and misplaces that click.
    context.InputTextState.Scroll.x = self.scroll_x_;
    const float x = ImGui::GetMousePos().x - self.text_left_ + self.scroll_x_;
    field->SelectionStart = field->SelectionEnd = field->CursorPos =
        static_cast<int>(cursor_at(shown, field->CursorPos, x));
  }
  if (const auto wanted = std::exchange(self.wanted_selection_, std::nullopt);
      wanted && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    field->SelectionStart = static_cast<int>(wanted->begin);
    field->SelectionEnd = field->CursorPos = static_cast<int>(wanted->end);
  }
  self.cursor_ = field->CursorPos;
  const auto [begin, end] = std::minmax<std::size_t>(
      {static_cast<std::size_t>(field->SelectionStart), static_cast<std::size_t>(field->SelectionEnd)});
  self.selection_ = begin != end ? TextRange{begin, end} : TextRange{self.cursor_, self.cursor_};
  return 0;
}

void CodeField::draw(Ui& ui, ImVec2 size, std::span<const std::uint32_t> wrong_lines) {
  const WithFont font(ui, Font::Mono, code_size_for(ui, (size.x - 1.7F * ui.em) / kColumns));
  overtaken_ = field_ != editor_.current().file.shown();
  if (overtaken_) {
    selection_ = selection();
    field_ = editor_.current().file.shown();
  }
  if (wanted_in_ != field_) wanted_selection_.reset();
  Rect whole{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImMax(size, ImVec2(6, 3) * ui.em)};
  const float gutter = text_width(std::to_string(std::ranges::count(field_, '\n') + 1)) + 0.7F * ui.em;
  const ImGuiStyle& style = ImGui::GetStyle();
  const float room = whole.size().x - gutter - 2 * style.FramePadding.x - style.ScrollbarSize;
  const float hidden = std::max(0.0F, text_width(field_) - room);
  if (hidden > 0) whole.max.y -= style.ScrollbarSize;
  text_left_ = whole.min.x + gutter + style.FramePadding.x;

  const WithId scope(to_utf8(editor_.path()));
  ImGui::SetCursorScreenPos(whole.min + ImVec2(gutter, 0));
  if (const auto range = std::exchange(to_reveal_, std::nullopt)) reveal(*range, {room, whole.height()});
  if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
  const auto line = std::exchange(wanted_line_, std::nullopt);
  // The field scrolls its text sideways. Its window must not, though the wheel would move that a little too.
  ImGui::SetNextWindowScroll(
      {0, line ? std::max(0.0F, static_cast<float>(*line) * ImGui::GetFontSize() - size.y / 2) : -1});
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  const int flags = ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo |
                    ImGuiInputTextFlags_CallbackAlways | (editor_.has_draft() ? ImGuiInputTextFlags_ReadOnly : 0);
  cursor_ = editor_.current().cursor;
  const ImGuiID id = ImGui::GetID("##text");
  ImGui::InputTextMultiline("##text", &field_, whole.size() - ImVec2(gutter, 0), flags, on_field, this);
  ImGui::PopStyleColor(2);
  ui.name("editor/text");
  // Escape makes ImGui throw away all that was typed since the field was entered.
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) field_ = editor_.current().file.shown();
  editor_.edit(ui, field_, cursor_);

  const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  if (children.empty()) return;
  ImGuiInputTextState* state = ImGui::GetActiveID() == id ? ImGui::GetInputTextState(id) : nullptr;
  scroll_x_ = state != nullptr ? state->Scroll.x : std::min(scroll_x_, hidden);
  scroll_y_ = children.back()->Scroll.y;
  paint(ui, whole, gutter, children.back()->Pos + style.FramePadding - ImVec2(scroll_x_, scroll_y_), wrong_lines);
  if (hidden == 0) return;
  scroll_sideways(ui, {whole.min + ImVec2(gutter, 0), whole.max}, room, hidden);
  if (state != nullptr) state->Scroll.x = scroll_x_;
}

/// From the start of its line.
float CodeField::x_of(std::size_t place) const {
  const char* text = field_.data();
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text + line_start(field_, place), text + place)
      .x;
}

/// Scrolls only if the range is not in `sight`.
void CodeField::reveal(TextRange range, ImVec2 sight) {
  const auto above = static_cast<std::uint32_t>(std::ranges::count(field_.substr(0, range.begin), '\n'));
  const float top = static_cast<float>(above) * ImGui::GetFontSize();
  if (top < scroll_y_ || top + 2 * ImGui::GetFontSize() > scroll_y_ + sight.y) wanted_line_ = above + 1;
  if (x_of(range.begin) < scroll_x_ || x_of(range.end) > scroll_x_ + sight.x)
    scroll_x_ = x_of(range.end) < sight.x ? 0 : std::max(0.0F, x_of(range.begin) - sight.x / 3);
  if (ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID("##text"))) state->Scroll.x = scroll_x_;
}

void CodeField::paint_matches(Ui& ui, TextRange line, ImVec2 origin) const {
  const std::span<const TextRange> all = find_.matches();
  for (auto match = std::ranges::lower_bound(all, line.begin, {}, &TextRange::begin);
       match != all.end() && match->end <= line.end; ++match) {
    const Rect box{origin + ImVec2(x_of(match->begin), 0), origin + ImVec2(x_of(match->end), ImGui::GetFontSize())};
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, with_alpha(ui.theme.warning, 0.25F));
    if (*match != find_.current()) continue;
    ImGui::GetWindowDrawList()->AddRect(ImFloor(box.min) - ImVec2(1, 1), ImFloor(box.max) + ImVec2(1, 1),
                                        ui.theme.warning);
    ui.name("find/match", box);
  }
}

/// ImGui's field has no bar for that, and takes no wheel.
void CodeField::scroll_sideways(Ui& ui, Rect field, float room, float hidden) {
  const ImGuiIO& io = ImGui::GetIO();
  const float turned = io.KeyShift ? io.MouseWheel + io.MouseWheelH : io.MouseWheelH;
  if (turned != 0 &&
      ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
    scroll_x_ = std::clamp(scroll_x_ - 4 * ui.em * turned, 0.0F, hidden);
  }
  const Rect bar{{field.min.x, field.max.y}, field.max + ImVec2(0, ImGui::GetStyle().ScrollbarSize)};
  auto at = static_cast<ImS64>(scroll_x_);
  const auto shown = static_cast<ImS64>(room);
  if (ImGui::ScrollbarEx({bar.min, bar.max}, ImGui::GetID("##sideways"), ImGuiAxis_X, &at, shown,
                         shown + static_cast<ImS64>(hidden))) {
    scroll_x_ = static_cast<float>(at);
  }
  ui.name("editor/sideways", bar);
  ImGui::SetCursorScreenPos(bar.min);
  ImGui::Dummy(bar.size());
}

void CodeField::paint(Ui& ui, Rect whole, float gutter, ImVec2 origin, std::span<const std::uint32_t> wrong_lines) {
  if (coloured_ != field_) {
    coloured_ = field_;
    kinds_ = classify(coloured_, editor_.language());
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(whole.min, whole.max, mix(ui.theme.panel, ui.theme.backdrop, 0.5F), ui.em / 4);
  ImGui::PushClipRect(whole.min, whole.max, true);
  const float pitch = ImGui::GetFontSize();
  std::uint32_t number = 1;
  for (std::size_t begin = 0, end = 0; begin <= coloured_.size(); begin = end + 1, ++number, origin.y += pitch) {
    end = std::min(coloured_.find('\n', begin), coloured_.size());
    if (origin.y + pitch < whole.min.y) continue;
    if (origin.y > whole.max.y) break;
    const Rect row{{whole.min.x, origin.y}, {whole.max.x, origin.y + pitch}};
    const bool wrong = std::ranges::count(wrong_lines, number) != 0;
    const bool here = cursor_ >= begin && cursor_ <= end;
    if (wrong || here)
      list.AddRectFilled(row.min, row.max, with_alpha(wrong ? ui.theme.error : ui.theme.text, wrong ? 0.22F : 0.05F));
    ui.name(fmt::format("editor/line {}", number), row);
    paint_text({whole.min.x + gutter - ui.em / 4, origin.y}, std::to_string(number),
               wrong ? ui.theme.error : ui.theme.faint, {1, 0});
    ImGui::PushClipRect(whole.min + ImVec2(gutter, 0), whole.max, true);
    paint_matches(ui, {begin, end}, origin);
    paint_code(ui, origin, std::string_view(coloured_).substr(begin, end - begin), std::span(kinds_).subspan(begin));
    ImGui::PopClipRect();
  }
  ImGui::PopClipRect();
}

}  // namespace wg::app
