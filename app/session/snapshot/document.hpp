#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "app/course/lesson.hpp"
#include "app/project/filters.hpp"
#include "app/project/project.hpp"
#include "app/project/setup.hpp"

namespace wg::app {

/// What is open, with the user's changes to it.
struct Document {
  std::shared_ptr<const Project> project;  ///< Null while nothing is open, or only a capture.
  std::shared_ptr<const Lesson> lesson;    ///< Null for a user's own file.
  ProjectSetup setup;
  std::size_t launch = 0;    ///< Which of the variant's launches the views show.
  ptx::SourceFile original;  ///< The variant's file as it is on disk.
  /// The edited text is a link's, and not yet the user's own. It must not replace their draft or their attempt.
  bool source_is_linked = false;

  bool own_file() const { return project && !lesson; }
  /// Whether it is a filter that the Image view can run by itself.
  bool runs_live() const { return project && can_run_live(*project, setup); }
  /// Whether it is a Python file, which makes its own launches and has no kernel that can be launched alone.
  bool is_script() const;
  /// Whether its source is CUDA C++, which is compiled in a mode that the user chooses.
  bool is_cuda() const;
  /// Whether it is a script, or a user's file with a main.
  bool is_whole_program() const;
  /// Whether it has host code that is ours, and so may run without a click.
  bool runs_unasked() const;

  // These need a project.
  const std::string& title() const { return lesson ? lesson->title : project->name; }
  const Variant& variant() const { return project->variants[setup.variant]; }
  ptx::Mode mode() const { return setup.mode.value_or(variant().mode); }
  /// The text that the next launch compiles.
  const ptx::SourceFile& source() const { return setup.source ? *setup.source : original; }
  /// Drops what was changed about the last one. Throws Error.
  void choose_variant(std::size_t index);
};

/// These take the choice of device and picture from `last`. They throw Error.
Document document_of(const std::shared_ptr<const Lesson>& lesson, const Document& last);
Document document_of(const std::filesystem::path& source, const Document& last);

}  // namespace wg::app
