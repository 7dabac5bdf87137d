#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/process.hpp"
#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

CommandResult in_toolkit_shell(std::vector<std::string> words, const Scratch& scratch) {
  words.insert(words.begin(), {"CXXFLAGS=", warpglass_program(), "shell", "--"});  // Conda's name its own headers.
  return run_command(words, scratch.path());
}

/// It runs outside the shell.
void expect_checked_homework(const std::filesystem::path& program) {
  const ProgramRun right = run_program({program, "43"});
  EXPECT_EQ(right.output, "42\n") << right.errors;
  EXPECT_EQ(right.status, 0);
  EXPECT_EQ(summary(run_program({program, "44"})), "out-of-bounds:1");
  const ProgramRun lacking = run_program({program, "0"});
  EXPECT_EQ(lacking.status, 2);
  EXPECT_TRUE(contains(lacking.errors, "main.cpp:12: the program calls cusparseCreate"));
}

TEST(Shell, BuildsACMakeProject) {
  const Scratch scratch;
  const CommandResult configured = in_toolkit_shell(
      {"cmake", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug", "-S", test_data("runtime/project"), "-B", "."}, scratch);
  ASSERT_EQ(configured.status, 0) << configured.errors;
  const CommandResult built = in_toolkit_shell({"cmake", "--build", ".", "-j1"}, scratch);
  ASSERT_EQ(built.status, 0) << built.output;
  expect_checked_homework(scratch / "homework");
  EXPECT_TRUE(contains(in_toolkit_shell({"ninja", "-t", "deps"}, scratch).output, "kernels.cu.o: #deps"));
}

TEST(Shell, BuildsAMakefileThatNamesOtherToolkits) {
  if (!find_program("make")) GTEST_SKIP() << "make is not installed";
  const Scratch scratch;
  std::filesystem::copy(test_data("runtime/project"), scratch.path());
  const CommandResult built = in_toolkit_shell({"make"}, scratch);
  ASSERT_EQ(built.status, 0) << built.errors;
  expect_checked_homework(scratch / "homework");
}

TEST(Shell, LeavesOtherProgramsAlone) {
  const Scratch scratch;
  scratch.write("plain.c", "int main(void) { return 7; }\n");
  EXPECT_EQ(in_toolkit_shell({"sh", "-c", "cc plain.c && ./a.out"}, scratch).status, 7);
  EXPECT_FALSE(contains(read_file(scratch / "a.out"), "libwarpglass"));
  const CommandResult unknown = in_toolkit_shell({"no-such-command"}, scratch);
  EXPECT_EQ(unknown.status, 2);
  EXPECT_TRUE(contains(unknown.errors, "no-such-command"));
}

}  // namespace
}  // namespace wg::test
