#include "app/model/talk.hpp"

#include <algorithm>
#include <utility>

#include "app/model/scene_file.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

constexpr int kTalkVersion = 1;

}  // namespace

void Talk::open(Model& model, const std::filesystem::path& path) {
  if (unsaved && !scenes.empty()) fail("there are scenes that are not saved: save or remove them first, under Scenes");
  const Toml top = Toml::read(path);
  if (!top["scene"]) fail("{} is not a talk: it has no [[scene]]", path.string());
  top.require_version(kTalkVersion);
  top.allow_only({"version", "scene"});
  Talk opened{.file = path, .presenting = presenting, .own_target = own_target};
  for (const Toml& table : top["scene"].items()) opened.scenes.push_back(read_scene(table, path.parent_path()));
  *this = std::move(opened);
  go_to(model, 0);
}

void Talk::save(const std::filesystem::path& path) {
  std::string text = fmt::format("version = {}\n", kTalkVersion);
  for (const Scene& scene : scenes) text += scene_text(scene, "scene", path.parent_path());
  write_file(path, text);
  file = path;
  unsaved = false;
}

void Talk::add(const Model& model) {
  const std::size_t index = current ? *current + 1 : scenes.size();
  Scene scene = current_scene(model);
  if (model.document.lesson) scene.caption = model.document.lesson->title;
  scenes.insert(scenes.begin() + index, std::move(scene));
  current = index;
  covered = false;
  unsaved = true;
}

void Talk::remove(std::size_t index) {
  scenes.erase(scenes.begin() + index);
  current.reset();
  covered = false;
  unsaved = true;
}

void Talk::swap_with_next(std::size_t index) {
  if (index >= scenes.size() || index + 1 == scenes.size()) return;
  std::swap(scenes[index], scenes[index + 1]);
  if (current == index || current == index + 1) current = 2 * index + 1 - *current;
  unsaved = true;
}

void Talk::go_to(Model& model, std::size_t index) {
  if (index >= scenes.size()) return;
  current = index;
  covered = presenting && !scenes[index].question.empty();
  waiting_step.reset();
  model.player.pause();
  run::Target& target = model.document.setup.target;
  if (own_target) target = *std::exchange(own_target, std::nullopt);
  if (!scenes[index].device.empty()) own_target = target;
  open_scene(model, scenes[index]);
  waiting_step = scenes[index].step;
}

void Talk::forward(Model& model) {
  if (!std::exchange(covered, false)) go_to(model, current ? *current + 1 : 0);
}

void Talk::back(Model& model) {
  if (current.value_or(0) == 0) return;
  go_to(model, *current - 1);
  covered = false;
}

bool Talk::update(Model& model) {
  if (!waiting_step || model.launcher.busy() || model.launch_owed()) return false;
  const Timeline* timeline = model.timeline();
  if (timeline == nullptr && model.detail.busy()) return false;
  const std::uint32_t step = *std::exchange(waiting_step, std::nullopt);
  if (timeline != nullptr && step < timeline->trace().steps.size()) model.player.go_to(model.selection, step);
  return true;
}

std::filesystem::path shipped_talk() { return data_directory() / "talks" / "first-ten-minutes.toml"; }

}  // namespace wg::app
