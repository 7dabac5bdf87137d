#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/compile/flags.hpp"
#include "engine/ptx/program.hpp"

namespace wg::compile {

/// What an nvcc command line asks for.
struct NvccLine {
  /// Of several, the last in this order counts, as with `-M -c`.
  enum class Goal : std::uint8_t {
    Program,
    Objects,     ///< -c, -dc
    DeviceLink,  ///< -dlink
    Archive,     ///< -lib
    Ptx,
    Cubin,
    Fatbin,
    Help,
    Other,  ///< --version, -M, -E and others that build nothing to run. NVIDIA's nvcc answers them.
  };
  /// A rule for make.
  struct Dependencies {
    bool wanted = false;  ///< -MD, -MMD
    bool with_empty_rules = false;
    std::filesystem::path file;
    std::string target;
  };

  Goal goal = Goal::Program;
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  std::filesystem::path output_folder;
  std::string language;  ///< From -x: c, c++ or cu.
  bool run = false;
  std::vector<std::string> run_arguments;
  bool hooks_host_code = true;  ///< Its loads and stores are announced, which only a checked run has use for.
  ptx::Mode mode = ptx::Mode::Optimized;
  Flags flags;
  std::string host_compiler;  ///< From -ccbin. Empty for the toolkit's own.
  std::vector<std::string> host_flags;
  std::vector<std::string> link_flags;
  std::vector<std::string> ptxas_flags;
  std::uint32_t most_registers = 0;  ///< For each thread. 0 for no limit.
  Dependencies dependencies;
  bool keeps_ptx = false;
  std::filesystem::path keep_folder;
  bool lists_steps = false;
  bool dry_run = false;
  /// The line for NVIDIA's nvcc, without its targets and its host compiler.
  std::vector<std::string> plain_words;

  bool makes_device_code() const { return goal == Goal::Ptx || goal == Goal::Cubin || goal == Goal::Fatbin; }
  bool makes_file_for_each_source() const { return goal == Goal::Objects || makes_device_code(); }
  /// Where a file that the line makes goes: `usual` is its name without -o.
  std::filesystem::path output_or(const std::filesystem::path& usual) const {
    return output.empty() ? output_folder / usual : output;
  }
  /// The program or the archive, or for -dlink the object.
  std::filesystem::path product() const {
    return output_or(goal == Goal::Archive ? "a.a" : goal == Goal::DeviceLink ? "a_dlink.o" : "a.out");
  }
};

/// Throws Error for an option that is unknown, is refused or lacks its value.
NvccLine read_nvcc_line(const std::vector<std::string>& words);

/// Adds what NVCC_CCBIN, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS say.
std::vector<std::string> with_nvcc_variables(const std::vector<std::string>& words);

/// The words of an options file, which has quotes and backslashes as a shell has.
std::vector<std::string> unquoted_words(std::string_view text);

}  // namespace wg::compile
