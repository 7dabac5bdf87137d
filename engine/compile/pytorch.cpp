#include "engine/compile/pytorch.hpp"

#include <algorithm>
#include <array>

#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/source_copy.hpp"

namespace wg::compile {
namespace {

constexpr auto kPytorchFolders = std::to_array<std::string_view>({"torch/", "ATen/", "c10/", "THC/", "pybind11/"});

bool is_of_pytorch(std::string_view name) {
  const bool is_plain = name.find("..") == std::string_view::npos && (name.ends_with(".h") || name.ends_with(".cuh"));
  return is_plain &&
         std::ranges::any_of(kPytorchFolders, [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

std::filesystem::path pytorch_stand_in() {
  return std::filesystem::weakly_canonical(data_directory() / "include" / "pytorch");
}

std::vector<std::string> pytorch_flags(const Job& job, const Compiler& compiler, const std::filesystem::path& folder) {
  std::vector<std::string> names = scan_includes(job, {}, compiler).names;
  std::erase_if(names, [](const std::string& name) { return !is_of_pytorch(name); });
  if (names.empty()) return {};
  names.emplace_back("Python.h");
  for (const std::string& name : names) {
    const std::filesystem::path header = folder / "pytorch" / to_path(name);
    std::filesystem::create_directories(header.parent_path());
    write_file(header, fmt::format("#include {}\n", in_quotes(to_utf8(pytorch_stand_in() / "all.h"))));
  }
  return {"-idirafter", to_utf8(folder / "pytorch")};
}

}  // namespace wg::compile
