#include "app/session/snapshot/document.hpp"

#include <utility>

#include "app/course/course.hpp"
#include "app/project/script_device.hpp"
#include "app/text/syntax.hpp"
#include "engine/base/file_names.hpp"
#include "engine/compile/compile.hpp"
#include "engine/compile/ptx_files/ptx_file.hpp"

namespace wg::app {

bool Document::is_script() const { return own_file() && is_python_script(variant().source); }

bool Document::is_cuda() const { return project && !is_script() && !compile::is_ptx_file(variant().source); }

bool Document::is_whole_program() const { return is_script() || (own_file() && is_cuda() && has_main(source().text)); }

bool Document::runs_unasked() const {
  return lesson && !setup.source && !variant().program.empty() && is_built_in(*lesson);
}

void Document::choose_variant(std::size_t index) {
  const Variant& next = project->variants.at(index);
  if (next.source != variant().source) {
    original = compile::read_source(next.source);
    setup.source.reset();
    source_is_linked = false;
  }
  setup.variant = index;
  setup.launches.clear();
  setup.mode.reset();
  for (const auto& [name, value] : next.values) setup.values.erase(name);
  launch = next.shown_launch;
}

Document document_of(const std::shared_ptr<const Lesson>& lesson, const Document& last) {
  const Focus& opening = lesson->opening;
  Document opened{project_of(lesson), lesson};
  opened.setup = {.variant = opening.variant.value_or(0),
                  .values = opening.values,
                  .mode = opening.mode,
                  .picture = last.setup.picture,
                  .target = last.setup.target,
                  .limited = true};
  opened.launch = opening.launch.value_or(opened.variant().shown_launch);
  opened.original = compile::read_source(opened.variant().source);
  return opened;
}

Document document_of(const std::filesystem::path& source, const Document& last) {
  ptx::SourceFile original = compile::read_source(source);
  Project project = project_for_file(source);
  if (is_python_script(source)) project.variants[0].device = profile_for_script(original.text);
  return {.project = std::make_shared<const Project>(std::move(project)),
          .setup = {.picture = last.setup.picture, .target = last.setup.target, .limited = true},
          .original = std::move(original)};
}

}  // namespace wg::app
