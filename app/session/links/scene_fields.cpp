#include "app/session/links/scene_fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <ranges>
#include <variant>

#include "app/course/focus.hpp"
#include "app/project/program.hpp"
#include "app/session/links/link.hpp"
#include "app/text/file_text.hpp"
#include "engine/base/error.hpp"
#include "engine/base/file_names.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

/// The fields that are words of Scene::show. In a link, `block` is the block's size.
struct ShowField {
  std::string_view name;
  std::string_view word = name;
};
constexpr auto kShowFields = std::to_array<ShowField>({{"variant"},
                                                       {"mode"},
                                                       {"page"},
                                                       {"colour"},
                                                       {"buffer"},
                                                       {"element"},
                                                       {"blockIdx", "block"},
                                                       {"warp"},
                                                       {"thread"},
                                                       {"line"},
                                                       {"flow-at"},
                                                       {"flow-cell"}});

struct SizeField {
  std::string_view name;
  std::optional<Dim3> LaunchEdits::* size;
};
constexpr auto kSizeFields = std::to_array<SizeField>(
    {{"grid", &LaunchEdits::grid}, {"block", &LaunchEdits::block}, {"cover", &LaunchEdits::cover}});

/// The numbers of a StepAnchor. A link leaves out those that are at their least.
struct AnchorField {
  std::string_view name;
  std::uint32_t StepAnchor::* number;
};
constexpr auto kAnchorFields = std::to_array<AnchorField>({{"at.match", &StepAnchor::match},
                                                           {"at.warp", &StepAnchor::warp},
                                                           {"at.turn", &StepAnchor::turn},
                                                           {"at.early", &StepAnchor::early}});

StepAnchor& anchor_in(Scene& scene) {
  if (!scene.step || !std::holds_alternative<StepAnchor>(*scene.step)) scene.step = StepAnchor{};
  return std::get<StepAnchor>(*scene.step);
}

void add_step(Fields& fields, const StepPlace& step) {
  const auto* anchor = std::get_if<StepAnchor>(&step);
  if (anchor == nullptr) {
    fields.emplace_back("step", std::to_string(std::get<std::uint32_t>(step)));
    return;
  }
  fields.emplace_back("at", anchor->line);
  for (const auto& [name, number] : kAnchorFields) {
    if (anchor->*number != StepAnchor{}.*number) fields.emplace_back(name, std::to_string(anchor->*number));
  }
}

bool take_prefix(std::string_view& name, std::string_view prefix) {
  const bool found = name.starts_with(prefix);
  if (found) name.remove_prefix(prefix.size());
  return found;
}

std::vector<std::string> parts_of(std::string_view value) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(value, ',')) parts.emplace_back(part.begin(), part.end());
  return parts;
}

Dim3 read_size(std::string_view name, std::string_view value) {
  std::vector<std::string> parts = parts_of(value);
  if (parts.empty() || parts.size() > 3) fail("`{}` has one to three numbers, with commas between them", name);
  parts.resize(3, "1");
  return {read_whole(name, parts[0], 1), read_whole(name, parts[1], 1), read_whole(name, parts[2], 1)};
}

std::string size_text(Dim3 size) {
  const std::array axes{size.x, size.y, size.z};
  return fmt::to_string(fmt::join(axes.begin(), axes.begin() + (size.z != 1 ? 3 : size.y != 1 ? 2 : 1), ","));
}

double read_real(std::string_view name, const std::string& value) {
  char* end = nullptr;
  const double number = std::strtod(value.c_str(), &end);
  if (value.empty() || *end != '\0' || !std::isfinite(number))
    fail("`{:.40}` must be a number, not \"{:.40}\"", name, value);
  return number;
}

Zoom read_zoom(std::string_view value) {
  const std::vector<std::string> parts = parts_of(value);
  if (parts.size() == 3) {
    const Zoom zoom{read_real("zoom", parts[0]), read_real("zoom", parts[1]), read_real("zoom", parts[2])};
    if (zoom.is_valid()) return zoom;
  }
  fail("a zoom has three numbers: one from 1 up, and two from 0 to 1");
}

/// A name for source code that is only a name, and that no other kind of file has.
std::string plain_file_name(const std::string& name) {
  constexpr std::size_t kLongestName = 120;
  const bool plain = !name.empty() && name.size() <= kLongestName && !name.starts_with('.') &&
                     name.find_first_of("/\\:\"") == std::string::npos && escape_bytes(name) == name;
  if (!plain) return "kernel.cu";
  const std::string extension = lower_case_extension(to_path(name));
  return extension == ".cu" || extension == ".ptx" || extension == ".py" ? name : name + ".cu";
}

/// Those of the flags that only define macros or choose the language.
std::string harmless_flags(const std::string& flags) {
  std::vector<std::string> kept = kernel_flags({}, {.flags = flags});
  std::erase_if(kept, [](const std::string& flag) { return flag.starts_with("-I"); });
  for (std::string& flag : kept) {
    if (flag.find(' ') != std::string::npos) flag = fmt::format("\"{}\"", flag);
  }
  return fmt::to_string(fmt::join(kept, " "));
}

void add_word(Scene& scene, std::string_view word, std::string_view value) {
  if (word.empty() || word.find_first_of("=' ") != std::string_view::npos ||
      value.find('\'') != std::string_view::npos) {
    fail("`{:.40}` cannot be \"{:.40}\"", word, value);
  }
  // Between quotes, a line would be text to look for.
  scene.show +=
      word == "line" ? fmt::format(" line={}", read_whole(word, value)) : fmt::format(" {}='{}'", word, value);
}

/// Returns whether the field is one of a launch's.
bool read_edit(LaunchEdits& edits, std::string_view name, const std::string& value) {
  if (const auto field = std::ranges::find(kSizeFields, name, &SizeField::name); field != kSizeFields.end()) {
    edits.*field->size = read_size(name, value);
  } else if (name == "shared") {
    edits.shared_bytes = read_whole(name, value);
  } else if (name == "kernel") {
    // A template's instance becomes a line of the source that is compiled.
    if (value.find_first_of("#\";{}") != std::string::npos) fail("\"{:.40}\" is not a kernel's name", value);
    edits.kernel = value;
  } else if (take_prefix(name, "arg.")) {
    if (value.starts_with('@')) fail("the argument {:.40} names a file, which a link may not do", name);
    edits.arguments[std::string(name)] = value;
  } else {
    return false;
  }
  return true;
}

/// Returns whether the field is about the whole scene.
bool read_setting(Scene& scene, std::string_view name, const std::string& value) {
  if (const auto field = std::ranges::find(kShowFields, name, &ShowField::name); field != kShowFields.end()) {
    add_word(scene, field->word, value);
  } else if (take_prefix(name, "set.")) {
    add_word(scene, name, fmt::to_string(read_real(name, value)));
  } else if (take_prefix(name, "zoom.")) {
    scene.zooms[std::string(name)] = read_zoom(value);
  } else if (name == "lesson") {
    scene.lesson = value;
  } else if (name == "source") {
    scene.source = escape_bytes(unpack_source(value));
  } else if (name == "name") {
    scene.file = to_path(plain_file_name(value));
  } else if (name == "flags") {
    scene.flags = harmless_flags(value);
    if (words_of(scene.flags) != words_of(value)) fail("its flags may only be -DNAME=VALUE, -UNAME and -std=VERSION");
  } else if (name == "view") {
    scene.view = read_focus(fmt::format("view='{}'", value), scene.place, {.variants = {{}}}, 0).view;
  } else if (name == "device") {
    scene.device = value;
  } else if (name == "seed") {
    scene.seed = read_whole(name, value);
  } else if (name == "launch") {
    scene.launch = read_whole(name, value);
  } else if (name == "step") {
    scene.step = read_whole(name, value);
  } else if (name == "at") {
    anchor_in(scene).line = value;
  } else if (const auto part = std::ranges::find(kAnchorFields, name, &AnchorField::name);
             part != kAnchorFields.end()) {
    anchor_in(scene).*part->number = read_whole(name, value, StepAnchor{}.*part->number);
  } else if (name == "together") {
    scene.together = read_whole(name, value) != 0;
  } else if (name == "colour-by") {
    scene.colour_by = value;
  } else {
    return false;
  }
  return true;
}

void add_edits(Fields& fields, const std::string& prefix, const LaunchEdits& edits) {
  if (!edits.kernel.empty()) fields.emplace_back(prefix + "kernel", edits.kernel);
  for (const auto& [name, size] : kSizeFields) {
    if (const std::optional<Dim3>& value = edits.*size)
      fields.emplace_back(prefix + std::string(name), size_text(*value));
  }
  if (edits.shared_bytes) fields.emplace_back(prefix + "shared", std::to_string(*edits.shared_bytes));
  for (const auto& [name, argument] : edits.arguments) {
    const auto* value = std::get_if<std::string>(&argument);
    if (value != nullptr && !value->starts_with('@'))
      fields.emplace_back(fmt::format("{}arg.{}", prefix, name), *value);
  }
}

}  // namespace

std::uint32_t read_whole(std::string_view name, std::string_view value, std::uint32_t least, std::uint32_t most) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc{} || end != value.data() + value.size() || number < least || number > most) {
    fail("`{:.40}` must be a whole number from {} to {}, not \"{:.40}\"", name, least, most, value);
  }
  return number;
}

Scene scene_from(const Fields& fields) {
  Scene scene{.place = std::string(kLinkPlace)};
  Fields of_launches;
  for (const auto& [name, value] : fields) {
    if (!read_setting(scene, name, value)) of_launches.emplace_back(name, value);
  }
  for (const auto& [name, value] : of_launches) {
    // "2.grid" is of another launch than the one on show.
    const std::size_t dot = name.find('.');
    const bool numbered = dot != std::string::npos && std::isdigit(static_cast<unsigned char>(name.front())) != 0;
    const std::size_t launch = numbered ? read_whole(name, name.substr(0, dot)) : scene.launch.value_or(0);
    if (!read_edit(scene.edits[launch], numbered ? name.substr(dot + 1) : name, value)) {
      fail("`{:.40}` is not a name that a link can have", name);
    }
  }
  const StepAnchor* anchor = scene.step ? std::get_if<StepAnchor>(&*scene.step) : nullptr;
  if (anchor != nullptr && anchor->line.empty()) fail("`at` must be the text of a line of the code");
  if (scene.lesson.empty() && !scene.source) fail("it has no lesson, no source code and no talk");
  if (!scene.lesson.empty() && (!scene.file.empty() || !scene.flags.empty())) {
    fail("`name` and `flags` are for source code of your own, not for a lesson");
  }
  if (scene.lesson.empty() && scene.file.empty()) scene.file = to_path(plain_file_name({}));
  return scene;
}

Fields fields_of(const Scene& scene) {
  Fields fields;
  const auto add = [&](std::string_view name, std::string value) {
    if (!value.empty()) fields.emplace_back(name, std::move(value));
  };
  add("lesson", scene.lesson);
  if (!scene.file.empty()) add("name", plain_file_name(to_utf8(scene.file.filename())));
  if (scene.view) add("view", std::string(row_of(*scene.view).name));
  if (scene.launch) add("launch", std::to_string(*scene.launch));
  for (const auto& [launch, edits] : scene.edits) {
    add_edits(fields, launch == scene.launch.value_or(0) ? "" : fmt::format("{}.", launch), edits);
  }
  if (scene.seed != 0) add("seed", std::to_string(scene.seed));
  add("device", scene.device);
  add("flags", harmless_flags(scene.flags));
  for (const FocusWord& word : split_focus(scene.show, scene.place)) {
    const auto field = std::ranges::find(kShowFields, word.key, &ShowField::word);
    add(field != kShowFields.end() ? std::string(field->name) : fmt::format("set.{}", word.key),
        std::string(word.value));
  }
  if (scene.step) add_step(fields, *scene.step);
  if (scene.together) add("together", "1");
  add("colour-by", scene.colour_by);
  for (const auto& [name, zoom] : scene.zooms) {
    if (zoom.is_valid()) add("zoom." + name, fmt::format("{:.4g},{:.7g},{:.7g}", zoom.by, zoom.x, zoom.y));
  }
  if (scene.source) add("source", pack_source(unescape_bytes(*scene.source)));
  return fields;
}

}  // namespace wg::app
