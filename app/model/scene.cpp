#include "app/model/scene.hpp"

#include <algorithm>
#include <utility>

#include "app/lessons/buffers.hpp"
#include "app/lessons/text.hpp"
#include "app/model/folder_listing.hpp"
#include "app/model/launch_form.hpp"
#include "app/model/pins.hpp"
#include "app/model/playback.hpp"
#include "engine/run/targets.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

std::string setup_words(const Document& document) {
  std::string words = document.mode() == ptx::Mode::AsWritten ? "mode=as-written" : "mode=optimized";
  if (document.lesson->variants.size() > 1) words += fmt::format(" variant='{}'", document.variant().name);
  for (const Slider& slider : document.lesson->sliders) {
    const auto value = document.setup.values.find(slider.name);
    if (value != document.setup.values.end()) words += fmt::format(" {}={}", slider.name, value->second);
  }
  return words;
}

std::string device_word(const run::Target& target) {
  if (run::demands_gpu(target)) return "gpu";
  return target.device.empty() && target.backend == run::Backend::Cpu ? "cpu" : target.device;
}

/// A talk that was made with a GPU must still play on a laptop that has none.
run::Target target_of(const std::string& word) {
  if (word == "gpu") return {};
  return {run::Backend::Cpu, word == "cpu" ? "" : word};
}

void read_photos(const Scene& scene, Document& document) {
  std::optional<LessonPicture>& picture = document.setup.picture;
  if (document.lesson->uses_picture() && scene.photo != (picture ? picture->file : fs::path())) {
    picture = scene.photo.empty() ? std::nullopt : std::optional(as_picture(read_image(scene.photo), scene.photo));
  }
  for (auto& [launch, edits] : document.setup.launches) {
    for (const auto& [name, photo] : edits.photos) {
      if (!edits.arguments.contains(name)) edits.arguments[name] = photo_bytes(read_image(photo.file), photo);
    }
  }
}

/// Fills in all that decides the launch.
void describe_launch(const Document& document, Scene& scene) {
  if (document.own_file) {
    scene.file = fs::absolute(document.variant().source);
  } else {
    scene.lesson = document.lesson->id;
  }
  if (document.setup.source && document.setup.source->text != document.original.text) {
    scene.source = document.setup.source->text;
  }
  scene.show = setup_words(document) + (scene.show.empty() ? "" : " ") + scene.show;
  scene.launch = document.launch;
  scene.edits = document.setup.launches;
  scene.seed = document.setup.seed;
  if (document.lesson->uses_picture() && document.setup.picture) scene.photo = document.setup.picture->file;
  scene.device = device_word(document.setup.target);
  scene.flags = document.setup.flags;
  scene.program_arguments = document.setup.program_arguments;
}

void describe_capture_file(const Playback& playback, Scene& scene) {
  scene.file = fs::absolute(playback.file());
  scene.launch = playback.chosen();
}

void launch_scene(Model& model, const Scene& scene) {
  Document document = document_of(model, scene);
  Focus focus = read_focus(scene.show, scene.place, *document.lesson, 0);
  // These are in the document already, and would each start a launch.
  focus.variant.reset();
  focus.mode.reset();
  focus.values.clear();
  model.open(std::move(document));
  if (!scene.show.empty()) model.focus(focus);  // Otherwise the lesson's own opening stands.
}

}  // namespace

Document document_of(const Model& model, const Scene& scene) {
  const bool own_file = !scene.file.empty();
  Document document = model.new_document(
      own_file ? std::make_shared<const Lesson>(lesson_for_file(scene.file)) : model.course.find(scene.lesson),
      own_file);
  const Focus focus = read_focus(scene.show, scene.place, *document.lesson, 0);
  if (focus.variant) document.choose_variant(*focus.variant);
  LessonSetup& setup = document.setup;
  if (focus.mode) setup.mode = focus.mode;
  for (const auto& [name, value] : focus.values) setup.values[name] = value;
  if (scene.source) setup.source = ptx::SourceFile{document.original.path, *scene.source};
  if (!scene.device.empty()) setup.target = target_of(scene.device);
  setup.seed = scene.seed;
  setup.launches = scene.edits;
  if (own_file) {
    setup.flags = scene.flags;
    setup.program_arguments = scene.program_arguments;
  }
  read_photos(scene, document);
  document.launch = std::min(scene.launch.value_or(document.launch), document.variant().launches.size() - 1);
  return document;
}

std::string selection_words(const Model& model) {
  const Selection& selection = model.selection;
  const Capture* capture = model.capture().get();
  std::string words = fmt::format("colour={} block={} warp={}", model.colour, selection.block, selection.warp);
  if (selection.thread()) words += fmt::format(" thread={}", selection.thread()->thread);
  if (!model.page.empty()) words += " page=" + model.page;
  if (capture != nullptr && selection.element) {
    words += fmt::format(" buffer='{}' element={}", capture->buffers[selection.element->buffer].name,
                         selection.element->index);
  } else if (!model.buffer.empty()) {
    words += fmt::format(" buffer='{}'", model.buffer);
  }
  if (capture != nullptr && selection.line && selection.line->file == capture->program->sources.front().path) {
    words += fmt::format(" line={}", selection.line->line);
  }
  return words;
}

Focus select_by_words(Model& model, std::string_view words, const std::string& place) {
  const Document& document = model.document;
  Focus focus = document.lesson ? read_focus(words, place, *document.lesson, document.setup.variant)
                                : read_focus(words, place, Lesson{.variants = {Variant{}}}, 0);
  model.focus(focus);
  return focus;
}

Scene current_scene(const Model& model) {
  const Document& document = model.document;
  Scene scene{.view = model.view,
              .show = selection_words(model),
              .step = model.selection.step,
              .zooms = model.zooms,
              .against = model.view == "ab" ? model.pins->scene_of_a() : nullptr,
              .place = "the scene"};
  if (!document.lesson) {
    if (model.playback->file().empty()) fail("nothing is open");
    describe_capture_file(*model.playback, scene);
    return scene;
  }
  // A program's own launch is gone with its run, so such a scene starts from the offer to run it.
  if (document.own_file && model.playback->host() != nullptr && model.shown_run() == nullptr) {
    scene = {.view = "host", .place = scene.place};
  }
  describe_launch(document, scene);
  return scene;
}

std::optional<Scene> shown_launch(const Model& model) {
  Scene scene{.place = "the pinned launch"};
  if (!model.playback->file().empty()) {
    describe_capture_file(*model.playback, scene);
    return scene;
  }
  const LessonRun* run = model.shown_run();
  if (run == nullptr) return std::nullopt;
  Document launched = model.document;
  launched.setup = run->setup;
  describe_launch(launched, scene);
  if (launched.own_file) scene.source = model.capture()->program->sources.front().text;
  return scene;
}

void open_scene(Model& model, const Scene& scene) {
  if (has_extension(scene.file, kCaptureExtensions)) {
    model.playback->open(scene.file);
    if (scene.launch) model.playback->choose(*scene.launch);
    select_by_words(model, scene.show, scene.place);
  } else {
    launch_scene(model, scene);
  }
  if (!scene.view.empty()) model.show(scene.view);
  if (scene.against) model.notices.attempt([&] { model.pins->pin_scene(model, scene.against); });
  model.zooms = scene.zooms;
  for (auto& [name, zoom] : model.zooms) zoom.from_scene = true;
}

}  // namespace wg::app
