#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/command.hpp"
#include "app/cli/outputs.hpp"

namespace wg::app {

/// X[,Y[,Z]], with `missing` for the axes that are left out. Throws Error that names `option`.
Dim3 parse_dim3(std::string_view text, std::string_view option, std::uint32_t missing = 1);

/// The block that --trace-block names, or nothing for an empty text. Throws Error.
std::optional<std::uint64_t> parse_traced_block(std::string_view text, Dim3 grid);

/// NAME=VALUE pairs. Throws Error that names `option`.
std::map<std::string, std::string> parse_pairs(const std::vector<std::string>& pairs, std::string_view option);

/// The name of the parameter at that place, for a word such as "0". Any other word is a name already. Throws Error.
std::string parameter_named(const ptx::Kernel& kernel, const std::string& word);

/// The options that describe one launch of a kernel in a file.
struct LaunchArguments {
  std::filesystem::path file;
  std::string kernel;
  std::string grid;
  std::string block;
  std::uint64_t shared_bytes = 0;
  std::vector<std::string> arguments;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  bool optimized = false;
  bool as_written = false;
  bool cooperative = false;
  std::uint64_t seed = 0;

  void declare(Options& options);
  /// Nothing if neither flag was given. Throws Error if both were.
  std::optional<ptx::Mode> mode() const;
  /// The flags for the compiler.
  std::vector<std::string> flags() const;
  /// Throws Error if an output is the file, a header or an argument's file. A buffer may be saved over the last.
  void spare_inputs(const Outputs& outputs) const;
  /// Compiles the file for that target and reads the arguments' files. Throws Error.
  run::Request request(const run::Target& target, bool fuse_multiply_add = true) const;
};

}  // namespace wg::app
