#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "engine/trace/recording.hpp"
#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

namespace fs = std::filesystem;

/// The one that WARPGLASS_PYTHON names, or else that of the checkout's optional environment.
std::string interpreter() {
  const char* chosen = std::getenv("WARPGLASS_PYTHON");
  return chosen != nullptr ? chosen
                           : (fs::canonical(test_data("")).parent_path() / ".pixi/envs/python/bin/python").string();
}

class Scripts : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(interpreter())) GTEST_SKIP() << "the Python packages are missing: run `pixi install -e python`";
  }

  ProgramRun exec(std::vector<std::string> words, const std::string& command = "exec") const {
    words.insert(words.begin(), {"WARPGLASS_PYTHON=" + interpreter(), warpglass_program(), command});
    return run_program(words, scratch_.path());
  }

  /// Each folder of tests/runtime/scripts whose name starts with the library's.
  void judge_all(const std::string& library) const {
    int count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(test_data("runtime/scripts"))) {
      const fs::path& script = entry.path();
      if (script.extension() != ".py" || !script.parent_path().filename().string().starts_with(library + "-")) continue;
      judge(script, exec({script}));
      ++count;
    }
    EXPECT_GT(count, 0);
  }

  Scratch scratch_;
};

constexpr std::string_view kPyCuda = "import numpy as np, pycuda.autoinit, pycuda.driver as cuda\n";

TEST_F(Scripts, Numba) { judge_all("numba"); }
TEST_F(Scripts, CuPy) { judge_all("cupy"); }
TEST_F(Scripts, PyCuda) { judge_all("pycuda"); }
TEST_F(Scripts, Triton) { judge_all("triton"); }

TEST_F(Scripts, TheLessonShowsTheCodeAndTheNumbersOfItsScripts) {
  const fs::path folder = fs::canonical(test_data("")).parent_path() / "kernels/49-python";
  for (const auto& [name, requests] : {std::pair("add_numba.py", 126U), {"add_triton.py", 32U}}) {
    const std::string script = read_file(folder / name);
    const std::size_t kernel = script.find('@');
    EXPECT_TRUE(
        contains(read_file(folder / "lesson.toml"), script.substr(kernel, script.find("\n\n", kernel) - kernel)));
    const ProgramRun run = exec({folder / name, "--capture", "run.wgc"});
    EXPECT_EQ(run.status, 0) << run.errors;
    EXPECT_EQ(run.output, "2001.0\n");
    const Recording recording = read_recording(scratch_ / "run.wgc");
    const auto launch = std::ranges::find(recording.host.value().events, "add", &HostEvent::name);
    ASSERT_NE(launch, recording.host->events.end());
    EXPECT_EQ(launch->capture->shape.block, Dim3{128});
    EXPECT_EQ(launch->capture->totals.value().counters.global_load_requests, requests);
    EXPECT_EQ(launch->capture->totals.value().counters.global_load_sectors, 500U);
  }
}

TEST_F(Scripts, AScriptIsTheMainModuleWithItsArgumentsAndItsNeighbours) {
  scratch_.write("work/helper.py", "WORD = 'beside'\n");
  scratch_.write("other/far.py", "WORD = 'far'\n");
  scratch_.write("work/main.py", "import sys, helper, far\nprint(__name__, sys.argv, helper.WORD, far.WORD)\n");
  const ProgramRun run = exec({"work/main.py", "-Iother", "--", "--fast", "a b"});
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_EQ(run.output, "__main__ ['work/main.py', '--fast', 'a b'] beside far\n");
}

TEST_F(Scripts, ATracebackIsTheScriptsOwn) {
  scratch_.write("a.py", "def f():\n    return 1 / 0\nf()\n");
  const ProgramRun run = exec({"a.py"});
  EXPECT_EQ(run.status, 1);
  const std::string plain = run_command({interpreter(), "a.py"}, scratch_.path()).errors;
  EXPECT_TRUE(contains(plain, "ZeroDivisionError"));
  EXPECT_TRUE(run.errors.starts_with(plain)) << run.errors;
  scratch_.write("b.py", "raise SystemExit(2)\n");
  EXPECT_EQ(exec({"b.py"}).status, 1);
}

TEST_F(Scripts, BadInputHasStatusTwoAndItsCause) {
  scratch_.write("syntax.py", "def\n");
  scratch_.write("lacks.py", "import sys\nsys.path.clear()\nimport numba\n");
  scratch_.write("typo.py", std::string(kPyCuda) + "from pycuda.compiler import SourceModule\n" +
                                "SourceModule('''\n__global__ void k() { nothing = 1; }\n''')\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"syntax.py"}, "SyntaxError"},
      {{"lacks.py"}, "the script imports numba, which"},
      {{"typo.py"}, "typo.py(4)"},
      {{"absent.py"}, "absent.py"},
      {{"syntax.py", "1024"}, "own arguments follow --"},
      {{"--report", "lacks.py", "syntax.py"}, "is source code"}};
  for (const auto& [words, cause] : cases) {
    const ProgramRun run = exec(words);
    EXPECT_EQ(run.status, 2) << words[0];
    EXPECT_TRUE(contains(run.errors, cause));
  }
  const CommandResult run =
      run_command({"WARPGLASS_PYTHON=/no/python", warpglass_program(), "exec", "syntax.py"}, scratch_.path());
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(contains(run.errors, "WARPGLASS_PYTHON is /no/python"));
}

TEST_F(Scripts, AFailedCallIsAFindingOnlyIfItEndsTheScript) {
  const std::string start = std::string(kPyCuda) + "a, b = cuda.Event(), cuda.Event()\n";
  scratch_.write("caught.py", start + "try: a.time_till(b)\nexcept cuda.Error: pass\n");
  scratch_.write("raised.py", start + "a.time_till(b)\n");
  EXPECT_EQ(exec({"caught.py"}).status, 0);
  EXPECT_EQ(summary(exec({"raised.py"})), "failed-call:3");
}

TEST_F(Scripts, AScriptAsWindowsSavesItHasItsLinesInTheFindingAndTheCapture) {
  std::string text = "\xEF\xBB\xBF";
  std::istringstream lines(read_file(test_data("runtime/scripts/numba-column-guard/wrong.py")));
  for (std::string line; std::getline(lines, line);) text += line + "\r\n";
  const std::string name = "my café/Übung 1.PY";
  scratch_.write(name, text);
  const ProgramRun run = exec({name, "--capture", "run.wgc", "--seed", "3", "--check", "sample"});
  EXPECT_EQ(summary(run), "out-of-bounds:9");
  EXPECT_TRUE(contains(run.errors, name + ":9: out of bounds"));

  const Recording recording = read_recording(scratch_ / "run.wgc");
  const auto launch = std::ranges::find(recording.host.value().events, "brighten", &HostEvent::name);
  ASSERT_NE(launch, recording.host->events.end());
  EXPECT_EQ(launch->place, (ptx::SourceLine{name, 14}));
  const ptx::Kernel& kernel = launch->capture->kernel;
  EXPECT_EQ(kernel.dialect, "numba");
  const auto array = std::ranges::find(kernel.parameters, "a", &ptx::Parameter::name);
  ASSERT_NE(array, kernel.parameters.end());
  ASSERT_EQ(array->axes.size(), 2U);
  EXPECT_EQ(array->axes[0].extent, 4U);
  EXPECT_EQ(array->axes[0].stride, 28);
}

TEST_F(Scripts, FastKeepsMemorySafetyAndProfilePredicts) {
  const fs::path folder = test_data("runtime/scripts/pycuda-template-stencil");
  EXPECT_EQ(summary(exec({folder / "wrong.py", "--fast", "--backend", "cpu"})), "out-of-bounds:11");
  const ProgramRun run = exec({test_data("runtime/scripts/numba-tile-barrier/right.py")}, "profile");
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_TRUE(contains(run.report, "\"limiter\""));
}

}  // namespace
}  // namespace wg::test
