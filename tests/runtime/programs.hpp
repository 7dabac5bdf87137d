#pragma once

#include <string>
#include <vector>

#include "tests/support/command.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {

/// A finding in a report, with its own line first and the related ones after it.
struct Reported {
  std::string kind;
  std::vector<int> lines;
  std::string words;  ///< Its message and advice. In an expectation, a pattern that they must match.
};

/// What a CUDA program did.
struct ProgramRun : CommandResult {
  bool has_report = false;
  std::string report;
  std::vector<Reported> findings;
  std::vector<Reported> hints;
};

/// Runs a command that ends in a program built on our runtime, and asks for its report.
ProgramRun run_program(std::vector<std::string> words, const std::filesystem::path& directory = {});

/// The findings as "kind:line kind:line".
std::string summary(const ProgramRun& run);

/// Each finding that an expect.json asks for, with the lines on which it may be.
std::vector<Reported> read_expectation(const std::filesystem::path& file);

/// Holds the run of a `wrong` or a `right` program against the expect.json and right.out beside it.
void judge(const std::filesystem::path& program, const ProgramRun& result);

}  // namespace wg::test
