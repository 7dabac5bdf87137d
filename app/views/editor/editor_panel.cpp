#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/ui/file_chooser.hpp"
#include "app/ui/keys.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/editor/code_field.hpp"
#include "app/views/editor/compiler_notice.hpp"
#include "app/views/editor/find_bar.hpp"
#include "app/views/editor/source_editor.hpp"
#include "app/views/editor/text_edits.hpp"
#include "app/views/view.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/ptx_files/ptx_file.hpp"

namespace wg::app {
namespace {

constexpr std::size_t kListedErrors = 3;

class EditorPanel final : public View {
 public:
  bool available(const Snapshot& now) const override { return now.document.project != nullptr; }
  std::string badge(const Snapshot&) const override { return editor_.unsaved() || editor_.has_draft() ? "•" : ""; }
  bool update(const UpdateContext& context) override {
    const bool changed = notice_.update(context.now);
    on_slide_ &= context.now.layout.editing;
    return editor_.update(context.now, context.out) || changed;
  }
  void keep_work() override { editor_.keep_drafts(); }

  void draw(const Snapshot& now, Ui& ui) override {
    if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows)) {
      if (pressed(Key::Undo)) editor_.undo(ui);
      if (pressed(Key::Redo)) editor_.redo(ui);
    }
    if (now.layout.editing && !std::exchange(on_slide_, true)) start_on_slide(now, ui);
    // In a talk, nothing writes to the scene's file.
    if (!now.layout.editing) ui.attempt([&] { draw_actions(now, ui); });
    draw_question(now, ui);
    draw_notice(now.document, ui);
    take_commands(ui);

    std::vector<const compile::Diagnostic*> errors;
    std::vector<std::uint32_t> wrong_lines;
    for (const compile::Diagnostic& diagnostic : now.launch.diagnostics) {
      if (diagnostic.is_error) errors.push_back(&diagnostic);
      if (diagnostic.is_error && is_here(diagnostic)) wrong_lines.push_back(diagnostic.line);
    }
    const auto listed = static_cast<float>(std::min(errors.size(), kListedErrors));
    field_.draw(ui, ImGui::GetContentRegionAvail() - ImVec2(0, listed * ImGui::GetTextLineHeightWithSpacing()),
                wrong_lines);
    for (std::size_t i = 0; i < std::min(errors.size(), kListedErrors); ++i) draw_error(ui, *errors[i], i);
  }

 private:
  bool is_python() const { return editor_.language() == Language::Python; }
  bool is_here(const compile::Diagnostic& error) const { return to_path(error.file) == editor_.path(); }

  void take_commands(Ui& ui) {
    const std::string text = editor_.current().file.shown();
    const bool may_edit = !editor_.has_draft();
    FindBar::Wishes wishes = find_.draw(ui, text, field_.selection(), may_edit);
    if (pressed(Key::Comment) && may_edit)
      wishes.edit = toggle_comment(text, field_.selection(), is_python() ? "#" : "//");
    if (wishes.edit) {
      editor_.edit(ui, wishes.edit->text, wishes.edit->selection.end);
      field_.select(wishes.edit->selection);
    }
    if (wishes.show) field_.show(*wishes.show);
    if (wishes.take_keyboard) field_.take_keyboard();
    if (wishes.edit || wishes.show || wishes.take_keyboard) ui.request_frame();
  }

  /// The cursor goes to the end of the selected line, or else of the one that names the kernel.
  void start_on_slide(const Snapshot& now, Ui& ui) {
    const std::string text = editor_.current().file.shown();
    std::size_t at = now.capture() ? text.find(fmt::format(" {}(", now.capture()->kernel.name)) : 0;
    if (now.line && to_path(now.line->file) == editor_.path()) {
      at = 0;
      for (std::uint32_t line = 1; line < now.line->line; ++line) at = text.find('\n', at) + 1;
    }
    at = std::min(text.find('\n', at == std::string::npos ? 0 : at), text.size());
    field_.show({at, at});
    field_.take_keyboard();
    ui.request_frame();
  }

  void draw_actions(const Snapshot& now, Ui& ui) {
    const bool to_file = editor_.saves_to_file(now.document);
    const std::string_view label = !to_file ? "Run" : now.capture() ? "Save and run" : "Save";
    const bool save = (editor_.unsaved() ? primary_button(ui, label) : button(ui, label)) || pressed(Key::Save);
    tooltip(ui, to_file ? fmt::format("Save {} and launch it ({})", to_utf8(editor_.path()), label_of(Key::Save))
                        : fmt::format("Launch your version ({}). The lesson's own file stays as it is.",
                                      label_of(Key::Save)));
    same_line_if_fits(5.5F * ui.em);
    const std::string_view extension = is_python() ? ".py" : compile::is_ptx_file(editor_.path()) ? ".ptx" : ".cu";
    if (button(ui, "Save as…")) chooser_.ask_to_save("Save the kernel", editor_.path().filename(), {extension});
    tooltip(ui, "Go on in a file of your own. Saving it in any editor launches it here.");
    same_line_if_fits(3.5F * ui.em);
    if (button(ui, "Find")) find_.open(editor_.current().file.shown(), field_.selection(), true);
    tooltip(ui, fmt::format("Find ({}) and replace ({})", label_of(Key::Find), label_of(Key::Replace)));
    bool revert = false;
    if (editor_.unsaved()) {
      same_line_if_fits(4.5F * ui.em);
      revert = button(ui, "Revert");
      tooltip(ui, fmt::format("Go back to the file as it is on disk. {} undoes that.", label_of(Key::Undo)));
    }
    if (const auto path = chooser_.draw(ui)) editor_.save_as(ui, *path);
    if (save) editor_.save(now.document, ui);
    if (revert) editor_.revert(ui);
  }

  void draw_question(const Snapshot& now, Ui& ui) {
    if (editor_.has_draft()) {
      paragraph(now.document.source_is_linked ? "This code is from the link. You also have unsaved edits to this file."
                                              : "You have unsaved edits to this file from last time.",
                ui.theme.warning);
      if (primary_button(ui, "Restore them")) editor_.restore(ui);
      ImGui::SameLine();
      if (button(ui, "Discard them")) editor_.discard();
    } else if (editor_.in_conflict()) {
      paragraph("Another program has changed this file. Save to keep your version, or revert to take that one.",
                ui.theme.warning);
      ui.name("editor/conflict");
    }
  }

  void draw_notice(const Document& document, Ui& ui) const {
    if (notice_.words().empty()) return;
    const char* kept =
        document.lesson ? " Your text is kept. Revert brings back the lesson's own." : " Your text is kept.";
    paragraph(notice_.words() + (editor_.unsaved() ? kept : ""), ui.theme.warning);
    ui.name("editor/no compiler");
  }

  void draw_error(Ui& ui, const compile::Diagnostic& error, std::size_t index) {
    const std::string place =
        is_here(error) ? fmt::format("Line {}", error.line) : fmt::format("{}:{}", file_name(error.file), error.line);
    const std::string words = fmt::format("{}: {}", place, error.message.substr(0, error.message.find('\n')));
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::Selectable("##error") && is_here(error)) field_.show_line(error.line);
    ImGui::PopID();
    paint_text_within({ImGui::GetItemRectMin() + ImVec2(ui.em / 4, 0), ImGui::GetItemRectMax()}, words, ui.theme.error);
    ui.name(fmt::format("editor/error {}", index));
    tooltip(ui, error.message);
  }

  SourceEditor editor_;
  CompilerNotice notice_;
  FileChooser chooser_;
  FindBar find_;
  bool on_slide_ = false;
  CodeField field_{editor_, find_};
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Editor>() {
  return std::make_unique<EditorPanel>();
}

}  // namespace wg::app
