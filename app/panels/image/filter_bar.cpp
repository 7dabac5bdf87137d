#include "app/panels/image/filter_bar.hpp"

#include <algorithm>
#include <cctype>

#include "app/panels/image/image_files.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

void draw_filters(Model& model, Ui& ui) {
  const std::vector<std::shared_ptr<const Lesson>> filters = filters_of(model);
  std::vector<std::string> names;
  for (const auto& filter : filters) {
    names.push_back(filter->id);
    names.back()[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(filter->id[0])));
  }
  const std::vector<std::string_view> labels(names.begin(), names.end());
  const std::string open = model.document.lesson ? model.document.lesson->id : "";
  auto chosen = static_cast<std::size_t>(std::ranges::find(filters, open, &Lesson::id) - filters.begin());
  const bool changed = segmented_width(ui, labels) <= ImGui::GetContentRegionAvail().x
                           ? segmented(ui, "filter", labels, chosen)
                           : dropdown(ui, "filter", names, chosen, 10 * ui.em);
  if (!changed) return;
  model.notices.attempt([&] { model.open_lesson(filters[chosen]); });
  model.show("image");
}

}  // namespace

void FilterBar::draw(Model& model, Ui& ui, FilterSession& session, const std::shared_ptr<const Lesson>& shown) {
  draw_filters(model, ui);
  draw_files(model, ui, session, *shown);
  if (!is_live(model)) {
    paragraph("This lesson has no picture. Choose a filter to open its kernel, or drop a photo here.", ui.theme.muted);
  }
}

void FilterBar::draw_files(Model& model, Ui& ui, FilterSession& session, const Lesson& shown) {
  const std::vector<std::string_view> extensions(kImageExtensions.begin(), kImageExtensions.end());
  const bool has_photo = model.document.setup.picture.has_value();
  const float width = text_width("Photo…Save…") + 4 * ui.em + (has_photo ? ImGui::GetFrameHeight() : 0);
  same_line_if_fits(width, ui.em);
  if (button(ui, "Photo…")) {
    saving_ = false;
    chooser_.ask_to_open("Open a photo", extensions);
  }
  tooltip(ui, "Filter a photo of your own. You can also drop one on the window.");
  if (has_photo) {
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Close, "image/built-in", "Go back to the built-in picture")) {
      model.notices.attempt([&] { use_built_in_picture(model); });
    }
  }
  ImGui::SameLine();
  if (button(ui, "Save…")) {
    saving_ = true;
    chooser_.ask_to_save("Save the result", result_name(model, shown), extensions);
  }
  tooltip(ui, "Save the filtered picture at its full size. The name's ending chooses the format.");

  const std::optional<std::filesystem::path> path = chooser_.draw(ui);
  if (path && !saving_) session.open_picture(model, *path);
  if (path && saving_) {
    session.live.save(*path, [&notices = model.notices, name = path->string()](const std::string& error) {
      error.empty() ? notices.info("Saved " + name) : notices.error(error);
    });
  }
}

}  // namespace wg::app
