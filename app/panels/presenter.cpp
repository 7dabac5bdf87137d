#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <utility>

#include "app/model/folder_listing.hpp"
#include "app/model/launch_form.hpp"
#include "app/model/talk.hpp"
#include "app/panels/keys.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 1> kTalkExtensions{".toml"};
/// In the order of the number keys.
constexpr std::array kViews{"threads", "warps", "memory", "image", "sms", "host", "ab"};

/// "33", "16,16" or "16x16". Throws Error.
Dim3 parse_size(std::string_view typed) {
  std::array<std::uint32_t, 3> size{1, 1, 1};
  std::size_t at = 0;
  for (std::uint32_t& axis : size) {
    const auto [end, error] = std::from_chars(typed.data() + at, typed.data() + typed.size(), axis);
    if (error != std::errc() || axis == 0) break;
    at = typed.find_first_not_of(", x", end - typed.data());
    if (at == std::string_view::npos) return {size[0], size[1], size[2]};
  }
  fail("'{}' is not a size. Type one to three numbers from 1 up, such as 33 or 16,16", typed);
}

/// The keys of a talk, and the box in which the lecturer types another block or grid.
class Presenter final : public View {
 public:
  bool update(Model& model) override { return model.talk->update(model); }

  bool open_file(Model& model, const std::filesystem::path& path) override {
    if (!has_extension(path, kTalkExtensions)) return false;
    model.talk->open(model, path);
    if (!model.talk->presenting) model.show("scenes");
    return true;
  }

  void draw(Model& model, Ui& ui) override {
    const bool typing = asked_ != nullptr || ImGui::GetIO().WantTextInput;
    if (!ui.in_dialog) model.notices.attempt([&] { take_keys(model, ui, typing); });
    if (asked_ != nullptr) draw_question(model, ui);
  }

 private:
  void take_keys(Model& model, Ui& ui, bool typing) {
    Talk& talk = *model.talk;
    const auto pressed = [&](Key key) {
      if (!app::pressed(key)) return false;
      ui.request_frame();
      return true;
    };
    if (pressed(Key::Present)) talk.presenting = !talk.presenting;
    if (pressed(Key::MakeScene)) {
      talk.add(model);
      model.notices.info(fmt::format("This is now scene {} of {}.", *talk.current + 1, talk.scenes.size()));
      if (!talk.presenting) model.show("scenes");
    }
    for (std::size_t index = 0; !typing && index < kViews.size(); ++index) {
      if (ImGui::IsKeyChordPressed(ImGuiKey_1 + static_cast<int>(index))) model.show(kViews[index]);
    }
    if (!talk.presenting) {
      asked_ = nullptr;
      talk.covered = false;
      return;
    }
    if (const bool on = pressed(Key::NextScene); on || pressed(Key::PreviousScene)) {
      asked_ = nullptr;
      ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);  // Or one that was left on the stage would raise a tooltip.
      return on ? talk.forward(model) : talk.back(model);
    }
    if (pressed(Key::StopPresenting)) {
      talk.presenting = typing;
      asked_ = nullptr;
    }
    if (typing) return;
    if (pressed(Key::FirstScene)) talk.go_to(model, 0);
    if (pressed(Key::Controls)) talk.controls = !talk.controls;
    if (const bool block = pressed(Key::Block); (block || pressed(Key::Grid)) && model.document.lesson) {
      asked_ = block ? &LaunchEdits::block : &LaunchEdits::grid;
      typed_.clear();
    }
  }

  void draw_question(Model& model, Ui& ui) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y - 2.5F * ui.em}, ImGuiCond_Always, {0.5F, 1});
    ImGui::Begin("what if", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    {
      const WithFont font(ui, Font::Bold, 1.4F);
      ImGui::AlignTextToFramePadding();
      text(asked_ == &LaunchEdits::block ? "What if the block were" : "What if the grid were");
      ImGui::SameLine();
      ImGui::SetNextItemWidth(7 * ui.em);
      if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
      if (ImGui::InputText("##size", &typed_, ImGuiInputTextFlags_EnterReturnsTrue)) {
        model.notices.attempt([&] { relaunch(model); });
        asked_ = nullptr;
        ui.request_frame();
      }
      ui.name("what if");
    }
    ImGui::End();
  }

  void relaunch(Model& model) const {
    if (typed_.empty() || !model.document.lesson) return;
    model.document.edits().*asked_ = parse_size(typed_);
    model.notices.clear();
    if (read_form(model).problem.empty()) model.document.own_file ? model.launch() : model.launch_or_owe();
  }

  std::optional<Dim3> LaunchEdits::* asked_ = nullptr;
  std::string typed_;
};

}  // namespace

std::unique_ptr<View> make_presenter() { return std::make_unique<Presenter>(); }

}  // namespace wg::app
