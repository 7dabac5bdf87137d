#include "tests/runtime/marks.hpp"

namespace wg::test {
namespace {

TEST(Cublas, CallsAnswerAsNvidiasLibraryDoes) {
  const ProgramRun run =
      run_program({warpglass_program(), "exec", test_data("libraries/programs/cublas.cu"), "-lcublas"});
  EXPECT_EQ(run.output, read_file(test_data("libraries/programs/cublas.out"))) << run.errors;
  for (const Reported& finding : run.findings)
    EXPECT_TRUE(finding.kind == "failed-call" || finding.kind == "invalid-copy") << finding.words;
}

TEST(Cublas, MistakesAreFoundAndTheirTwinsAreNot) { expect_just_its_marks("libraries/programs/cublas_mistakes.cu"); }

}  // namespace
}  // namespace wg::test
