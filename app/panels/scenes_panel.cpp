#include <string>

#include "app/model/talk.hpp"
#include "app/panels/file_chooser.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

/// The talk's scenes, to reword, reorder and save.
class ScenesPanel final : public View {
 public:
  bool available(const Model& model) const override { return !model.talk->scenes.empty(); }
  std::string badge(const Model& model) const override { return model.talk->unsaved ? "unsaved" : ""; }

  void draw(Model& model, Ui& ui) override {
    Talk& talk = *model.talk;
    if (primary_button(ui, "Present")) {
      talk.presenting = true;
      model.notices.attempt([&] { talk.go_to(model, talk.current.value_or(0)); });
    }
    ImGui::SameLine();
    if (button(ui, "Add what is shown")) model.notices.attempt([&] { talk.add(model); });
    tooltip(ui, "Makes a scene of the launch, the view and the selection (F2).");
    ImGui::SameLine();
    if (button(ui, "Save the talk…")) {
      const bool own = !talk.file.empty() && talk.file != shipped_talk();
      chooser_.ask_to_save("Save the talk", own ? talk.file : "talk.toml", {".toml"});
    }
    if (const auto path = chooser_.draw(ui)) model.notices.attempt([&] { talk.save(*path); });
    if (ImGui::BeginChild("list")) {
      for (std::size_t index = 0; index < talk.scenes.size(); ++index) draw_row(model, ui, index);
    }
    ImGui::EndChild();
  }

 private:
  static void draw_row(Model& model, Ui& ui, std::size_t index) {
    Talk& talk = *model.talk;
    Scene& scene = talk.scenes[index];
    const std::string number = std::to_string(index + 1);
    const auto name = [&](std::string_view part) { return fmt::format("scene {}/{}", number, part); };
    const bool go = index == talk.current ? primary_button(ui, number, 2.4F * ui.em) : button(ui, number, 2.4F * ui.em);
    ui.name(name("go"));
    tooltip(ui, "Go to this scene: " + (scene.file.empty() ? scene.lesson : scene.file.filename().string()));
    const float room = ImGui::GetWindowWidth() - 11 * ui.em;
    ImGui::SameLine();
    talk.unsaved |= text_field(ui, name("caption"), scene.caption, "Caption", 0.6F * room);
    ImGui::SameLine();
    talk.unsaved |= text_field(ui, name("question"), scene.question, "A question to guess at first", 0.4F * room);
    ImGui::SameLine();
    if (icon_button(ui, Icon::Up, name("up"), "Earlier")) talk.swap_with_next(index - 1);
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Down, name("down"), "Later")) talk.swap_with_next(index);
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Close, name("remove"), "Remove this scene")) talk.remove(index);
    if (!go) return;
    model.notices.attempt([&] { talk.go_to(model, index); });
    model.show("scenes");
  }

  FileChooser chooser_;
};

}  // namespace

std::unique_ptr<View> make_scenes_panel() { return std::make_unique<ScenesPanel>(); }

}  // namespace wg::app
