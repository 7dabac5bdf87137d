#pragma once

#include <filesystem>
#include <memory>

#include "engine/ptx/program.hpp"

namespace wg::compile {

bool is_ptx_file(const std::filesystem::path& path);

/// Needs no compiler. Lines are those of the C++ source, if the PTX has line information and the source is where it
/// says or beside it. Otherwise they are those of the PTX itself. Throws CompileError.
std::shared_ptr<ptx::Program> read_ptx(const ptx::SourceFile& file);
/// The same, for a file that must have a kernel.
std::shared_ptr<const ptx::Program> load_ptx(const ptx::SourceFile& file);

}  // namespace wg::compile
