#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/base/number_text.hpp"
#include "engine/ptx/program.hpp"
#include "engine/trace/shape.hpp"

// Numbers as the window writes them.
namespace wg::app {

/// "256 B", "1.5 MiB"
std::string bytes_text(std::uint64_t bytes);
/// "50%", and "99.9%" rather than a "100%" that is not true.
std::string percent(double share);
/// "0.04 ms", "1.3 s"
std::string duration_text(double milliseconds);
/// At most about `digits` significant digits; whole numbers are written out.
std::string number_text(double value, int digits = 4);
/// A position, without the dimensions that `size` lacks: "3", "(3, 1)".
std::string position_text(Dim3 position, Dim3 size);
/// "thread (3, 1) of block 2"
std::string thread_text(const Shape& shape, ThreadId thread);
/// The same, with a capital.
std::string thread_title(const Shape& shape, ThreadId thread);
/// A size as CUDA source has it: "256", "dim3(16, 16)".
std::string dim3_text(Dim3 size);
/// "add<<<4, 256>>>"
std::string launch_text(std::string_view kernel, const Shape& shape);
/// The same in the kernel's own language: "add[4, 256]" for Numba, and "add[(4,)](num_warps=8)" for Triton.
std::string launch_text(const ptx::Kernel& kernel, const Shape& shape);
bool is_triton(const ptx::Kernel& kernel);

/// One number of the given type, from memory. NaN for Type::None.
double scalar_at(const std::byte* bytes, ptx::Type type);
/// A whole element, exactly: "7", "0.25", "(1, 2, 3, 4)", or bytes in hexadecimal for a struct.
std::string element_text(const std::byte* bytes, const ptx::ValueType& type);

}  // namespace wg::app
