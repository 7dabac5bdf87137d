#include "app/model/settings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "app/model/history.hpp"
#include "app/model/scene_file.hpp"
#include "app/model/talk.hpp"
#include "engine/base/files.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::array<std::pair<std::string_view, Pane Preferences::*>, 4> kPanes{
    {{"left", &Preferences::left},
     {"right", &Preferences::right},
     {"launch", &Preferences::launch},
     {"inspector", &Preferences::inspector}}};

float number_within(const Toml& value, float fallback, float least, float most) {
  const double number = value.number_or(fallback);
  if (!(number >= least && number <= most)) value.fail(fmt::format("expected a number from {} to {}", least, most));
  return static_cast<float>(number);
}

Preferences read_preferences(const fs::path& file) {
  const Toml top = Toml::read(file);
  top.require_version(kVersion);
  Preferences preferences;
  preferences.theme = top["theme"].string_or(preferences.theme);
  preferences.zoom = number_within(top["zoom"], 1, 0.5F, 3);
  if (top["live"]) preferences.relaunch_on_change = top["live"].flag();
  preferences.bottom.share = number_within(top["bottom"]["share"], preferences.bottom.share, 0, 10);
  for (const auto& [name, member] : kPanes) {
    Pane& pane = preferences.*member;
    if (top[name])
      pane = {number_within(top[name]["share"], pane.share, 0, 10), top[name]["open"].flag(),
              top[name]["dragged"].flag()};
  }
  return preferences;
}

std::string preferences_text(const Preferences& preferences) {
  std::string text = fmt::format("version = {}\ntheme = {}\nzoom = {}\nlive = {}\nbottom = {{ share = {} }}\n",
                                 kVersion, Toml::quote(preferences.theme), preferences.zoom,
                                 preferences.relaunch_on_change, preferences.bottom.share);
  for (const auto& [name, member] : kPanes) {
    const Pane& pane = preferences.*member;
    text += fmt::format("{} = {{ share = {}, open = {}, dragged = {} }}\n", name, pane.share, pane.open,
                        pane.sized_by_user);
  }
  return text;
}

std::string session_text(const Model& model, const fs::path& folder) {
  std::string text = fmt::format("version = {}\nrecent = [\n", kVersion);
  for (const fs::path& path : model.history->recent) text += fmt::format("  {},\n", Toml::quote(path));
  text += "]\n";
  // A launch that had to be stopped would only be started again. The user's own file is kept even if it is broken.
  const bool failed = !model.launcher.error().empty();
  if (failed ? model.document.own_file : model.capture() && !model.capture()->stopped) {
    Scene place = current_scene(model);
    place.source.reset();  // The editor keeps unsaved text.
    text += scene_text(place, "place", folder);
  }
  for (std::size_t index = 0; model.talk->unsaved && index < model.talk->scenes.size(); ++index) {
    text += scene_text(model.talk->scenes[index], "scene", folder);
  }
  return text;
}

void write_if_changed(const fs::path& file, const std::string& text, std::string& last) {
  if (file.empty() || std::exchange(last, text) == text) return;
  std::error_code ignored;  // write_file says what is wrong.
  fs::create_directories(file.parent_path(), ignored);
  write_file(file, text);
}

}  // namespace

Settings::Settings(const fs::path& config_folder, const fs::path& state_folder)
    : preferences_file_(config_folder / "settings.toml"), session_file_(state_folder / "session.toml") {}

void Settings::load(Model& model) {
  const bool read = model.notices.attempt([&] {
    if (fs::exists(preferences_file_)) model.preferences = read_preferences(preferences_file_);
  });
  if (!read) preferences_file_.clear();
  if (!model.notices.attempt([&] { load_session(model); })) session_file_.clear();
}

void Settings::load_session(Model& model) {
  if (!fs::exists(session_file_)) {
    model.history->tour_step = 0;
    return;
  }
  const Toml top = Toml::read(session_file_);
  top.require_version(kVersion);
  const fs::path folder = session_file_.parent_path();
  for (const Toml& path : top["recent"].items()) model.history->recent.emplace_back(path.string());
  for (const Toml& table : top["place"].items()) place_ = read_scene(table, folder);
  for (const Toml& table : top["scene"].items()) model.talk->scenes.push_back(read_scene(table, folder));
  model.talk->unsaved = !model.talk->scenes.empty();
}

bool Settings::reopen(Model& model) const {
  try {
    if (!place_) return false;
    Scene place = *place_;
    if (model.document.setup.target != run::Target{}) place.device.clear();  // The command line has chosen.
    open_scene(model, place);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Settings::save(const Model& model) {
  write_if_changed(preferences_file_, preferences_text(model.preferences), saved_preferences_);
  write_if_changed(session_file_, session_text(model, session_file_.parent_path()), saved_session_);
}

}  // namespace wg::app
