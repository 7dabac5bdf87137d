#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "engine/compile/compiler.hpp"

// Which files a source includes. `host_flags` are those that -Xcompiler gives.
namespace wg::compile {

struct Includes {
  std::vector<std::filesystem::path> files;     ///< With no link in their paths.
  std::vector<std::filesystem::path> as_named;  ///< Each way in which a relative name leads to one of them.
  std::vector<std::string> names;               ///< What each #include asks for, whether or not that is found.
  std::vector<std::string> parts;               ///< They change when the files do, or the places that are searched.
  /// False if a macro names a file, a flag leads where we can't follow, or the text asks for the date or the time.
  bool complete = true;
};

/// Reads the text and runs no compiler. So it lists each file that may be included, whichever way the conditions go.
Includes scan_includes(const Job& job, const std::vector<std::string>& host_flags, const Compiler& compiler);

/// The same files, and where that list is not complete, those that the preprocessor opens.
std::vector<std::filesystem::path> included_files(const Job& job, const std::vector<std::string>& host_flags = {});

/// An #include in a comment or under a false condition does not count.
bool really_includes(const Job& job, const std::filesystem::path& file);

// The compilers run in a folder of their own, so the paths of headers must be absolute for them.
/// Each path is joined to its flag.
std::vector<std::string> with_absolute_headers(const std::vector<std::string>& host_flags);
/// Those of CPATH and its like that are set.
std::map<std::string, std::string> header_variables();

}  // namespace wg::compile
