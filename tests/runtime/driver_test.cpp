#include <algorithm>

#include "engine/base/process.hpp"
#include "engine/compile/toolkit.hpp"
#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

std::string our_libraries_first(const std::string& then = "") {
  return "LD_LIBRARY_PATH=" + built_file("warpglass-toolkit") + then;
}

/// The number of the first line that has the text.
int line_with(const std::filesystem::path& file, std::string_view text) {
  const std::string source = read_file(file);
  return 1 + static_cast<int>(std::ranges::count(source.substr(0, source.find(text)), '\n'));
}

TEST(Driver, CallsAnswerAsNvidiasDriverDoes) {
  const ProgramRun run = run_program({warpglass_program(), "exec", test_data("runtime/programs/driver_calls.cu")});
  EXPECT_EQ(run.output, read_file(test_data("runtime/programs/driver_calls.out"))) << run.errors;
  EXPECT_TRUE(contains(run.errors, "kernels.cu:9: out of bounds")) << "NVRTC's code has its lines";
  EXPECT_TRUE(contains(run.errors, "reads x[0]")) << "and its names";
  EXPECT_TRUE(contains(run.errors, "is given 24 bytes of arguments, but the kernel's parameters take 28"));
}

class DriverUser : public testing::Test {
 protected:
  std::string image(const std::string& form, bool is_ours) const {
    const std::string file = scratch_ / (is_ours ? "ours" + form : "theirs" + form);
    std::vector<std::string> words{form, test_data("runtime/programs/driver_kernel.cu"), "-o", file};
    if (is_ours) words.insert(words.begin(), {warpglass_program(), "nvcc"});
    EXPECT_EQ(is_ours ? run_command(words).status : run_process(compile::toolkit().nvcc(words)).status, 0);
    return file;
  }

  static ProgramRun use(std::vector<std::string> words) {
    words.insert(words.begin(), {our_libraries_first(), built_file("driver_user")});
    return run_program(words);
  }

  Scratch scratch_;
};

TEST_F(DriverUser, OurNvccsFilesHaveLinesAndNames) {
  for (const char* form : {"-ptx", "-cubin", "-fatbin"}) {
    const std::string file = image(form, true);
    const ProgramRun innocent = use({"launch", file, "100"});
    EXPECT_EQ(innocent.output, "2\n") << form << innocent.errors;
    EXPECT_EQ(innocent.status, 0);
    const ProgramRun guilty = use({"launch", file, "101"});
    EXPECT_EQ(summary(guilty), "out-of-bounds:2") << form;
    EXPECT_TRUE(contains(guilty.errors, "out[100]"));
  }
}

TEST_F(DriverUser, AnotherCompilersPtxRunsAndItsMachineCodeIsRefused) {
  const std::string fatbin = image("-fatbin", false);
  EXPECT_EQ(use({"launch", fatbin, "100"}).output, "2\n");
  const ProgramRun wrong_free = use({"launch", fatbin, "0"});
  EXPECT_TRUE(contains(wrong_free.errors, "cuMemFreeHost is given d_out"));
  EXPECT_TRUE(contains(wrong_free.errors, "Use cuMemFree."));

  const ProgramRun cubin = use({"launch", image("-cubin", false), "100"});
  EXPECT_TRUE(contains(cubin.errors, "holds only machine code"));
  EXPECT_TRUE(contains(cubin.errors, "CUDA_ERROR_NO_BINARY_FOR_GPU"));

  write_file(fatbin, read_file(fatbin).substr(0, 100));
  EXPECT_TRUE(contains(use({"launch", fatbin, "100"}).errors, "it is cut short"));
}

TEST_F(DriverUser, AMissingCallStopsWithItsNameAndLine) {
  const std::filesystem::path source = test_data("runtime/programs/driver_user.cpp");
  for (const auto& [way, call] : {std::pair{"dlsym", "cuIpcCloseMemHandle(0)"}, {"address", "(function)(0)"}}) {
    const ProgramRun run = use({way});
    EXPECT_EQ(run.status, 2);
    EXPECT_TRUE(contains(
        run.errors, fmt::format("driver_user.cpp:{}: the program calls cuIpcCloseMemHandle", line_with(source, call))));
  }
}

TEST_F(DriverUser, TheGpuLayerPassesOverOurLibcuda) {
  if (!std::filesystem::exists(built_file("stand-in/libcuda.so.1"))) GTEST_SKIP() << "built without the GPU layer";
  const std::string path = our_libraries_first(":" + built_file("stand-in"));
  EXPECT_TRUE(
      contains(run_command({path, "WARPGLASS_BACKEND=gpu", built_file("driver_user"), "name"}).output, "Stand-in"));

  const CommandResult in_shell = run_command({"LD_LIBRARY_PATH=" + built_file("stand-in"), warpglass_program(), "shell",
                                              "--", "env", "LD_DEBUG=files", warpglass_program(), "devices"});
  EXPECT_TRUE(contains(in_shell.output, "Stand-in"));
  EXPECT_EQ(in_shell.errors.find("warpglass-toolkit/libcuda.so"), std::string::npos);
}

/// Empty if GCC cannot make PTX here.
std::string build_openacc(const Scratch& scratch, const char* level) {
  std::string program = scratch / "openacc";
  const std::string gcc = "/usr/bin/gcc";
  if (!std::filesystem::exists(gcc)) return "";
  const std::string helper = run_command({gcc, "-print-prog-name=accel/nvptx-none/mkoffload"}).output;
  if (!helper.starts_with('/')) return "";
  const CommandResult built =
      run_command({"PATH=/usr/bin:/bin", gcc, "-fopenacc", "-foffload-options=nvptx-none=-misa=sm_75 -lm", "-g", level,
                   "-no-pie", test_data("runtime/programs/openacc.c"), "-o", program, "-lm"});
  EXPECT_EQ(built.status, 0) << built.errors;
  return program;
}

TEST(OpenAcc, MistakesAreFoundAtTheirLinesAndGccsOwnCodeHasNone) {
  const Scratch scratch;
  for (const char* level : {"-O0", "-O2"}) {
    const std::string program = build_openacc(scratch, level);
    if (program.empty()) GTEST_SKIP() << "it needs GCC's PTX offloading: Debian's gcc-offload-nvptx";
    const ProgramRun innocent = run_program({our_libraries_first(), program});
    EXPECT_EQ(innocent.output, "499455 125 24722 5\non the device: 1\n") << innocent.errors;
    EXPECT_EQ(innocent.status, 0) << innocent.errors;
  }
  struct Mistake {
    const char* name;
    const char* kind;
    const char* advice;
  };
  for (const auto& [name, kind, advice] : {Mistake{"overrun", "out-of-bounds", "The launch is on line 20"},
                                           {"race", "race", "`reduction` clause"},
                                           {"create", "uninitialized", "`copyin`"},
                                           {"queues", "race", "`async` number"}}) {
    const ProgramRun guilty = run_program({our_libraries_first(), scratch / "openacc", name});
    const int line = line_with(test_data("runtime/programs/openacc.c"), fmt::format("// {}\n", name));
    EXPECT_EQ(summary(guilty), fmt::format("{}:{}", kind, line)) << guilty.errors;
    EXPECT_TRUE(contains(guilty.errors, advice));
  }
}

}  // namespace
}  // namespace wg::test
