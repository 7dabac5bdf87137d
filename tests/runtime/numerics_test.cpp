// cuRAND, cuFFT and cuDNN, against what NVIDIA's libraries printed on an H200.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "tests/runtime/marks.hpp"

namespace wg::test {
namespace {

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

/// By the rule at the top of numerics.h.
bool agrees(const std::string& line, const std::string& recorded) {
  const std::size_t tilde = recorded.find('~');
  const std::size_t start = recorded.find(':') + 1;
  if (tilde == std::string::npos || line.substr(0, start) != recorded.substr(0, start)) return line == recorded;
  const std::vector<double> wanted = numbers_in(recorded.substr(start));
  const double largest = std::abs(std::ranges::max(wanted, {}, [](double each) { return std::abs(each); }));
  const double slack = std::stod(recorded.substr(tilde + 1)) * largest;
  return std::ranges::equal(numbers_in(line.substr(start)), wanted,
                            [&](double got, double right) { return std::abs(got - right) <= slack; });
}

void expect_recording(const ProgramRun& run, const std::string& name) {
  std::istringstream printed(run.output);
  std::istringstream recording(read_file(test_data("libraries/programs/" + name + ".out")));
  std::string line;
  for (std::string recorded; std::getline(recording, recorded);) {
    ASSERT_TRUE(std::getline(printed, line)) << "no " << recorded << "\n" << run.errors;
    EXPECT_TRUE(agrees(line, recorded)) << line << "\nbut NVIDIA's library gave\n" << recorded;
  }
  EXPECT_FALSE(std::getline(printed, line)) << line;
}

void expect_recording_and_marks(const std::string& name) {
  expect_recording(expect_just_its_marks("libraries/programs/" + name + ".cu"), name);
}

TEST(Curand, NumbersAndErrorsAreThoseOfAGpu) { expect_recording_and_marks("curand"); }

// NVIDIA's host generators take half a minute to start for these.
TEST(Curand, DISABLED_SoAreThoseOfTheSlowGenerators) {
  expect_recording(run_program({warpglass_program(), "exec", test_data("libraries/programs/curand.cu"), "--", "slow"}),
                   "curand_slow");
}

TEST(Cufft, TransformsAndErrorsAreThoseOfAGpu) { expect_recording_and_marks("cufft"); }

TEST(Cudnn, ResultsAreThoseOfAGpu) { expect_recording_and_marks("cudnn"); }

TEST(Cudnn, DescriptorsAndErrorsAreThoseOfAGpu) { expect_recording_and_marks("cudnn_arguments"); }

TEST(Numerics, MistakesAreFoundAndTheirTwinsAreNot) {
  EXPECT_EQ(expect_just_its_marks("libraries/programs/numerics_mistakes.cu").output,
            "in order: 1\nin order: 1\nThe call is given a null pointer for y.\n");
}

TEST(Numerics, HeadersCompileAsCWithNvidiasConstantsAndALackingCallStops) {
  const Scratch scratch;
  const CommandResult built =
      run_command({warpglass_program(), "nvcc", test_data("libraries/programs/numerics_constants.c"), "-g", "-lcudnn",
                   "-o", scratch / "program"});
  ASSERT_EQ(built.status, 0) << built.errors;
  const ProgramRun run = run_program({scratch / "program"});
  EXPECT_NE(run.status, 0);
  EXPECT_TRUE(contains(run.errors, "numerics_constants.c:8")) << run.errors;
  EXPECT_TRUE(contains(run.errors, "cudnnDropoutGetStatesSize")) << run.errors;
}

}  // namespace
}  // namespace wg::test
