#include "app/window/gui.hpp"

#include <glad/glad.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <utility>

#include "app/model/talk.hpp"
#include "app/panels/presentation.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {

Gui::Toolkit::Toolkit() {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep an idle window awake.
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::Toolkit::~Toolkit() {
  ImGui_ImplOpenGL3_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

Gui::Gui(Wake wake) : model(std::move(wake)) {}

void Gui::lay_out(float screen_scale) {
  const bool presenting = model.talk->presenting;
  const float scale = presenting ? presentation_scale(ImGui::GetIO().DisplaySize) : screen_scale;
  ui.begin_frame(find_theme(presenting ? "projector" : model.preferences.theme), scale * model.preferences.zoom);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  workspace.draw(model, ui);
  ImGui::Render();
}

void Gui::lay_out_message(std::string_view title, std::string_view detail) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("message", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
  placeholder(ui, title, detail);
  ImGui::End();
  ImGui::Render();
}

void Gui::paint() const {
  const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(ui.theme.backdrop);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, backdrop.w);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace wg::app
