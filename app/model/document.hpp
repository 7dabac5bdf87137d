#pragma once

#include <cstddef>
#include <memory>

#include "app/lessons/lesson_run.hpp"

namespace wg::app {

/// What is open, with the user's changes to it. A user's own file is a lesson without text.
struct Document {
  std::shared_ptr<const Lesson> lesson;  ///< Null while nothing is open, or only a capture.
  bool own_file = false;
  LessonSetup setup;
  std::size_t launch = 0;    ///< Which of the variant's launches the panels show.
  ptx::SourceFile original;  ///< The variant's file as it was when opened.

  // These need a lesson.
  const Variant& variant() const { return lesson->variants[setup.variant]; }
  LaunchEdits& edits() { return setup.launches[launch]; }
  ptx::Mode mode() const { return setup.mode.value_or(variant().mode); }
  /// Drops what was changed about the last one. Throws Error.
  void choose_variant(std::size_t index);
  /// The text that the next launch compiles.
  const ptx::SourceFile& source() const { return setup.source ? *setup.source : original; }
};

}  // namespace wg::app
