#include "engine/compile/clang/clang_compiler.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include <ranges>
#include <span>

#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"
#include "engine/base/process.hpp"
#include "engine/compile/cache.hpp"
#include "engine/compile/clang/clang_flags.hpp"
#include "engine/compile/clang/whole_copies.hpp"
#include "engine/compile/diagnostics.hpp"
#include "engine/compile/includes.hpp"
#include "engine/compile/pytorch.hpp"
#include "engine/compile/source_copy.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Part of the identity. Change it with the way that clang is run.
constexpr std::string_view kRecipe = "2";

// Flags, with a space between them. A compile has two steps: to LLVM's IR, and from there to PTX.

/// The path names no toolkit, so that one which is installed changes nothing.
constexpr std::string_view kAlways = "-S -fno-color-diagnostics --cuda-path=none --cuda-feature=+ptx80";
/// As nvcc does, it only warns where braces narrow a number.
constexpr std::string_view kForDevice =
    "-x cuda --cuda-device-only -nocudainc -nocudalib -fdebug-compilation-dir=. -Wno-error=c++11-narrowing "
    "-Wno-register";
constexpr std::string_view kOnlyGenerate = "--target=nvptx64-nvidia-cuda -Xclang -disable-llvm-passes";
/// nvcc includes these unasked. They take longer to read than most kernels take to compile.
constexpr std::string_view kHostHeaders =
    "-include stdlib.h -include string.h -include math.h -include time.h -include limits.h";

struct Steps {
  std::string_view to_ir;
  std::string_view to_ptx;
};
constexpr Steps kOptimizedSteps{"-O3 -gline-directives-only", "-O3"};
/// At -O0 every variable would live in local memory, where NVIDIA's -G keeps them in registers. So the first step only
/// inlines what must be, and the second finds the registers. It must not merge branches or accesses, nor move code.
constexpr Steps kDebugSteps{
    "-O1 -g --cuda-noopt-device-debug -fwrapv -fno-strict-aliasing -Xclang -disable-lifetime-markers "
    "-mllvm -opt-bisect-limit=0 -mllvm -opt-bisect-verbose=false",
    "-O1 -mllvm -disable-branch-fold -mllvm -disable-early-taildup -mllvm -disable-tail-duplicate "
    "-mllvm -disable-nvptx-load-store-vectorizer -mllvm -disable-machine-sink -mllvm -disable-machine-licm "
    "-mllvm -disable-lsr -mllvm -disable-cgp -mllvm -combiner-disabled -mllvm -spec-exec-max-speculation-cost=0"};

constexpr auto kSignsOfUnknownName =
    std::to_array<std::string_view>({"undeclared identifier", "unknown type name", "no matching function"});
/// Signs in a log that the file uses a part of CUDA which our headers lack.
constexpr auto kSignsOfLack =
    std::to_array<std::string_view>({"file not found", "undeclared identifier '__", "undeclared identifier 'cuda",
                                     "unknown type name 'cuda", "unknown type name '__", "undeclared identifier 'tex",
                                     "undeclared identifier 'surf", "'cooperative_groups", "'nvcuda::"});
constexpr std::string_view kLack =
    ". If that is a part of CUDA, it needs NVIDIA's compiler: with clang, Warpglass has only the common parts";

bool has_any(std::string_view text, std::span<const std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; });
}

/// On the error's own line, since that is all that the editor shows.
std::string with_lacks_explained(std::string_view log) {
  std::string explained;
  for (const auto part : std::views::split(log, '\n')) {
    std::string_view line(part.begin(), part.end());
    if (line.ends_with('\r')) line.remove_suffix(1);
    const bool lacks = line.find("error: ") != std::string_view::npos && has_any(line, kSignsOfLack);
    explained += fmt::format("{}{}\n", line, lacks ? kLack.substr(line.ends_with('?') ? 1 : 0) : "");
  }
  return explained;
}

/// `flags` are split at their spaces, and `whole_words` follow as they are.
Words clang_command(const fs::path& program, std::initializer_list<std::string_view> flags, const Words& whole_words) {
  Words words{to_utf8(program)};
  for (const std::string_view list : flags) {
    for (const auto word : std::views::split(list, ' ')) words.emplace_back(word.begin(), word.end());
  }
  words.insert(words.end(), whole_words.begin(), whole_words.end());
  return words;
}

/// The folders that `clang -v` says it searches.
std::vector<fs::path> searched_folders(std::string_view log) {
  const std::size_t end = log.find("End of search list");
  log = log.substr(0, end).substr(std::min(log.find("#include <...> search"), end));
  std::vector<fs::path> folders;
  for (const auto part : std::views::split(log, '\n')) {
    std::string_view line(part.begin(), part.end());
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::error_code ignored;
    if (line.starts_with(' ')) folders.push_back(fs::weakly_canonical(to_path(line.substr(1)), ignored));
  }
  return folders;
}

unsigned major_version(std::string_view log) {
  constexpr std::string_view kMark = "clang version ";
  unsigned major = 0;
  if (const std::size_t at = log.find(kMark); at != std::string_view::npos) {
    std::from_chars(log.data() + at + kMark.size(), log.data() + log.size(), major);
  }
  return major;
}

std::string hash_of_folder(const fs::path& folder) {
  std::vector<std::string> hashes;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) hashes.push_back(hash_of(to_utf8(entry.path()) + read_file(entry)));
  }
  std::ranges::sort(hashes);
  std::string all;
  for (const std::string& hash : hashes) all += hash;
  return hash_of(all);
}

/// Without optimizing, clang makes variables of threadIdx and its like, which nothing reads.
std::string without_built_in_variables(std::string ptx) {
  for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    replace_all(ptx, fmt::format(".global .align 1 .b8 {}[1];", name), "");
  }
  return ptx;
}

/// What our __cluster_dims__ leaves in the IR, before the sizes.
constexpr std::string_view kClusterMark = "section \"cluster_dims ";

/// Turns those marks into LLVM's attribute. False if a size is no plain number.
bool set_cluster_sizes(std::string& ir) {
  for (std::size_t at = ir.find(kClusterMark); at != std::string::npos; at = ir.find(kClusterMark, at)) {
    const std::size_t end = ir.find('"', at + kClusterMark.size());
    std::string sizes = ir.substr(at + kClusterMark.size(), end - at - kClusterMark.size());
    std::erase(sizes, ' ');
    if (sizes.empty() || sizes.find_first_not_of("0123456789,") != std::string::npos) return false;
    ir.replace(at, end - at, "\"nvvm.cluster_dim\"=\"" + sizes);
  }
  return true;
}

}  // namespace

ClangCompiler::ClangCompiler(const fs::path& program)
    : program_(fs::absolute(program)), own_headers_(fs::weakly_canonical(data_directory() / "include" / "clang")) {
  const std::string name = to_utf8(program_);
  ProcessRequest probe{clang_command(program_, {kAlways, kForDevice, "--cuda-gpu-arch=sm_75 -v -o - -"}, {})};
  for (const auto& [variable, folders] : header_variables()) probe.environment[variable] = std::nullopt;
  const ProcessResult answer = run_process(probe);
  const unsigned version = major_version(answer.output);
  if (version == 0) fail("{} is not clang", name);
  if (answer.output.find("Apple clang") != std::string::npos) fail("{} is Apple's clang, which cannot write PTX", name);
  if (version < kOldestVersion) fail("{} is clang {}, and Warpglass needs {} or later", name, version, kOldestVersion);
  if (answer.status != 0) fail("{} cannot write PTX, since it was built without NVPTX", name);

  system_folders_ = searched_folders(answer.output);
  identity_ = fmt::format("{} {} {} {} {} {}", name, version, kRecipe, fs::file_size(program_),
                          static_cast<std::int64_t>(fs::last_write_time(program_).time_since_epoch().count()),
                          hash_of_folder(own_headers_));
  for (const fs::path& folder : system_folders_) identity_ += to_utf8(folder);
  identity_ += hash_of_folder(pytorch_stand_in());
  system_folders_.insert(system_folders_.end(), {own_headers_, pytorch_stand_in()});
}

Output ClangCompiler::to_ptx(const Job& job) const {
  if (job.optional) return {};  // Only NVRTC needs such a job, to learn the types of __shared__ arrays.
  Output output = run(job, "");
  if (!output.succeeded && has_any(output.log, kSignsOfUnknownName)) output = run(job, kHostHeaders);
  output.log = with_lacks_explained(output.log);
  return output;
}

bool ClangCompiler::is_user_file(std::string_view path) const {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(to_path(path), ignored);
  return std::ranges::none_of(
      system_folders_, [&](const fs::path& folder) { return std::ranges::mismatch(folder, real).in1 == folder.end(); });
}

Output ClangCompiler::run(const Job& job, std::string_view more_flags) const {
  const Steps& steps = job.options.mode == ptx::Mode::AsWritten ? kDebugSteps : kOptimizedSteps;
  const TemporaryFolder folder;
  Words words = clang_flags(job);
  std::ranges::copy(pytorch_flags(job, *this, folder.path()), std::back_inserter(words));
  words.insert(words.end(), {"-isystem", to_utf8(own_headers_), "-idirafter", to_utf8(own_headers_ / "bare"),
                             write_copy(folder.path(), clang_source(job))});
  ProcessRequest command{
      clang_command(program_,
                    {kAlways, kForDevice, steps.to_ir, "-emit-llvm -o in.ll -include warpglass/cuda.h", more_flags},
                    words),
      folder.path()};
  for (const auto& [name, folders] : header_variables()) command.environment[name] = folders;
  const ProcessResult read = run_process(command);
  if (read.status != 0) return {.log = read.output};

  std::string ir = with_whole_copies(read_file(folder.path() / "in.ll"));
  if (ir.find(kClusterMark) != std::string::npos && job.flags.target < 90)
    return {.log = "error: `__cluster_dims__` needs -arch=sm_90\n"};
  if (!set_cluster_sizes(ir))
    return {.log = "error: with clang, `__cluster_dims__` takes only plain numbers, or macros for them\n"};
  write_file(folder.path() / "out.ll", ir);
  command.arguments = clang_command(program_, {kAlways, kOnlyGenerate, steps.to_ptx, "out.ll -o out.ptx"},
                                    {fmt::format("-march=sm_{}", clang_target(job))});
  const ProcessResult generated = run_process(command);
  if (generated.status != 0) return {.log = generated.output};
  return {true, without_built_in_variables(read_file(folder.path() / "out.ptx")), read.output};
}

}  // namespace wg::compile
