#include "app/model/pins.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/model/folder_listing.hpp"
#include "app/model/format.hpp"
#include "app/model/playback.hpp"
#include "app/model/scene.hpp"

namespace wg::app {
namespace {

std::shared_ptr<const Capture> read_launch(const Scene& scene) {
  const Recording recording = read_recording(scene.file);
  const std::size_t index = scene.launch.value_or(recording.shown);
  if (recording.host) return index < recording.host->events.size() ? recording.host->events[index].capture : nullptr;
  return index < recording.launches.size() ? recording.launches[index] : nullptr;
}

std::shared_ptr<const Capture> run_launch(const Document& document, Progress& progress) {
  run::Engine engine;
  const LessonRun run = run_lesson(engine, *document.lesson, document.setup, &progress);
  return document.launch < run.captures.size() ? run.captures[document.launch] : nullptr;
}

}  // namespace

std::string choices_in_words(const Lesson& lesson, const LessonSetup& setup) {
  std::vector<std::string> parts;
  if (lesson.variants.size() > 1) parts.push_back(lesson.variants[setup.variant].title);
  for (const auto& [name, value] : setup.values) parts.push_back(fmt::format("{} = {:g}", name, value));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string choices_in_words(const Model& model) {
  return model.shown_run() != nullptr ? choices_in_words(*model.document.lesson, model.shown_run()->setup) : "";
}

void Pins::pin(const Model& model) {
  std::optional<Scene> scene = shown_launch(model);
  add({.choices = choices_in_words(model),
       .capture = model.capture(),
       .scene = scene ? std::make_shared<const Scene>(std::move(*scene)) : nullptr});
}

void Pins::pin_scene(const Model& model, const std::shared_ptr<const Scene>& scene) {
  launcher_.cancel();
  awaited_.reset();
  if (const auto known = std::ranges::find(pins_, scene, &Pin::scene); known != pins_.end()) {
    return choose(known - pins_.begin());
  }
  const Document document = has_extension(scene->file, kCaptureExtensions) ? Document{} : document_of(model, *scene);
  awaited_ = scene;
  launcher_.submit([this, scene, document](Progress& progress) -> Worker::Finish {
    const auto capture = document.lesson ? run_launch(document, progress) : read_launch(*scene);
    if (!capture) fail("{}: there is no such launch to hold this one against", scene->place);
    const std::string choices = document.lesson ? choices_in_words(*document.lesson, document.setup) : "";
    return [this, pin = Pin{.choices = choices, .capture = capture, .scene = scene}] { add(pin); };
  });
}

std::shared_ptr<const Scene> Pins::scene_of_a() const {
  return awaited_ || pins_.empty() ? awaited_ : pins_[chosen_].scene;
}

bool Pins::update() {
  const bool compared = comparer_.poll();
  const auto awaited = std::exchange(awaited_, nullptr);  // A failed launch throws, and is awaited no longer.
  const bool launched = launcher_.poll();
  if (launcher_.busy()) awaited_ = awaited;
  return compared || launched;
}

void Pins::add(Pin pin) {
  if (pins_.size() == kMost) pins_.erase(pins_.begin());
  // Two launches can differ in nothing but their source, so each gets a number.
  pin.label = fmt::format("{}: {}", ++pinned_so_far_, launch_text(pin.capture->kernel.name, pin.capture->shape));
  pins_.push_back(std::move(pin));
  chosen_ = pins_.size() - 1;
}

void Pins::unpin_chosen() {
  pins_.erase(pins_.begin() + static_cast<std::ptrdiff_t>(chosen_));
  chosen_ = pins_.empty() ? 0 : pins_.size() - 1;
  compared_ = {};
}

bool Pins::has(const std::shared_ptr<const Capture>& capture) const {
  return std::ranges::count(pins_, capture, &Pin::capture) != 0;
}

const ResultDifference* Pins::difference(const std::shared_ptr<const Capture>& b) {
  if (const std::pair wanted{pins_[chosen_].capture, b}; wanted != compared_) {
    compared_ = wanted;
    difference_.reset();
    comparer_.submit([this, wanted](Progress&) -> Worker::Finish {
      return [this, wanted, found = compare_results(*wanted.first, *wanted.second)] {
        if (wanted == compared_) difference_ = found;
      };
    });
  }
  return difference_ ? &*difference_ : nullptr;
}

}  // namespace wg::app
