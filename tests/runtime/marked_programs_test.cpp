#include "tests/runtime/marks.hpp"

namespace wg::test {
namespace {

TEST(MarkedPrograms, EachFailedCallIsReportedWithItsCause) { expect_just_its_marks("failures.cu", "--optimized"); }

TEST(MarkedPrograms, GraphsCapturesAndLimitsAreChecked) { expect_just_its_marks("graph_mistakes.cu", "--optimized"); }

TEST(MarkedPrograms, UnorderedWorkRacesAndItsTwinDoesNot) {
  for (const char* mode : {"--optimized", "--as-written"}) expect_just_its_marks("ordering.cu", mode);
}

}  // namespace
}  // namespace wg::test
