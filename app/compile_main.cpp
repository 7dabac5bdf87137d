// What runs inside the sandbox, for `warpglass serve` and `warpglass grade`. It is a program of its own because it
// starts in a moment, and needs few libraries there. After its limits, SECONDS and MEGABYTES, it takes one of:
//
//   (nothing)                              reads a packed job, and writes its packed output
//   build                                  reads a packed job, and writes the whole program's file
//   run REPORT NAME=VALUE... -- WORD...    runs /program, and writes "STATUS REPORT_SIZE", its report and its output

#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <span>
#include <sstream>

#include "engine/base/files.hpp"
#include "engine/compile/build.hpp"
#include "engine/compile/diagnostics.hpp"
#include "engine/compile/remote/packed_output.hpp"
#include "engine/compile/toolkit.hpp"

namespace {

using namespace wg::compile;

constexpr rlim_t kMostFileBytes = 128 << 20;
constexpr std::size_t kMostPtxBytes = 16 << 20;
constexpr std::size_t kMostLogBytes = 64 << 10;
constexpr std::size_t kMostPrintedBytes = 1 << 20;
constexpr std::size_t kMostReportBytes = 32 << 20;
constexpr rlim_t kMostOpenFiles = 32;

/// The compilers that nvcc starts inherit it.
void limit(int resource, rlim_t most) {
  rlimit limits{};
  getrlimit(resource, &limits);
  limits.rlim_cur = limits.rlim_max = std::min(limits.rlim_max, most);
  if (setrlimit(resource, &limits) != 0) wg::fail("cannot limit the compiler");
}

Output fit_to_send(Output output) {
  if (output.code.size() > kMostPtxBytes) {
    return {.log = fmt::format("The PTX is larger than {} MB, which is this server's limit.", kMostPtxBytes >> 20)};
  }
  output.log.resize(std::min(output.log.size(), kMostLogBytes));
  replace_all(output.log, (toolkit().root / "").string(), "/toolkit/");
  return output;
}

PackedJob read_job() {
  std::ostringstream job;
  job << std::cin.rdbuf();
  return packed_job_from_json(job.str());
}

std::string build_program(const PackedJob& packed) {
  const std::filesystem::path folder = "/tmp/job";
  const Job job = unpack(packed, folder);
  std::filesystem::create_directories(job.path.parent_path());
  wg::write_file(job.path, job.text);
  try {
    build({.inputs = {job.path},
           .output = "/tmp/program",
           .language = "cu",
           .mode = job.options.mode,
           .flags = job.flags});
  } catch (const wg::Error& error) {
    std::string log = fit_to_send({.log = error.what()}).log;
    replace_all(log, (folder / "").string(), "");
    throw wg::Error(log);
  }
  return wg::read_file("/tmp/program");
}

std::string run_program(const std::string& report, std::span<char*> words) {
  prctl(PR_SET_DUMPABLE, 0);  // The program must not trace this process, or read its memory.
  limit(RLIMIT_NOFILE, kMostOpenFiles);
  limit(RLIMIT_FSIZE, kMostReportBytes);
  wg::ProcessRequest request{.arguments = {"/program"}, .environment = {{"WARPGLASS_SECRET_REPORT", report}}};
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  for (char* setting : std::span(words.begin(), dashes)) putenv(setting);
  if (dashes != words.end()) request.arguments.insert(request.arguments.end(), dashes + 1, words.end());

  wg::ChildProcess program(request, false);
  program.close_input();
  std::string output;
  std::string errors;
  wg::ChildProcess::Received received;
  while (!received.status) {
    received = program.receive(1);
    output += received.output;
    errors += received.errors;
    if (output.size() + errors.size() > kMostPrintedBytes)
      wg::fail("The program printed more than {} MB, which is the limit.", kMostPrintedBytes >> 20);
  }
  const std::string text = std::filesystem::is_regular_file(report) ? wg::read_file(report, kMostReportBytes) : "";
  return fmt::format("{} {}\n{}{}{}", *received.status, text.size(), text, output, errors);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view task = argc > 3 ? argv[3] : "";
  if (argc < (task == "run" ? 5 : 3)) wg::fail("this program is a part of `warpglass serve` and `warpglass grade`");
  limit(RLIMIT_CPU, std::stoull(argv[1]) + 1);  // The server ends a late job first, and says so.
  limit(RLIMIT_FSIZE, kMostFileBytes);
  limit(RLIMIT_CORE, 0);
  if (task == "run") {  // The runtime sets aside far more addresses than it uses.
    std::cout << run_program(argv[4], std::span(argv, argc).subspan(5));
  } else {
    limit(RLIMIT_AS, std::stoull(argv[2]) << 20);
    const PackedJob job = read_job();
    std::cout << (task == "build" ? build_program(job) : to_json(fit_to_send(compile_packed(job, nvidia_compiler()))));
  }
  std::cout.flush();
  std::_Exit(0);  // NVRTC takes its time to tidy up.
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
