#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/compile/compile.hpp"

namespace wg::compile {

/// One compiled source file.
struct Unit {
  ptx::SourceFile source;
  std::filesystem::path path;  ///< The absolute one, by which the compiler knew it.
  std::string ptx;             ///< Empty for a header that is in no file.
  /// The same file as written, which lends its names and types. Empty if `ptx` is that already.
  std::string debug_ptx;
  std::string shared_as_locals;  ///< See shared_types.hpp.

  /// A file that the compiler names, spelled as the user spells this one.
  std::string shown_path(const std::filesystem::path& file) const;
};

/// What compile() makes a Program of. Throws CompileError.
Unit compile_unit(const ptx::SourceFile& source, const Options& options, const Compiler& compiler);

/// Gives variables and kernel parameters the names and types that they have in a debug build of the same source.
void borrow_names(const ptx::Module& debug, ptx::Module& module);

/// In the order of their lines, with those of the main file first.
std::vector<ptx::Kernel> kernels_of(const ptx::Module& module, const std::string& main_file);

/// Makes a Program of one unit, or of several units of relocatable code.
std::shared_ptr<ptx::Program> assemble(const std::vector<Unit>& units, const Compiler& compiler = nvidia_compiler());

}  // namespace wg::compile
