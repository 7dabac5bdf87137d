#pragma once

#include <algorithm>
#include <filesystem>

#include "engine/base/paths.hpp"
#include "engine/compile/programs/nvcc_options.hpp"

// What the rows of nvcc_options.cpp do to a line.

namespace wg::compile::act {

using Given = NvccOption::Given;
using Action = void(NvccLine& line, const Given& given);

template <NvccLine::Goal kGoal>
void goal(NvccLine& line, const Given& /*given*/) {
  line.goal = std::max(line.goal, kGoal);
}

template <bool NvccLine::* kField>
void set(NvccLine& line, const Given& /*given*/) {
  line.*kField = true;
}

template <std::filesystem::path NvccLine::* kField>
void path(NvccLine& line, const Given& given) {
  line.*kField = to_path(given.value);
}

/// These pass the option on as it is. `to_both` is for NVIDIA's nvcc and the host compiler.
Action no_effect, to_nvcc, to_host, to_both, to_linker;

Action relocatable_objects, run_arguments, language, dependencies, dependency_file, dependency_target, empty_rules,
    paths, macros, default_stream, host_compiler, host_flags, optimize, no_exceptions, warnings_as_errors, machine,
    libraries, library_folders, linker_flags, as_written, most_registers, ptxas_flags, resource_usage;

}  // namespace wg::compile::act
