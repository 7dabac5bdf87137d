#pragma once

#include <cstdint>
#include <string>

#include "engine/compile/programs/nvcc_line.hpp"

// A program holds only PTX, so ptxas runs only where an option of nvcc asks for its remarks or its machine code.

namespace wg::compile {

/// Writes the limit into each kernel that has no launch bounds, so that it holds wherever the PTX is assembled.
std::string with_register_limit(std::string ptx, std::uint32_t most_registers);

struct Assembled {
  std::string cubin;
  std::string remarks;
};

/// For the PTX's own target, with the line's flags for ptxas, such as -v. Throws Error.
Assembled assemble_as_told(const NvccLine& line, const std::string& ptx);

}  // namespace wg::compile
