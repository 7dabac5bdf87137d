#include <algorithm>
#include <csignal>

#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

/// Builds host.cu, mostly from the cache, and runs its cases.
class Host : public testing::Test {
 protected:
  void SetUp() override {
    const ProgramRun built = run_program({warpglass_program(), "nvcc", source_, "-lcublas", "-o", program()});
    ASSERT_EQ(built.status, 0) << built.errors;
  }

  ProgramRun run(const std::string& name, bool mended = false, const char* setting = "WARPGLASS_DEVICE_COUNT=2") const {
    std::vector<std::string> words{setting, program(), name};
    if (mended) words.emplace_back("mended");
    return run_program(words);
  }

  std::string program() const { return scratch_ / "host"; }

  int line_of(const std::string& name) const {
    const std::string text = read_file(source_);
    return 1 + std::ranges::count(text.substr(0, text.find("// " + name + "\n")), '\n');
  }

 private:
  std::filesystem::path source_ = test_data("runtime/programs/host.cu");
  Scratch scratch_;
};

TEST_F(Host, EachMistakeIsFoundOnItsLineAndItsTwinIsClean) {
  for (const auto& [name, kind] : std::vector<std::pair<std::string, std::string>>{{"streams", "race"},
                                                                                   {"stale", "race"},
                                                                                   {"managed", "race"},
                                                                                   {"reused", "race"},
                                                                                   {"exit", "unsynchronized-exit"},
                                                                                   {"malloc", "invalid-copy"},
                                                                                   {"vector", "invalid-copy"},
                                                                                   {"stack", "invalid-copy"},
                                                                                   {"scalar", "invalid-copy"},
                                                                                   {"destructor", "invalid-copy"},
                                                                                   {"rows", "host-pointer"},
                                                                                   {"unwritten", "unwritten-output"},
                                                                                   {"peer", "out-of-bounds"}}) {
    const ProgramRun wrong = run(name);
    SCOPED_TRACE(name + "\n" + wrong.errors);
    EXPECT_EQ(wrong.status, 1);
    ASSERT_EQ(wrong.findings.size(), 1);
    EXPECT_EQ(wrong.findings[0].kind, kind);
    EXPECT_EQ(std::ranges::count(wrong.findings[0].lines, line_of(name)), 1);
    const ProgramRun right = run(name, true);
    EXPECT_EQ(right.status, 0) << right.errors;
  }
  EXPECT_TRUE(contains(run("unwritten").errors, "d_data[63], which nothing wrote"));
  EXPECT_EQ(summary(run("header")), "") << "a race inside a library, as in Thrust's sort, is not the user's";
}

TEST_F(Host, EachPairOfRacingLinesIsReportedOnce) {
  const ProgramRun result = run("two races");
  ASSERT_EQ(result.findings.size(), 2) << result.errors;
  const auto has_atomic = [&](const auto& finding) {
    return std::ranges::count(finding.lines, line_of("two races")) != 0;
  };
  EXPECT_EQ(std::ranges::count_if(result.findings, has_atomic), 1);
}

TEST_F(Host, WorkIsDeferredAndTimedByTheModel) {
  EXPECT_EQ(run("stale").output, "0\n");
  EXPECT_EQ(run("stale", true).output, "1\n");
  EXPECT_EQ(run("callback").status, 0);
  const ProgramRun timed = run("time");
  EXPECT_EQ(timed.output, "1.0\n") << "12 MB at 12 GB/s";
  EXPECT_TRUE(contains(timed.errors, "come from a model"));
}

TEST_F(Host, EndingsAreExplained) {
  EXPECT_EQ(run("removed").status, 0);
  EXPECT_EQ(run("no such case").status, 1) << "the program's own failure";
  EXPECT_TRUE(contains(run("crash").errors, "host code uses d_data, which is device memory"));
  EXPECT_TRUE(contains(run("one line").errors, "host code uses d_right,"));
  const ProgramRun lacking = run("lacking");
  EXPECT_EQ(lacking.status, 2);
  EXPECT_TRUE(contains(lacking.errors, "calls cudaIpcCloseMemHandle"));
  EXPECT_TRUE(contains(run("library").errors, "closed libraries"));
}

TEST_F(Host, ACrashHasItsLineAndAReportEvenBeforeTheFirstCall) {
  for (const auto& [name, signal] : {std::pair{"early crash", SIGSEGV}, {"abort", SIGABRT}}) {
    const CommandResult plain = run_command({program(), name});
    EXPECT_EQ(plain.status, 128 + signal);
    EXPECT_TRUE(
        contains(plain.errors, fmt::format("host.cu:{}: program failed: the program crashes here", line_of(name))));
    EXPECT_TRUE(run(name).has_report);
  }
}

TEST_F(Host, ADirectionPicksItsFaceOfACubemap) { EXPECT_EQ(run("cubemap").output, "10 12 14 11 13 15 "); }

TEST_F(Host, HintsArePrintedOnRequest) {
  EXPECT_EQ(run("hint", false, "WARPGLASS_QUIET=1").errors, "");
  const ProgramRun asked = run("hint", false, "WARPGLASS_HINTS=1");
  EXPECT_TRUE(contains(asked.errors, "same value stores")) << asked.errors;
  EXPECT_EQ(asked.status, 0);
}

TEST(Exec, KernelsLaunchKernels) {
  const auto exec = [](std::vector<std::string> words) {
    words.insert(words.begin(), {warpglass_program(), "exec", test_data("runtime/programs/children.cu"), "-rdc=true"});
    return run_program(words);
  };
  for (const char* mode : {"--optimized", "--fast"}) {
    const ProgramRun right = exec({mode, "--backend", "cpu"});
    EXPECT_EQ(right.output, "2 3 22 23 42 43 62 63\ncudaSuccess\n") << right.errors;
    EXPECT_EQ(right.status, 0);
  }
  const ProgramRun overrun = exec({"--", "overrun"});
  EXPECT_EQ(summary(overrun), "out-of-bounds:10");
  EXPECT_EQ(overrun.output, "cudaErrorIllegalAddress\n");
  EXPECT_EQ(summary(exec({"--", "forever"})), "hang:28");
}

TEST(Exec, OurHeadersLeaveTheUsualMacroNamesToTheProgram) {
  const Scratch scratch;
  const auto source =
      scratch.write("sizes.cu", "#include <stdio.h>\nint main() { printf(\"%d\", N * M * K * SIZE); }\n");
  const ProgramRun result = run_program({warpglass_program(), "exec", source, "-DN=2", "-DM=3", "-DK=5", "-DSIZE=7"});
  EXPECT_EQ(result.output, "210") << result.errors;
}

TEST(Exec, CallsAnswerAsNvidiasRuntimeDoes) {
  const ProgramRun result =
      run_program({warpglass_program(), "exec", test_data("runtime/programs/calls.cu"), "--as-written", "--", "all"});
  EXPECT_EQ(result.output, read_file(test_data("runtime/programs/calls.out"))) << result.errors;
  EXPECT_EQ(result.status, 1);
}

TEST(Exec, GraphsCapturesAndPoolsAnswerAsNvidiasRuntimeDoes) {
  const ProgramRun result = run_program({warpglass_program(), "exec", test_data("runtime/programs/graphs.cu")});
  EXPECT_EQ(result.output, read_file(test_data("runtime/programs/graphs.out"))) << result.errors;
  EXPECT_EQ(std::ranges::count(result.findings, "race", &Reported::kind), 0) << result.errors;
}

TEST(Exec, CopiesBarriersAndClustersGiveWhatHopperGave) {
  const Scratch scratch;
  const std::string program = scratch / "hopper";
  run_program(
      {warpglass_program(), "nvcc", "-arch=sm_90a", test_data("runtime/programs/hopper.cu"), "-o", program, "-lcuda"});
  const auto on = [&](const std::string& device) { return run_program({"WARPGLASS_DEVICE=" + device, program}); };
  const ProgramRun suited = on("h100");
  EXPECT_EQ(suited.output, read_file(test_data("runtime/programs/hopper.out"))) << suited.errors;
  EXPECT_EQ(summary(suited), "");

  const ProgramRun by_default = on("");
  EXPECT_EQ(by_default.output, suited.output);
  EXPECT_TRUE(contains(by_default.errors, "the code is for sm_90a, but"));

  const ProgramRun too_old = on("a100");
  EXPECT_TRUE(contains(too_old.output, "cudaErrorNoKernelImageForDevice"));
  EXPECT_TRUE(contains(too_old.errors, "--device h100"));
}

TEST(Exec, SeveralFilesLinkTheirDeviceCodeWhateverTheirNames) {
  const Scratch scratch;
  scratch.write("it's \"my\" $HOME/twice.cu",
                "__device__ int base = 20;\n__device__ int twice(int* x) { return 2 * x[1]; }\n");
  scratch.write(
      "kernel.cu",
      "\xEF\xBB\xBF#include <stdio.h>\r\nextern __device__ int base;  // caf\xE9\r\n__device__ int twice(int*);\r\n"
      "__global__ void k(int* x) { printf(\"%d\\n\", base + twice(x)); }\r\n"
      "void launch(int* x) { k<<<1, 1>>>(x); }\r\n");
  scratch.write("main.cpp", R"(#include <cuda_runtime.h>
    #include <cstdlib>
    void launch(int*);
    int main(int, char** words) {
      int* x;
      cudaMallocManaged(&x, atoi(words[1]));
      x[1] = 11;
      launch(x);
      cudaStreamSynchronize(0);
    })");
  const auto exec = [&](const std::string& bytes) {
    return run_program(
        {warpglass_program(), "exec", "-arch=sm_35", "main.cpp", "kernel.cu", "it's \"my\" $HOME/twice.cu", "-rdc=true",
         "--default-stream", "per-thread", "--as-written", "--", bytes},
        scratch.path());
  };
  const ProgramRun right = exec("8");
  EXPECT_EQ(right.output, "42\n") << right.errors;
  EXPECT_EQ(right.status, 0);
  const ProgramRun wrong = exec("4");
  EXPECT_EQ(summary(wrong), "out-of-bounds:2");
  EXPECT_TRUE(contains(wrong.errors, "$HOME/twice.cu:2: out of bounds"));

  const auto nvcc = [&](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {warpglass_program(), "nvcc", "-arch=sm_35", "-rdc=true", "--default-stream", "per-thread", "-G"});
    EXPECT_EQ(run_program(words, scratch.path()).status, 0);
  };
  nvcc({"-lib", "it's \"my\" $HOME/twice.cu", "-o", "libtwice.a"});
  nvcc({"main.cpp", "kernel.cu", "-L.", "-ltwice"});
  EXPECT_EQ(run_program({scratch / "a.out", "8"}).output, "42\n") << "only device code uses the archive";
}

TEST(Exec, BadInputGivesStatusTwoAndItsCause) {
  const Scratch scratch;
  const auto errors_of = [&](const std::string& file) {
    const ProgramRun result = run_program({warpglass_program(), "exec", file}, scratch.path());
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.output, "");
    return result.errors;
  };
  EXPECT_TRUE(contains(errors_of("gone.cu"), "gone.cu: No such file"));
  EXPECT_TRUE(contains(errors_of(scratch.write("empty.c", "")), "no main function"));
  EXPECT_TRUE(contains(errors_of(scratch.write("sparse.cpp", "#include <cusparse.h>\ncusparseSpMatDescr_t a;\n")),
                       "does not have cuSPARSE"));
  const std::string old = errors_of(scratch.write("old.cpp", "int main() { cudaUnbindTexture(0), cudaLaunch(0); }\n"));
  EXPECT_TRUE(contains(old, "cudaCreateTextureObject") && contains(old, "call cudaLaunchKernel")) << old;
  EXPECT_FALSE(contains(old, "surface")) << old;
}

}  // namespace
}  // namespace wg::test
