#include "app/panels/argument_controls.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/model/format.hpp"
#include "app/model/launch_form.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

struct Fill {
  std::string_view word;
  std::string_view title;
};
constexpr std::array kFills{Fill{"zeros", "Zeros"}, Fill{"ones", "Ones"}, Fill{"iota", "0, 1, 2, …"},
                            Fill{"random", "Random"}, Fill{"empty", "Uninitialised"}};

struct FileKind {
  unsigned channels;
  std::string_view title;
};
constexpr std::array kFileKinds{FileKind{1, "A photo, as gray…"}, FileKind{3, "A photo, as RGB…"},
                                FileKind{4, "A photo, as RGBA…"}, FileKind{0, "An .npy file…"}};

std::uint64_t current_count(const Model& model, const ptx::Parameter& parameter, const Shape& shape) {
  if (model.capture()) {
    const std::vector<Buffer>& buffers = model.capture()->buffers;
    const auto buffer = std::ranges::find(buffers, parameter.name, &Buffer::name);
    if (buffer != buffers.end()) return buffer->elements();
  }
  return shape.threads();
}

bool draw_slider(Ui& ui, const Slider& slider, double& value) {
  const WithId scope(slider.name);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string shown = number_text(value, 3);
  paint_text_within({corner, corner + ImVec2(width - text_width(shown) - ui.em / 2, ui.em)},
                    slider.label.empty() ? slider.name : slider.label, ui.theme.muted);
  paint_text(corner + ImVec2(width, 0), shown, ui.theme.text, {1, 0});
  ImGui::SetCursorScreenPos(corner + ImVec2(0, ui.em));

  const double before = value;
  const std::vector<double>& choices = slider.choices;
  const double range = slider.max - slider.min;
  const auto last = static_cast<float>(choices.size()) - 1;
  float share = !choices.empty() ? (std::ranges::find(choices, value) - choices.begin()) / std::max(last, 1.0F)
                : range > 0      ? static_cast<float>((value - slider.min) / range)
                                 : 0;
  if (!track(ui, "slider/" + slider.name, share, width)) return false;
  value = choices.empty() ? slider.min + share * range : choices[std::lround(share * last)];
  if (slider.whole) value = std::round(value);
  return value != before;
}

}  // namespace

void draw_sliders(Model& model, Ui& ui) {
  Document& document = model.document;
  for (const Slider& slider : document.lesson->sliders) {
    double value = slider.value;
    model.notices.attempt([&] { value = value_of(*document.lesson, document.setup, slider.name); });
    if (!draw_slider(ui, slider, value)) continue;
    document.setup.values[slider.name] = value;
    model.launch_or_owe();
  }
}

void ArgumentControls::draw(Model& model, Ui& ui, const ptx::Kernel& kernel, const Shape& shape) {
  const WithFont font(ui, Font::Mono, 0.95F);
  const float room = ImGui::GetContentRegionAvail().x;
  float names = 0;
  for (const ptx::Parameter& parameter : kernel.parameters) names = std::max(names, text_width(parameter.name));
  names = std::min(names, 0.38F * room) + ui.em / 2;

  auto& arguments = model.document.edits().arguments;
  for (const ptx::Parameter& parameter : kernel.parameters) {
    ImGui::Dummy({names, ImGui::GetFrameHeight()});
    paint_text_within({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, parameter.name, ui.theme.text);
    tooltip(ui, fmt::format("{}{}{} {}", parameter.is_const ? "const " : "", parameter.type.name,
                            parameter.is_pointer ? "*" : "", parameter.name));
    ImGui::SameLine(0, 0);

    const auto edited = arguments.find(parameter.name);
    const std::string* spelled = edited != arguments.end() ? std::get_if<std::string>(&edited->second) : nullptr;
    std::string value = spelled != nullptr ? *spelled : "";
    const float width = room - names - (parameter.is_pointer ? ImGui::GetFrameHeight() : 0);
    if (text_field(ui, "argument/" + parameter.name, value, current_argument(model, parameter), width)) {
      model.document.edits().forget(parameter.name);
      if (!value.empty()) arguments[parameter.name] = value;
      form_edited(model);
    }
    if (!parameter.is_pointer) continue;
    tooltip(ui, "zeros:N, ones:N, iota:N, random:N, empty:N, list:1,2,3 or @FILE. Leave it empty for the default.");
    ImGui::SameLine(0, 0);
    draw_fill_menu(model, ui, parameter, shape);
  }
}

void ArgumentControls::draw_fill_menu(Model& model, Ui& ui, const ptx::Parameter& parameter, const Shape& shape) {
  const WithId scope(parameter.name);
  if (icon_button(ui, Icon::Down, "fill/" + parameter.name, "What to fill it with")) ImGui::OpenPopup("fill");
  if (!ImGui::BeginPopup("fill")) return;
  {
    const WithFont font(ui, Font::Regular);
    auto& arguments = model.document.edits().arguments;
    if (list_row(ui, "The default", false)) {
      model.document.edits().forget(parameter.name);
      form_edited(model);
    }
    for (const Fill& fill : kFills) {
      if (!list_row(ui, fill.title, false)) continue;
      arguments[parameter.name] = fmt::format("{}:{}", fill.word, current_count(model, parameter, shape));
      form_edited(model);
    }
    ImGui::Separator();
    for (const FileKind& kind : kFileKinds) {
      if (!list_row(ui, kind.title, false)) continue;
      choosing_for_ = parameter.name;
      channels_ = kind.channels;
      chooser_.ask_to_open("Fill " + parameter.name);
    }
  }
  ImGui::EndPopup();
}

void ArgumentControls::draw_chooser(Model& model, Ui& ui) {
  const std::optional<std::filesystem::path> path = chooser_.draw(ui);
  if (!path) return;
  if (channels_ == 0) {
    model.document.edits().arguments[choosing_for_] = "@" + path->string();
    return model.launch();
  }
  if (!reader_) reader_.emplace(model.wake);
  reader_->submit(
      [&model, path, lesson = model.document.lesson, name = choosing_for_, channels = channels_](Progress&) {
        return [=, &model, photo = std::make_shared<const Image>(read_image(*path))] {
          if (model.document.lesson == lesson) pass_photo(model, name, *photo, {*path, channels});
        };
      });
}

}  // namespace wg::app
