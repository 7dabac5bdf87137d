#pragma once

#include "app/model/model.hpp"
#include "app/panels/ui.hpp"

namespace wg::app {

/// Flows a lesson's text into the window, with its numbers from the last run. Clicking a link goes where it points.
/// The caller keeps the lesson alive.
void draw_lesson_text(Model& model, Ui& ui, const Text& paragraphs);

/// The same for a finding's advice, whose only markup is `code`.
void draw_advice(Ui& ui, std::string_view advice);

}  // namespace wg::app
