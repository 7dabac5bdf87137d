#include "app/project/remote/program_files.hpp"

#include <algorithm>
#include <system_error>

#include "engine/base/file_names.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/flag_reader.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/programs/nvcc_line.hpp"
#include "engine/run/remote/bodies.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

/// With no dots, and no slash at its end.
fs::path without_dots(const fs::path& path) { return (path / "").lexically_normal().parent_path(); }

/// Any text may be asked about, so a name that is too long is just no file.
fs::file_type type_of(const fs::path& path) {
  std::error_code ignored;
  const std::string text = to_utf8(path);
  const bool is_the_systems = text.starts_with("/dev/") || text.starts_with("/proc/") || text.starts_with("/sys/");
  return is_the_systems ? fs::file_type::unknown : fs::status(path, ignored).type();
}

bool is_folder(const fs::path& path) { return type_of(path) == fs::file_type::directory; }
bool is_file(const fs::path& path) { return type_of(path) == fs::file_type::regular; }

/// A file here, or one that could be made here. What begins at the root, such as /data, is left to each machine.
bool could_be_ours(const fs::path& path) {
  return path.parent_path().has_relative_path() && is_folder(path.parent_path()) &&
         (is_file(path) || is_folder(path) || type_of(path) == fs::file_type::not_found);
}

/// Where a path would begin in a word such as -Ifolder, --input=file or file.
std::size_t path_start(std::string_view word) {
  if (!word.starts_with('-')) {
    const std::size_t equals = word.find("=/");
    return equals != std::string_view::npos && word.find('/') > equals ? equals + 1 : 0;
  }
  if ((word.starts_with("-I") || word.starts_with("-L")) && !word.substr(2).starts_with('=')) return 2;
  return std::min(word.find('='), word.size() - 1) + 1;
}

bool is_compiled(const fs::path& input) {
  const std::string extension = lower_case_extension(input);
  return extension != ".o" && extension != ".obj" && extension != ".a" && extension != ".so" &&
         to_utf8(input).find(".so.") == std::string::npos;
}

/// What stands between double quotes on one line.
std::vector<std::string_view> strings_in(std::string_view code) {
  std::vector<std::string_view> found;
  for (std::size_t open = 0; (open = code.find('"', open)) != std::string_view::npos;) {
    const std::size_t close = std::min(code.find_first_of("\"\n", ++open), code.size());
    if (close != code.size() && code[close] == '"' && close != open) found.push_back(code.substr(open, close - open));
    open = close + 1;
  }
  return found;
}

}  // namespace

bool is_below(const fs::path& path, const fs::path& folder) {
  const auto [in_folder, in_path] = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
  return in_folder == folder.end() && in_path != path.end();
}

ProgramFiles::ProgramFiles(const ExecRequest& program, const compile::Compiler& compiler)
    : directory(without_dots(program.directory)), folders{directory}, arguments_(program.arguments) {
  for (compile::FlagReader options(program.options); !options.done();) {
    if (const auto sent = options.value({"--send"})) {
      add_sent(*sent);
    } else {
      options_.push_back(options.take());
    }
  }
  add_sources(compiler);
  for (const std::string& argument : arguments_) add_argument(argument);
  for (const fs::path& source : sources) {
    for (const std::string_view text : strings_in(contents[source])) add_string(text);
  }
}

fs::path ProgramFiles::resolved(std::string_view text) const {
  try {
    return text.empty() ? fs::path() : without_dots(directory / to_path(text));
  } catch (const std::system_error&) {
    return {};  // On Windows, text that is not UTF-8 is no path.
  }
}

void ProgramFiles::add_file(const fs::path& file) {
  if (contents.contains(file)) return;
  bytes_ += fs::file_size(file);
  if (bytes_ > run::kMostTravellingBytes || contents.size() == run::kMostTravellingFiles) {
    fail("with {}, the program's files are too much to send: the limit is {} MiB in {} files", to_utf8(file),
         run::kMostTravellingBytes >> 20, run::kMostTravellingFiles);
  }
  contents[file] = read_file(file);
}

void ProgramFiles::add_sent(const std::string& text) {
  const fs::path path = resolved(text);
  if (is_file(path)) return add_file(path);
  if (!is_folder(path)) fail("--send {}: there is no such file or folder", text);
  folders.insert(path);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (is_file(entry)) add_file(entry);
    if (is_folder(entry)) folders.insert(entry);
  }
}

void ProgramFiles::add_sources(const compile::Compiler& compiler) {
  std::vector<std::string> absolute;  // The reader of nvcc's flags knows no folder but the process's.
  for (const std::string& option : options_) {
    const std::size_t start = path_start(option);
    const fs::path path = resolved(option.substr(start));
    if (is_file(path)) add_file(path);
    if (is_folder(path)) folders.insert(path);
    const bool is_macro = option.starts_with("-D") || (!absolute.empty() && absolute.back() == "-D");
    const bool is_a_path = !is_macro && (is_file(path) || is_folder(path));
    absolute.push_back(is_a_path && !option.starts_with("--") ? option.substr(0, start) + to_utf8(path) : option);
  }
  const compile::NvccLine line = compile::read_nvcc_line(absolute);
  if (!line.inputs.empty() && is_python_script(line.inputs.front())) return add_script(directory / line.inputs.front());
  if (!line.output.empty()) fail("-o does not go with another machine, since the program would only run there");
  for (const fs::path& input : line.inputs) {
    if (!is_compiled(input)) continue;
    const compile::Job job{directory / input, compile::read_source(directory / input).text, line.flags};
    sources.insert(job.path);
    for (const fs::path& header : compile::scan_includes(job, line.host_flags, compiler).as_named) {
      sources.insert(without_dots(header));
    }
  }
  for (const fs::path& source : sources) add_file(source);
}

/// With the modules beside it that it may import: those whose names it has.
void ProgramFiles::add_script(const fs::path& script) {
  if (!sources.insert(script).second) return;
  add_file(script);
  for (const fs::directory_entry& entry : fs::directory_iterator(script.parent_path())) {
    if (is_file(entry) && is_python_script(entry) &&
        contents[script].find(to_utf8(entry.path().stem())) != std::string::npos)
      add_script(entry);
  }
}

void ProgramFiles::add_argument(const std::string& argument) {
  const std::string text = argument.substr(path_start(argument));
  const fs::path path = resolved(text);
  if (is_file(path)) add_file(path);
  if (!is_file(path) && !could_be_ours(path)) return;
  named.insert(path);
  folders.insert(is_folder(path) ? path : path.parent_path());
  const auto next = contents.upper_bound(path);
  std::error_code unreadable;
  if (is_folder(path) && !fs::is_empty(path, unreadable) && (next == contents.end() || !is_below(next->first, path)))
    notes.push_back(
        fmt::format("the files in the folder {0} were not sent. If the program reads them, add --send {0}", text));
}

void ProgramFiles::add_string(std::string_view text) {
  const fs::path path = resolved(text);
  if (path.empty()) return;
  if (to_path(text).has_root_path()) {
    if (could_be_ours(path))
      notes.push_back(fmt::format("the code names {}, which is now a path on the other machine", text));
  } else if (is_file(path)) {
    add_file(path);
  } else if (could_be_ours(path)) {
    folders.insert(is_folder(path) ? path : path.parent_path());  // The program may write there.
  }
}

std::vector<std::string> ProgramFiles::words(const std::function<std::string(const fs::path&)>& moved) const {
  const auto there = [&](const std::string& word) {
    const std::size_t start = path_start(word);
    const fs::path path = resolved(word.substr(start));
    const bool exists_there = contents.contains(path) || folders.contains(path);
    if (!exists_there && !named.contains(path)) return word;
    const fs::path typed = to_path(word.substr(start));
    if (typed.is_absolute()) return word.substr(0, start) + moved(path) + (typed.has_filename() ? "" : "/");
    // Windows has backslashes between folders.
    const bool has_folder = exists_there || path.parent_path() != directory;
    return has_folder ? word.substr(0, start) + to_utf8(typed) : word;
  };
  std::vector<std::string> all;
  for (const std::string& option : options_) all.push_back(there(option));
  all.emplace_back("--");
  for (const std::string& argument : arguments_) all.push_back(there(argument));
  return all;
}

}  // namespace wg::app
