#include "app/model/launch_form.hpp"

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "app/lessons/scopes.hpp"
#include "app/model/format.hpp"
#include "engine/trace/limits.hpp"

namespace wg::app {
namespace {

/// Past this, a drag of the grid would start launches that take seconds and gigabytes each.
constexpr std::uint64_t kMostThreadsUnasked = 1 << 25;

const ptx::Kernel* find_kernel(const ptx::Program* program, const std::string& name) {
  if (program == nullptr || program->kernels.empty()) return nullptr;
  if (name.empty()) return &program->kernels.front();
  const auto found = std::ranges::find_if(
      program->kernels, [&](const ptx::Kernel& kernel) { return kernel.name == name || kernel.entry == name; });
  return found != program->kernels.end() ? &*found : nullptr;
}

Bytes as_floats(const Bytes& bytes) {
  Bytes floats(bytes.size() * sizeof(float));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const float value = static_cast<float>(bytes[i]) / 255;
    std::memcpy(&floats[i * sizeof value], &value, sizeof value);
  }
  return floats;
}

}  // namespace

const Device& next_device(const Model& model) {
  const Document& document = model.document;
  const Device& device = model.devices.resolve(document.setup.target);
  if (!device.simulated || !document.setup.target.device.empty() || !document.lesson) return device;
  return model.devices.resolve({run::Backend::Cpu, document.variant().device});
}

LaunchForm read_form(const Model& model) {
  const Document& document = model.document;
  const LessonLaunch& launch = document.variant().launches[document.launch];
  const auto edits = document.setup.launches.find(document.launch);
  const ptx::Program* program = model.launcher.program().get();

  LaunchForm form{.lesson_covers = launch.grid_follows_block()};
  form.kernel_name =
      edits == document.setup.launches.end() || edits->second.kernel.empty() ? launch.kernel : edits->second.kernel;
  form.kernel = find_kernel(program, form.kernel_name);
  KernelResources resources;
  if (form.kernel != nullptr) {
    form.kernel_name = form.kernel->name;
    resources = resources_of(*program->module, *program->module->find_function(form.kernel->entry));
  }
  try {
    const LaunchMoment moment = moment_of(*document.lesson, document.setup, document.launch, 0, 0);
    form.shape = moment.shape;
    form.problem = broken_limit(form.shape, next_device(model), resources).value_or("");
    form.cover = moment.cover;
  } catch (const Error& error) {
    form.problem = error.what();
  }
  return form;
}

void set_grid_follows(Model& model, bool follows) {
  const LaunchForm form = read_form(model);
  LaunchEdits& edits = model.document.edits();
  edits.grid = follows ? std::nullopt : std::optional(form.shape.grid);
  if (!follows || form.lesson_covers || edits.cover) return;
  const auto threads = [&](std::uint32_t Dim3::* axis) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(std::uint64_t{form.shape.grid.*axis} * form.shape.block.*axis, INT32_MAX));
  };
  edits.cover = {threads(&Dim3::x), threads(&Dim3::y), threads(&Dim3::z)};
}

void form_edited(Model& model) {
  const LaunchForm form = read_form(model);
  const bool live = model.preferences.relaunch_on_change || model.document.lesson->uses_picture();
  const bool quick = form.shape.threads() <= kMostThreadsUnasked || model.document.lesson->uses_picture();
  if (live && quick && form.problem.empty()) {
    model.document.own_file ? model.launch() : model.launch_or_owe();
  } else {
    model.mark_stale();
  }
}

std::string current_argument(const Model& model, const ptx::Parameter& parameter) {
  const std::shared_ptr<const Capture>& capture = model.capture();
  if (!capture) return {};
  const std::vector<ptx::Parameter>& known = capture->kernel.parameters;
  const std::size_t index = std::ranges::find(known, parameter.name, &ptx::Parameter::name) - known.begin();
  if (index >= std::min(known.size(), capture->arguments.size())) return {};
  const Bytes& bytes = capture->arguments[index];
  if (!known[index].is_pointer) {
    return bytes.size() >= known[index].type.size ? element_text(bytes.data(), known[index].type) : "";
  }
  const auto buffer = std::ranges::find(capture->buffers, parameter.name, &Buffer::name);
  return buffer != capture->buffers.end() ? fmt::format("{} × {}", grouped(buffer->elements()), buffer->type.name) : "";
}

std::shared_ptr<const Bytes> photo_bytes(const Image& photo, const PhotoArgument& form) {
  Bytes bytes = pixels_with_channels(photo, form.channels);
  return std::make_shared<const Bytes>(form.floats ? as_floats(bytes) : std::move(bytes));
}

void pass_photo(Model& model, const std::string& parameter, const Image& photo, PhotoArgument origin) {
  const LaunchForm form = read_form(model);
  if (form.kernel == nullptr) return;
  const auto target = std::ranges::find(form.kernel->parameters, parameter, &ptx::Parameter::name);
  if (target == form.kernel->parameters.end()) return;
  const ptx::ValueType& type = target->type;
  const unsigned channels = origin.channels;
  const bool floats = origin.floats = type.scalar == ptx::Type::F32;
  const bool packed = ptx::size_of(type.scalar) == 4 && !floats && channels == 4 && type.components == 1;
  const bool by_channel =
      (floats || ptx::size_of(type.scalar) == 1) && (type.components == 1 || type.components == channels);
  if (!packed && !by_channel) {
    fail("{} points to {}, which cannot hold a photo of {}", parameter, type.name, counted(channels, "channel"));
  }

  LaunchEdits& edits = model.document.edits();
  const std::shared_ptr<const Bytes> bytes = photo_bytes(photo, origin);
  const std::uint64_t elements = bytes->size() / type.size;
  for (const ptx::Parameter& other : form.kernel->parameters) {
    if (other.is_pointer && !other.is_const && !edits.arguments.contains(other.name)) {
      edits.arguments[other.name] = fmt::format("zeros:{}", other.type == type ? elements : photo.pixel_count());
    } else if (axis_named(other.name) == &Dim3::x) {
      edits.arguments[other.name] = std::to_string(photo.width);
    } else if (axis_named(other.name) == &Dim3::y) {
      edits.arguments[other.name] = std::to_string(photo.height);
    }
  }
  edits.arguments[parameter] = bytes;
  edits.photos[parameter] = std::move(origin);
  edits.grid.reset();
  edits.cover =
      form.shape.block.y > 1 ? Dim3{photo.width, photo.height} : Dim3{static_cast<std::uint32_t>(photo.pixel_count())};
  model.launch();
}

}  // namespace wg::app
