#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "engine/compile/jobs.hpp"
#include "engine/compile/programs/nvcc_line.hpp"

// From one source file of a program to its object, or to device code.

namespace wg::compile {

enum class Language : std::uint8_t { Cuda, Cpp, C, Binary };

/// Throws Error for a file that is none of them.
Language language_of(const NvccLine& line, const std::filesystem::path& input);
Job job_for(const NvccLine& line, const std::filesystem::path& source);
/// Where the rule for make goes.
std::filesystem::path dependencies_of(const NvccLine& line, std::filesystem::path object);

/// Returns the warnings.
std::string compile_object(NvccLine line, const std::filesystem::path& source, const std::filesystem::path& object);

}  // namespace wg::compile
