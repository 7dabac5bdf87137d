#include "tests/runtime/programs.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

namespace wg::test {
namespace {

std::vector<Reported> read_entries(const nlohmann::json& list) {
  std::vector<Reported> entries;
  for (const auto& entry : list) {
    Reported& reported = entries.emplace_back(entry.at("kind"), std::vector<int>{entry.at("line").get<int>()},
                                              entry.value("message", "") + " " + entry.value("advice", ""));
    for (const auto& place : entry.at("related")) reported.lines.push_back(place.at("line"));
  }
  return entries;
}

bool is_as_expected(const Reported& found, const Reported& expected) {
  return (found.kind == expected.kind || expected.kind == "hint") &&
         std::ranges::count(expected.lines, found.lines.front()) != 0 &&
         std::regex_search(found.words, std::regex(expected.words, std::regex::icase));
}

}  // namespace

ProgramRun run_program(std::vector<std::string> words, const std::filesystem::path& directory) {
  const Scratch scratch;
  words.insert(words.begin(), "WARPGLASS_REPORT=" + (scratch / "report").string());
  ProgramRun run{run_command(words, directory), std::filesystem::exists(scratch / "report")};
  if (!run.has_report) return run;
  run.report = read_file(scratch / "report");
  const auto report = nlohmann::json::parse(run.report);
  run.findings = read_entries(report.at("findings"));
  run.hints = read_entries(report.at("hints"));
  return run;
}

std::string summary(const ProgramRun& run) {
  std::string text;
  for (const Reported& each : run.findings)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", each.kind, each.lines[0]);
  return text;
}

std::vector<Reported> read_expectation(const std::filesystem::path& file) {
  const auto expected = nlohmann::json::parse(read_file(file));
  std::vector<Reported> findings(expected.value("count", 1), {expected.at("kind"), expected.at("lines")});
  findings.front().words = expected.value("says", "");
  for (const auto& other : expected.value("also", nlohmann::json::array()))
    findings.push_back({other.at("kind"), other.at("lines")});
  return findings;
}

void judge(const std::filesystem::path& program, const ProgramRun& result) {
  SCOPED_TRACE(program.string() + "\n" + result.errors);
  const bool is_wrong = program.stem() == "wrong";
  const std::filesystem::path expectation = program.parent_path() / "expect.json";
  ASSERT_TRUE(result.has_report);
  ASSERT_TRUE(!is_wrong || std::filesystem::exists(expectation));
  const std::vector<Reported> expected =
      std::filesystem::exists(expectation) ? read_expectation(expectation) : std::vector<Reported>();
  const bool is_hint = !expected.empty() && expected.front().kind == "hint";
  if (is_wrong && !is_hint) {
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(std::ranges::equal(result.findings, expected, is_as_expected)) << "found " << summary(result);
    return;
  }
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(summary(result), "");
  if (is_hint) {
    const auto is_the_hint = [&](const Reported& hint) { return is_as_expected(hint, expected.front()); };
    EXPECT_EQ(std::ranges::any_of(result.hints, is_the_hint), is_wrong);
  }
  if (!is_wrong) {
    EXPECT_EQ(result.output, read_file(program.parent_path() / "right.out"));
  }
}

}  // namespace wg::test
