#include "engine/compile/programs/nvcc_options.hpp"

#include <fmt/format.h>

#include <array>

#include "engine/compile/programs/nvcc_actions.hpp"

namespace wg::compile {
namespace {

using Goal = NvccLine::Goal;
using enum NvccOption::Takes;

constexpr std::string_view kOtherProduct = "it makes a file that Warpglass cannot run";
constexpr std::string_view kMachineCode = "it links machine code, and Warpglass runs PTX";
constexpr std::string_view kOtherSteps = "it is about the steps of NVIDIA's nvcc, and Warpglass takes others";
constexpr std::string_view kOtherToolkit = "Warpglass uses its toolkit as it is installed";
constexpr std::string_view kOtherSystem = "Warpglass builds programs only for 64-bit Linux on this computer";

constexpr auto kNvccOptions = std::to_array<NvccOption>({
    // What to make.
    {"compile", "c", Nothing, act::goal<Goal::Objects>},
    {"device-w", "dw", Nothing, act::goal<Goal::Objects>},
    {"device-c", "dc", Nothing, act::relocatable_objects},
    {"device-link", "dlink", Nothing, act::goal<Goal::DeviceLink>},
    {"lib", "lib", Nothing, act::goal<Goal::Archive>},
    {"link", "link", Nothing, act::no_effect},
    {"shared", "shared", Nothing, act::to_linker},
    {"run", "run", Nothing, act::set<&NvccLine::run>},
    {"run-args", "run-args", Value, act::run_arguments},
    {"ptx", "ptx", Nothing, act::goal<Goal::Ptx>},
    {"cubin", "cubin", Nothing, act::goal<Goal::Cubin>},
    {"fatbin", "fatbin", Nothing, act::goal<Goal::Fatbin>},
    {"preprocess", "E", Nothing, act::goal<Goal::Other>},
    {"generate-dependencies", "M", Nothing, act::goal<Goal::Other>},
    {"generate-nonsystem-dependencies", "MM", Nothing, act::goal<Goal::Other>},
    {"list-gpu-code", "code-ls", Nothing, act::goal<Goal::Other>},
    {"list-gpu-arch", "arch-ls", Nothing, act::goal<Goal::Other>},
    {"version", "V", Nothing, act::goal<Goal::Other>},
    {"help", "h", Nothing, act::goal<Goal::Help>},
    // Files.
    {"output-file", "o", Joined, act::path<&NvccLine::output>},
    {"output-directory", "odir", Value, act::path<&NvccLine::output_folder>},
    {"x", "x", Joined, act::language},
    {"generate-dependencies-with-compile", "MD", Nothing, act::dependencies},
    {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, act::dependencies},
    {"dependency-output", "MF", Value, act::dependency_file},
    {"dependency-target-name", "MT", Value, act::dependency_target},
    {"generate-dependency-targets", "MP", Nothing, act::empty_rules},
    {"keep", "keep", Nothing, act::set<&NvccLine::keeps_ptx>},
    {"save-temps", "save-temps", Nothing, act::set<&NvccLine::keeps_ptx>},
    {"keep-dir", "keep-dir", Value, act::path<&NvccLine::keep_folder>},
    {"verbose", "v", Nothing, act::set<&NvccLine::lists_steps>},
    {"dryrun", "dryrun", Nothing, act::set<&NvccLine::dry_run>},
    // The preprocessor.
    {"include-path", "I", Joined, act::paths},
    {"system-include", "isystem", Value, act::paths},
    {"pre-include", "include", Value, act::paths},
    {"define-macro", "D", Joined, act::macros},
    {"undefine-macro", "U", Joined, act::macros},
    {"default-stream", "default-stream", Value, act::default_stream},
    // Host code.
    {"compiler-bindir", "ccbin", Value, act::host_compiler},
    {"compiler-options", "Xcompiler", Value, act::host_flags},
    {"optimize", "O", Joined, act::optimize},
    {"debug", "g", Nothing, act::to_host},
    {"profile", "pg", Nothing, act::to_host},
    {"disable-warnings", "w", Nothing, act::to_both},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value, act::to_both},
    {"ftemplate-depth", "ftemplate-depth", Value, act::to_both},
    {"Wreorder", "Wreorder", Nothing, act::to_nvcc},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing, act::to_both},
    {"no-exceptions", "noeh", Nothing, act::no_exceptions},
    {"Werror", "Werror", Value, act::warnings_as_errors},
    {"machine", "m", Value, act::machine},
    {"m64", "m64", Nothing, act::no_effect},
    // The linker.
    {"library", "l", Joined, act::libraries},
    {"library-path", "L", Joined, act::library_folders},
    {"linker-options", "Xlinker", Value, act::linker_flags},
    // Device code.
    {"device-debug", "G", Nothing, act::as_written},
    {"maxrregcount", "maxrregcount", Value, act::most_registers},
    {"ptxas-options", "Xptxas", Value, act::ptxas_flags},
    {"resource-usage", "res-usage", Nothing, act::resource_usage},
    {"gpu-architecture", "arch", Value, act::to_nvcc},
    {"gpu-code", "code", Value, act::to_nvcc},
    {"generate-code", "gencode", Value, act::to_nvcc},
    {"relocatable-device-code", "rdc", Value, act::to_nvcc},
    {"extensible-whole-program", "ewp", Nothing, act::to_nvcc},
    {"std", "std", Value, act::to_nvcc},
    {"use_fast_math", "use_fast_math", Nothing, act::to_nvcc},
    {"ftz", "ftz", Value, act::to_nvcc},
    {"prec-div", "prec-div", Value, act::to_nvcc},
    {"prec-sqrt", "prec-sqrt", Value, act::to_nvcc},
    {"fmad", "fmad", Value, act::to_nvcc},
    {"dopt", "dopt", Value, act::to_nvcc},
    {"Ofast-compile", "Ofc", Value, act::to_nvcc},
    {"extra-device-vectorization", "extra-device-vectorization", Nothing, act::to_nvcc},
    {"jump-table-density", "jtd", Value, act::to_nvcc},
    {"restrict", "restrict", Nothing, act::to_nvcc},
    {"keep-device-functions", "keep-device-functions", Nothing, act::to_nvcc},
    {"device-stack-protector", "device-stack-protector", Value, act::to_nvcc},
    {"optimization-info", "opt-info", Value, act::to_nvcc},
    {"frandom-seed", "frandom-seed", Value, act::to_nvcc},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, act::to_nvcc},
    {"extended-lambda", "extended-lambda", Nothing, act::to_nvcc},
    {"expt-extended-lambda", "expt-extended-lambda", Nothing, act::to_nvcc},
    {"no-host-device-initializer-list", "nohdinitlist", Nothing, act::to_nvcc},
    {"no-host-device-move-forward", "nohdmoveforward", Nothing, act::to_nvcc},
    {"static-global-template-stub", "static-global-template-stub", Value, act::to_nvcc},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Value, act::to_nvcc},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, act::to_nvcc},
    {"cudafe-options", "Xcudafe", Value, act::to_nvcc},
    {"cicc-options", "Xcicc", Value, act::to_nvcc},
    // Its warnings.
    {"Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, act::to_nvcc},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, act::to_nvcc},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, act::to_nvcc},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, act::no_effect},
    {"display-error-number", "err-no", Nothing, act::to_nvcc},
    {"no-display-error-number", "no-err-no", Nothing, act::to_nvcc},
    {"diag-error", "diag-error", Value, act::to_nvcc},
    {"diag-suppress", "diag-suppress", Value, act::to_nvcc},
    {"diag-warn", "diag-warn", Value, act::to_nvcc},
    {"brief-diagnostics", "brief-diag", Value, act::to_nvcc},
    // What is always so: device code has its lines, is checked, and is linked to our runtime when the program starts.
    {"generate-line-info", "lineinfo", Nothing, act::no_effect},
    {"sanitize", "sanitize", Value, act::no_effect},
    {"cudart", "cudart", Value, act::no_effect},
    {"cudadevrt", "cudadevrt", Value, act::no_effect},
    {"no-device-link", "nodlink", Nothing, act::no_effect},
    {"nvlink-options", "Xnvlink", Value, act::no_effect},
    {"dlink-time-opt", "dlto", Nothing, act::no_effect},
    {"lto", "lto", Nothing, act::no_effect},
    {"gen-opt-lto", "gen-opt-lto", Nothing, act::no_effect},
    {"relocatable-ptx", "reloc-ptx", Nothing, act::no_effect},
    {"entries", "e", Value, act::no_effect},
    // How nvcc works or packs its results, which changes nothing that a program does.
    {"threads", "t", Joined, act::no_effect},
    {"split-compile", "split-compile", Value, act::no_effect},
    {"split-compile-extended", "split-compile-extended", Value, act::no_effect},
    {"jobserver", "jobserver", Nothing, act::no_effect},
    {"objdir-as-tempdir", "objtemp", Nothing, act::no_effect},
    {"archiver-binary", "arbin", Value, act::no_effect},
    {"source-in-ptx", "src-in-ptx", Nothing, act::no_effect},
    {"no-compress", "no-compress", Nothing, act::no_effect},
    {"compress-mode", "compress-mode", Value, act::no_effect},
    {"fatbin-options", "Xfatbin", Value, act::no_effect},
    // The reader of the line sees to these.
    {"options-file", "optf", Value, act::no_effect},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing, act::no_effect},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing, act::no_effect},
    {"forward-unknown-opts", "forward-unknown-opts", Nothing, act::no_effect},
    // Refused.
    {"cuda", "cuda", Nothing, nullptr, kOtherProduct},
    {"optix-ir", "optix-ir", Nothing, nullptr, kOtherProduct},
    {"ltoir", "ltoir", Nothing, nullptr, kOtherProduct},
    {"compile-as-tools-patch", "astoolspatch", Nothing, nullptr, kOtherProduct},
    {"fdevice-syntax-only", "fdevice-syntax-only", Nothing, nullptr, kOtherProduct},
    {"relocatable-link", "r", Nothing, nullptr, kMachineCode},
    {"host-linker-script", "hls", Value, nullptr, kMachineCode},
    {"augment-host-linker-script", "aug-hls", Nothing, nullptr, kMachineCode},
    {"archive-options", "Xarchive", Value, nullptr, kOtherSteps},
    {"clean-targets", "clean", Nothing, nullptr, kOtherSteps},
    {"time", "time", Value, nullptr, kOtherSteps},
    {"fdevice-time-trace", "fdevice-time-trace", Value, nullptr, kOtherSteps},
    {"dont-use-profile", "noprof", Nothing, nullptr, kOtherToolkit},
    {"libdevice-directory", "ldir", Value, nullptr, kOtherToolkit},
    {"target-directory", "target-dir", Value, nullptr, kOtherSystem},
    {"no-align-double", "no-align-double", Nothing, nullptr, kOtherSystem},
    {"m32", "m32", Nothing, nullptr, kOtherSystem},
    {"qpp-config", "qpp-config", Nothing, nullptr, kOtherSystem},
    {"use-local-env", "use-local-env", Nothing, nullptr, kOtherSystem},
    {"force-cl-env-setup", "force-cl-env-setup", Nothing, nullptr, kOtherSystem},
    {"input-drive-prefix", "idp", Value, nullptr, kOtherSystem},
    {"dependency-drive-prefix", "ddp", Value, nullptr, kOtherSystem},
    {"drive-prefix", "dp", Value, nullptr, kOtherSystem},
});

}  // namespace

std::span<const NvccOption> nvcc_options() { return kNvccOptions; }

std::string refused_nvcc_options() {
  std::string text = "Warpglass refuses these options\n===============================\n";
  for (const NvccOption& option : kNvccOptions) {
    if (option.action == nullptr) text += fmt::format("--{:<28}{}\n", option.long_name, option.refusal);
  }
  return text;
}

}  // namespace wg::compile
