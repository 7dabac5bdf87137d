#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/lessons/lesson.hpp"
#include "engine/run/engine.hpp"

namespace wg::app {

/// Where an argument's bytes came from, so that a scene can name them.
struct PhotoArgument {
  std::filesystem::path file;
  unsigned channels = 4;
  bool floats = false;  ///< From 0 to 1, in place of bytes.
};

/// What the user has changed about one launch.
struct LaunchEdits {
  std::string kernel;  ///< Another kernel of the same file.
  std::optional<Dim3> block;
  std::optional<Dim3> grid;   ///< Without it, the grid is the lesson's, and may follow the block.
  std::optional<Dim3> cover;  ///< Makes the grid follow the block as ceil(cover / block), unless `grid` is given.
  std::optional<std::uint32_t> shared_bytes;
  std::map<std::string, run::Argument> arguments;  ///< As --arg spells them, by parameter.
  std::map<std::string, PhotoArgument> photos;     ///< For those of `arguments` that are bytes.

  void forget(const std::string& parameter) {
    arguments.erase(parameter);
    photos.erase(parameter);
  }
};

/// RGBA bytes, row after row.
struct LessonPicture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::shared_ptr<const Bytes> pixels;
  std::filesystem::path file;  ///< Empty for the built-in one.
};

/// Everything that the user can change about a lesson. The default is the lesson as it was written.
struct LessonSetup {
  std::size_t variant = 0;
  Values values;
  std::optional<ptx::Mode> mode;
  std::map<std::size_t, LaunchEdits> launches;  ///< By index into Variant::launches.
  std::optional<ptx::SourceFile> source;        ///< Edited text, in place of the variant's file.
  std::optional<LessonPicture> picture;         ///< Without it, the built-in one.
  run::Target target;
  std::uint64_t seed = 0;
  bool fast = false;
  std::optional<std::uint64_t> trace_block;
  // For a user's own file, as they were typed: see words_of.
  std::string flags;  ///< For the compiler, with a whole program's other files.
  std::string program_arguments;
};

/// One of the lesson's buffers, in a run.
struct BufferState {
  Dim3 size{};
  ptx::ValueType type;
  std::shared_ptr<const Bytes> first;    ///< As it was filled; null if it was left empty.
  std::shared_ptr<const Bytes> current;  ///< Null while it is still empty.
  std::vector<bool> unwritten;  ///< For one that was left empty, the elements that no launch has stored to, if known.
};

struct LessonRun {
  LessonSetup setup;
  std::shared_ptr<const ptx::Program> program;
  /// By index into Variant::launches: the last time that each ran, or null if it never did. Their buffers have the
  /// names of the kernel's parameters.
  std::vector<std::shared_ptr<const Capture>> captures;
  /// By launch too: which of the lesson's buffers each pointer parameter was given.
  std::vector<std::map<std::string, std::string>> bindings;
  std::map<std::string, BufferState, std::less<>> buffers;
  std::uint64_t rounds = 0;  ///< Done so far.
  std::vector<double> plot;  ///< Lesson::plot after each round.
  std::string printed;
  Values host;                    ///< The `host` numbers of the variant's program, once that has run.
  std::vector<Finding> findings;  ///< Of all the launches, each kind and line once.
  // The next three add up the last round.
  Counters counters;
  std::uint64_t launches = 0;
  double time_ms = 0;
  bool stopped = false;

  /// False once a launch has run on a GPU.
  bool simulated() const;
  /// Width, height and depth of a buffer of captures[launch], if the lesson tells.
  std::optional<Dim3> size_of(std::size_t launch, const std::string& parameter) const;
};

/// A slider's or a definition's value under a setup. Throws Error.
double value_of(const Lesson& lesson, const LessonSetup& setup, std::string_view name);
/// The shape that a launch has the first time it runs. It needs no compiling, so it can follow typing. Throws Error.
Shape shape_of(const Lesson& lesson, const LessonSetup& setup, std::size_t launch);
/// The variant's source, or the edited one, with the setup's mode and macros. Throws compile::CompileError.
std::shared_ptr<const ptx::Program> compile_lesson(const Lesson& lesson, const LessonSetup& setup);

/// Compiles, fills the buffers and runs the variant's launches for all its rounds. Throws Error.
LessonRun run_lesson(run::Engine& engine, const Lesson& lesson, const LessonSetup& setup, Progress* progress = nullptr);
/// One more round on the buffers as they are, for an animation. It takes up changes to `run.setup.values`.
void run_round(run::Engine& engine, const Lesson& lesson, LessonRun& run, Progress* progress = nullptr);

/// A lesson with no text around a user's own file, so that it takes the same path: one launch of 4 blocks of 64 threads
/// of the file's first kernel. Pointers that LaunchEdits leave out get an element for each thread, and integers get
/// that count.
Lesson lesson_for_file(const std::filesystem::path& source);

/// The axis whose size a parameter such as `width` or `rows` stands for, or null.
std::uint32_t Dim3::* axis_named(std::string_view parameter);

/// The contents that `@FILE` names, an .npy file or an image, for that parameter. Any other value is returned as it is.
run::Argument with_file_read(const run::Argument& argument, const ptx::Parameter& parameter);

/// What a span shows: its text, or a Number's value in `run`. While that is unknown, an ellipsis.
std::string text_of(const TextSpan& span, const Lesson& lesson, const LessonRun* run);

}  // namespace wg::app
