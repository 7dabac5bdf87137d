#pragma once

#include <filesystem>
#include <string_view>

namespace wg {

/// A library that is opened at run time. It is never closed, since it may keep threads of its own.
class SharedLibrary {
 public:
  /// One that is not open.
  SharedLibrary() = default;
  /// A name with no folder is looked for where the system keeps its libraries.
  explicit SharedLibrary(const std::filesystem::path& file);

  /// The one of the two names that is this system's.
  static std::string_view name_here(std::string_view posix, std::string_view windows);

  /// Whether it could be opened.
  explicit operator bool() const { return handle_ != nullptr; }
  /// Null if the library lacks it, or could not be opened.
  void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
};

}  // namespace wg
