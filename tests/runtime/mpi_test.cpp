#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/process.hpp"
#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

TEST(Mpi, EachRankHasADeviceAndAReportAndMayPassDeviceMemory) {
  if (!find_program("mpicxx") || !find_program("mpirun")) GTEST_SKIP() << "MPI is not installed";
  const Scratch scratch;
  const CommandResult built = run_command(
      {warpglass_program(), "nvcc", "-ccbin", "mpicxx", test_data("runtime/programs/ranks.cu")}, scratch.path());
  ASSERT_EQ(built.status, 0) << built.errors;
  std::vector<std::string> words{"WARPGLASS_REPORT=r.json", "WARPGLASS_CAPTURE=c.wgc", "mpirun", "-n", "2", "./a.out"};

  const CommandResult right = run_command(words, scratch.path());
  EXPECT_EQ(right.output, "2 devices\n20 21 0 0\n10 11 20 21\n20 22 40 42\n20 22 20 42\n");
  EXPECT_EQ(right.status, 0) << right.errors;
  for (const char* name : {"c.rank0.wgc", "c.rank1.wgc"}) EXPECT_TRUE(std::filesystem::exists(scratch / name)) << name;

  words.emplace_back("early");
  const CommandResult early = run_command(words, scratch.path());
  EXPECT_EQ(early.status, 1);
  EXPECT_TRUE(contains(early.errors, "[rank 1] warpglass: "));
  EXPECT_TRUE(contains(read_file(scratch / "r.rank1.json"), "MPI_Isend"));
  EXPECT_TRUE(contains(read_file(scratch / "r.rank0.json"), "\"findings\": []"));
}

}  // namespace
}  // namespace wg::test
