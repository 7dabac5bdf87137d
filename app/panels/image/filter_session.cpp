#include "app/panels/image/filter_session.hpp"

#include <imgui.h>

#include <algorithm>

#include "app/images/image.hpp"
#include "app/lessons/buffers.hpp"
#include "app/model/launch_form.hpp"

namespace wg::app {
namespace {

/// Past these, the checked launch takes seconds on the simulator, and waits until someone needs it.
constexpr std::uint64_t kMostPixelsUnasked = 2'500'000;
constexpr double kLongestKernelUnaskedMs = 1000;

void change_picture(Model& model, std::optional<LessonPicture> picture) {
  if (model.course.lessons.empty()) model.course = load_course();
  model.document.setup.picture = std::move(picture);
  if (!model.document.lesson || !model.document.lesson->uses_picture()) {
    return model.open_lesson(model.course.find("grayscale"));
  }
  model.show_capture(nullptr);
  model.selection = {};
  model.notices.clear();
  if (is_filter(*model.document.lesson)) model.show("image");
  model.launch_or_owe();
}

/// Gives a photo to the first pointer to constant bytes in the user's own kernel. Returns whether there is one.
bool fill_own_kernel(Model& model, const Image& photo, const std::filesystem::path& file) {
  const ptx::Kernel* kernel = model.document.own_file ? read_form(model).kernel : nullptr;
  if (kernel == nullptr) return false;
  const auto input = std::ranges::find_if(kernel->parameters, [](const ptx::Parameter& parameter) {
    return parameter.is_pointer && parameter.is_const && parameter.type.scalar == ptx::Type::U8 &&
           parameter.type.components != 2;
  });
  if (input == kernel->parameters.end()) return false;
  pass_photo(model, input->name, photo, {file, input->type.components});
  if (input->type.components == 1) {
    model.notices.info(
        fmt::format("{} holds the photo as gray. For RGB or RGBA, use its menu under Launch.", input->name));
  }
  model.show("image");
  return true;
}

std::string route_text(const LiveFilter& live) {
  if (live.device() == nullptr) return "";
  if (live.uses_interop()) return "CUDA-OpenGL interop";
  return live.device()->simulated ? "Host copy: no interop on the simulator" : "Host copy: " + live.host_copy_reason();
}

}  // namespace

bool is_live(const Model& model) {
  return model.document.lesson && can_stay_resident(*model.document.lesson, model.document.setup);
}

std::vector<std::shared_ptr<const Lesson>> filters_of(const Model& model) {
  std::vector<std::shared_ptr<const Lesson>> filters;
  std::ranges::copy_if(model.course.lessons, std::back_inserter(filters),
                       [](const auto& lesson) { return is_filter(*lesson) && can_stay_resident(*lesson, {}); });
  return filters;
}

bool FilterSession::update(Model& model) {
  live.use(model.document.setup.target);
  bool changed = live.update();
  model.pixel_route = route_text(live);
  changed |= loader_.poll();
  // The view has a launch to start in its next frame.
  const bool behind = model.view == "image" && is_live(model) && launch_number_ != model.launch_number();
  if (behind) catch_up(model, model.document.lesson);
  launch_when_due(model);
  return changed || behind;
}

void FilterSession::catch_up(Model& model, const std::shared_ptr<const Lesson>& lesson) {
  if (lesson.get() == lesson_ && launch_number_ == model.launch_number()) return;
  lesson_ = lesson.get();
  launch_number_ = model.launch_number();
  live.show(lesson, setup_for(model, *lesson));
  live.update();
}

void FilterSession::launch_when_due(Model& model) const {
  if (!model.launch_owed()) return;
  const bool coming = std::ranges::count(model.wanted_panels, "image") > 0;
  if (is_live(model) && coming) return;
  if (is_live(model) && model.view == "image") {
    if (live.busy() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    const std::optional<LiveFilter::Frame> frame = live.frame();
    const bool heavy =
        frame && (frame->after.bytes() / 4 > kMostPixelsUnasked || frame->kernel_ms > kLongestKernelUnaskedMs);
    if (heavy && live.error().empty() && !frame->faulted && !model.selection.element) return;
  }
  model.launch();
}

void FilterSession::open_picture(Model& model, const std::filesystem::path& path) {
  loader_.cancel();
  loader_.submit([&model, path](Progress&) {
    return [&model, path, photo = std::make_shared<Image>(read_image(path))] {
      if (fill_own_kernel(model, *photo, path)) return;
      change_picture(model, as_picture(std::move(*photo), path));
    };
  });
}

void use_built_in_picture(Model& model) { change_picture(model, std::nullopt); }

LessonSetup FilterSession::setup_for(const Model& model, const Lesson& lesson) {
  const LessonSetup& current = model.document.setup;
  LessonSetup setup = &lesson == model.document.lesson.get()
                          ? current
                          : LessonSetup{.picture = current.picture, .target = current.target};
  if (!setup.picture) {
    if (!built_in_) built_in_ = as_picture(sample_picture());
    setup.picture = built_in_;
  }
  return setup;
}

std::filesystem::path result_name(const Model& model, const Lesson& filter) {
  const std::optional<LessonPicture>& photo = model.document.setup.picture;
  if (!photo || photo->file.empty()) return filter.id + ".png";
  return photo->file.parent_path() / fmt::format("{}-{}.png", photo->file.stem().string(), filter.id);
}

}  // namespace wg::app
