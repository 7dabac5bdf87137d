#include "engine/compile/includes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>

#include "engine/base/paths.hpp"
#include "engine/compile/nvidia/nvcc.hpp"
#include "engine/portable/platform.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

constexpr auto kFolderFlags = std::to_array<std::string_view>({"-I", "-isystem", "-iquote", "-idirafter"});
constexpr auto kFileFlags = std::to_array<std::string_view>({"-include", "-imacros"});
/// The beginnings of all other flags that can lead to headers.
constexpr auto kOpaqueFlags =
    std::to_array<std::string_view>({"@", "-i", "--include", "--imacros", "-Wp", "-Xpreprocessor", "--sysroot", "-B",
                                     "-specs", "--specs", "-optf", "--options-file"});

/// The one of `starts` that `text` begins with, or an empty one.
template <class Starts>
std::string_view start_among(std::string_view text, const Starts& starts) {
  const auto found = std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
  return found != starts.end() ? *found : std::string_view();
}

std::vector<fs::path> folders_in(std::string_view list) {
  std::vector<fs::path> folders;
  for (const auto part : std::views::split(list, kPathListSeparator)) {
    folders.push_back(fs::absolute(part.empty() ? "." : to_path({part.begin(), part.end()})));
  }
  return folders;
}

std::string_view trim_left(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// What follows each #include, and each question whether a file is there.
std::vector<std::string_view> includes_in(std::string_view text) {
  std::vector<std::string_view> found;
  for (const auto& [mark, word] :
       {std::pair<std::string_view, std::string_view>{"#", "include"}, {"__has_include", "("}}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string_view::npos;) {
      const std::string_view rest = trim_left(text.substr(at += mark.size()));
      if (rest.starts_with(word)) found.push_back(trim_left(rest.substr(word.size())));
    }
  }
  return found;
}

class IncludeScanner {
 public:
  IncludeScanner(const Job& job, const Compiler& compiler)
      : compiler_(compiler), folders_(job.flags.include_folders), forced_(job.flags.forced_includes) {
    for (const std::string& flag : job.flags.others) found_.complete &= start_among(flag, kOpaqueFlags).empty();
    for (const auto& [name, list] : header_variables()) {
      found_.parts.push_back(name + "=" + list);
      for (fs::path& folder : folders_in(list)) folders_.push_back(std::move(folder));
    }
  }

  void add_host_flags(const std::vector<std::string>& given) {
    for (const std::string& flag : with_absolute_headers(given)) {
      found_.parts.push_back(flag);
      if (const std::string_view name = start_among(flag, kFolderFlags); !name.empty()) {
        folders_.push_back(to_path(flag.substr(name.size())));
      } else if (const std::string_view other = start_among(flag, kFileFlags); !other.empty()) {
        forced_.push_back(to_path(flag.substr(other.size())));
      } else if (!start_among(flag, kOpaqueFlags).empty()) {
        found_.complete = false;
      }
    }
  }

  Includes scan(const Job& job) && {
    for (const fs::path& folder : folders_) found_.parts.push_back(to_utf8(folder));
    folders_.push_back(job.path.parent_path());  // Also for the files that it includes.
    std::string text;
    for (const fs::path& file : forced_) text += fmt::format("#include \"{}\"\n", to_utf8(file));
    add_text(job.path, text + job.text);
    return std::move(found_);
  }

 private:
  void add_text(const fs::path& path, const std::string& text) {
    found_.parts.insert(found_.parts.end(), {to_utf8(path), text});
    for (const char* clock : {"__DATE__", "__TIME__", "__TIMESTAMP__"})
      found_.complete &= text.find(clock) == std::string::npos;
    for (const std::string_view include : includes_in(text)) {
      const bool quoted = include.starts_with('"');
      if (!quoted && !include.starts_with('<')) {
        found_.complete = false;
        continue;
      }
      const fs::path name = to_path(include.substr(1, include.find_first_of(quoted ? "\"\n" : ">\n", 1) - 1));
      found_.names.push_back(to_utf8(name));
      for (const fs::path& folder : folders_) add_file(folder, name, quoted);
      add_file(path.parent_path(), name, quoted);
    }
  }

  void add_file(const fs::path& folder, const fs::path& name, bool quoted) {
    const fs::path path = folder / name;
    std::error_code missing;
    const fs::path file = fs::canonical(path, missing);
    if (missing || !fs::is_regular_file(file)) return;
    found_.parts.push_back(to_utf8(file));
    if (name.is_relative()) found_.as_named.push_back(path);
    if (std::ranges::count(found_.files, file) != 0) return;
    found_.files.push_back(file);
    if (!compiler_.is_user_file(to_utf8(file))) {
      found_.parts.push_back(fmt::to_string(fs::last_write_time(file, missing).time_since_epoch().count()));
      return;
    }
    std::string text;
    try {
      text = read_source(file).text;
    } catch (const Error&) {
      if (quoted) throw;  // Otherwise it is likely a program named `vector`, beside an #include <vector>.
    }
    add_text(path, text);
  }

  const Compiler& compiler_;
  std::vector<fs::path> folders_;
  std::vector<fs::path> forced_;
  Includes found_;
};

}  // namespace

Includes scan_includes(const Job& job, const std::vector<std::string>& host_flags, const Compiler& compiler) {
  IncludeScanner scanner(job, compiler);
  scanner.add_host_flags(host_flags);
  return std::move(scanner).scan(job);
}

std::vector<fs::path> included_files(const Job& job, const std::vector<std::string>& host_flags) {
  Includes found = scan_includes(job, host_flags, compiler_in_use());
  if (const auto opened = found.complete ? std::nullopt : preprocessed_files(job, host_flags)) {
    for (const fs::path& file : *opened) {
      if (std::ranges::count(found.files, file) == 0 && compiler_in_use().is_user_file(to_utf8(file)))
        found.files.push_back(file);
    }
  }
  return found.files;
}

bool really_includes(const Job& job, const fs::path& file) {
  const auto is_file = [&](const fs::path& other) {
    std::error_code missing;
    return fs::equivalent(file, other, missing);
  };
  const Includes found = scan_includes(job, {}, compiler_in_use());
  if (found.complete && std::ranges::none_of(found.files, is_file)) return false;
  return std::ranges::any_of(preprocessed_files(job, {}).value_or(found.files), is_file);
}

std::vector<std::string> with_absolute_headers(const std::vector<std::string>& host_flags) {
  std::vector<std::string> flags;
  for (auto flag = host_flags.begin(); flag != host_flags.end(); ++flag) {
    const std::string_view of_folder = start_among(*flag, kFolderFlags);
    const std::string name(of_folder.empty() ? start_among(*flag, kFileFlags) : of_folder);
    if (name.empty() || (*flag == name && flag + 1 == host_flags.end())) {
      flags.push_back(*flag);
      continue;
    }
    const fs::path path = to_path(*flag == name ? *++flag : flag->substr(name.size()));
    std::error_code missing;  // Such a file is looked for in the folders.
    flags.push_back(name + to_utf8(fs::exists(path, missing) ? fs::absolute(path) : path));
  }
  return flags;
}

std::map<std::string, std::string> header_variables() {
  std::map<std::string, std::string> variables;
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
    const char* list = std::getenv(name);
    for (const fs::path& folder : folders_in(list != nullptr ? list : "")) {
      std::string& absolute = variables[name];
      if (!absolute.empty()) absolute += kPathListSeparator;
      absolute += to_utf8(folder);
    }
  }
  return variables;
}

}  // namespace wg::compile
