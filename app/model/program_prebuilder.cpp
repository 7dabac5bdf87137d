#include "app/model/program_prebuilder.hpp"

#include <algorithm>
#include <ranges>

#include "app/lessons/program.hpp"
#include "app/model/playback.hpp"

namespace wg::app {

bool ProgramPrebuilder::update(const Model& model) {
  try {
    worker_.poll();
  } catch (const Error&) {
    return false;  // The Host view will meet the same failure, and say so.
  }
  if (worker_.busy() || model.busy() || model.playback->worker().busy()) return false;
  const auto& lessons = model.course.lessons;
  const std::ranges::subrange ahead(std::ranges::find(lessons, model.document.lesson), lessons.end());
  for (const std::shared_ptr<const Lesson>& lesson : ahead | std::views::take(2)) {
    const LessonSetup setup{
        .variant = lesson->opening.variant.value_or(0), .values = lesson->opening.values, .mode = lesson->opening.mode};
    if (lesson->variants[setup.variant].program.empty() || !is_built_in(*lesson) || !done_.insert(lesson).second)
      continue;
    worker_.submit([lesson, setup](Progress& progress) -> Worker::Finish {
      run_program(*lesson, setup, {}, &progress);
      return {};
    });
    return true;
  }
  return false;
}

}  // namespace wg::app
