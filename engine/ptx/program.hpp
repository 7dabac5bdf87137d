#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ptx/module.hpp"

namespace wg::ptx {

/// One dimension of an array that a script passes.
struct Axis {
  std::uint64_t extent = 0;
  std::int64_t stride = 0;  ///< In bytes.
};

struct Parameter {
  std::string name;
  ValueType type;  ///< For a pointer, what it points to.
  bool is_pointer = false;
  bool is_const = false;  ///< Points to const.
  std::vector<Axis>
      axes;  ///< Of the array that it points to. Only a Capture's kernel has them, and only from a script.
};

struct Kernel {
  std::string name;   ///< As in the source: "add", "reduce<float, 256>".
  std::string entry;  ///< Its Function's name in the PTX.
  std::vector<Parameter> parameters;
  SourceLine declared_at;
  std::string dialect;     ///< The Python library that it comes from, such as "numba". Empty for any other kernel.
  bool is_python = false;  ///< Its own source is Python, and not CUDA C++ in a string.
};

struct SourceFile {
  std::string path;  ///< As in SourceLine::file.
  std::string text;  ///< The bytes as saved, which may not be UTF-8, with \n line ends and no byte order mark.
};

enum class Mode : std::uint8_t {
  Optimized,  ///< -lineinfo: what users ship.
  AsWritten,  ///< -G: every `if` is a branch, and variables have names.
};

/// Compiled device code with the source it came from.
struct Program {
  std::vector<SourceFile> sources;  ///< The user's files, the main one first.
  Mode mode = Mode::Optimized;
  std::shared_ptr<const Module> module;
  std::vector<Kernel> kernels;
  /// Beside an optimized module, the debug build of the same source. Null if it is linked from several, or is huge.
  std::shared_ptr<const Module> as_written;

  /// By its source name or its entry name. Throws Error that lists the kernels there are.
  const Kernel& kernel(std::string_view name) const;
};

}  // namespace wg::ptx
