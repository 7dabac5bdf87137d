#pragma once

#include <map>
#include <string>

#include "app/images/image.hpp"
#include "app/lessons/lesson_run.hpp"

namespace wg::app {

/// The kernel of one of the variant's launches, or the one that the user chose in its place. Throws Error.
const ptx::Kernel& kernel_of(const Lesson& lesson, const LessonRun& run, std::size_t launch);

LessonPicture as_picture(Image image, const std::filesystem::path& file = {});

/// Sets `run.bindings`, and fills `run.buffers` with those that the launches use. `run.program` must be there.
void bind_buffers(const Lesson& lesson, LessonRun& run);

}  // namespace wg::app
