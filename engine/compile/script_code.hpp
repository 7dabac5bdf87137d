#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/ptx/program.hpp"

// Device code that a Python script loads. Its PTX has a last line of JSON, which tells what PTX cannot: the sources,
// the names and the types. python/warpglass/front_ends/code.py writes it, and docs/contributing/python.md has the form.
namespace wg::compile {

bool is_script_code(std::string_view ptx);
/// Throws Error.
std::shared_ptr<ptx::Program> read_script_code(std::string_view ptx);

/// The kernel with what a script says of one launch. Unchanged if that has another number of parameters.
ptx::Kernel described(ptx::Kernel kernel, std::string_view json);

/// Takes JSON with a `source` and its `flags`. Gives JSON with its PTX in all forms, or with the compiler's `log`.
std::string compile_for_script(std::string_view json);

}  // namespace wg::compile
