#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/project/remote/remote_program.hpp"
#include "engine/compile/compiler.hpp"

namespace wg::app {

/// Whether `path` is below `folder`. Both are absolute and have no dots.
bool is_below(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The files of this machine that a whole program needs: its sources and their includes, the files that its command
/// line or a string in its code names, and what --send names. All paths are absolute, and have no dots.
class ProgramFiles {
 public:
  /// Throws Error.
  ProgramFiles(const ExecRequest& program, const compile::Compiler& compiler);

  /// The words for `exec` there. `moved` says where an absolute path is on that machine.
  std::vector<std::string> words(const std::function<std::string(const std::filesystem::path&)>& moved) const;

  std::filesystem::path directory;
  std::map<std::filesystem::path, std::string> contents;
  std::set<std::filesystem::path> sources;  ///< Of those, the ones that are compiled.
  std::set<std::filesystem::path> folders;  ///< They are there too, even if no file in them travels.
  std::set<std::filesystem::path> named;    ///< By the program's arguments. They may not exist yet.
  std::vector<std::string> notes;           ///< On what does not travel, though the user may expect it.

 private:
  std::filesystem::path resolved(std::string_view text) const;
  void add_file(const std::filesystem::path& file);
  void add_sent(const std::string& text);
  void add_sources(const compile::Compiler& compiler);
  void add_script(const std::filesystem::path& script);
  void add_argument(const std::string& argument);
  void add_string(std::string_view text);

  std::vector<std::string> options_;  ///< Without --send.
  std::vector<std::string> arguments_;
  std::uint64_t bytes_ = 0;
};

}  // namespace wg::app
