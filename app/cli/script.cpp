#include "app/cli/script.hpp"

#include <algorithm>

#include "engine/base/error.hpp"
#include "engine/base/file_names.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/flag_reader.hpp"

namespace wg::app {

bool names_script(const std::vector<std::string>& words) {
  return std::ranges::any_of(
      words, [](const std::string& word) { return !word.starts_with('-') && is_python_script(to_path(word)); });
}

Script read_script_line(const std::vector<std::string>& words) {
  Script script;
  for (compile::FlagReader reader(words); !reader.done();) {
    if (const auto folder = reader.value({"-I"})) {
      script.import_folders.push_back(*folder);
      continue;
    }
    const std::string word = reader.take();
    if (word.starts_with('-') || !script.file.empty() || !is_python_script(to_path(word)))
      fail("exec takes one Python script, and cannot use {} with it. The script's own arguments follow --", word);
    script.file = to_path(word);
  }
  read_file(script.file);
  return script;
}

}  // namespace wg::app
