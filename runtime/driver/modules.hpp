#pragma once

#include <string>
#include <vector>

#include "engine/compile/assemble.hpp"
#include "runtime/driver/calls.hpp"

namespace wg::runtime::driver {

/// The options of a call that compiles PTX. Those that tune machine code change no result.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(unsigned count, const CUjit_option* options, void** values);

  /// Fails the call, and leaves the reason in the program's log.
  [[noreturn]] void refuse(CUresult result, const std::string& why, const std::string& advice = "") const;

 private:
  char* error_log_ = nullptr;
  std::size_t error_log_size_ = 0;
};

/// The code in PTX, a cubin or a fatbin. `name` stands for PTX that tells of no source.
std::vector<compile::Unit> units_in(Runtime& runtime, const JitOptions& options, const void* image,
                                    const std::string& name, std::size_t size = SIZE_MAX);
std::vector<compile::Unit> units_in_file(Runtime& runtime, const JitOptions& options, const char* path);
std::shared_ptr<ptx::Program> link_units(const JitOptions& options, const std::vector<compile::Unit>& units);

}  // namespace wg::runtime::driver
