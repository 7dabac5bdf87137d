#include "tests/runtime/marks.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>

namespace wg::test {
namespace {

/// By line.
std::map<int, Reported> marks_in(const std::filesystem::path& source) {
  std::map<int, Reported> marks;
  const std::regex mark("// ([a-z-]+): (.*)");
  std::istringstream text(read_file(source));
  std::string line;
  for (int number = 1; std::getline(text, line); ++number) {
    if (std::smatch parts; std::regex_search(line, parts, mark)) marks[number] = {parts[1], {number}, parts[2]};
  }
  return marks;
}

}  // namespace

ProgramRun expect_just_its_marks(const std::string& name, const char* mode) {
  const std::filesystem::path source =
      test_data(name.find('/') == std::string::npos ? "runtime/programs/" + name : name);
  ProgramRun run = run_program({"WARPGLASS_DEVICE_COUNT=2", warpglass_program(), "exec", source, mode});
  EXPECT_TRUE(run.has_report) << run.errors;
  EXPECT_EQ(run.status, 1);
  std::vector<Reported> found = run.findings;
  std::map<int, Reported> marks = marks_in(source);
  std::ranges::copy_if(run.hints, std::back_inserter(found), [&](const Reported& hint) {
    return std::ranges::any_of(marks, [&](const auto& mark) { return mark.second.kind == hint.kind; });
  });
  for (const Reported& each : found) {
    const auto mark = marks.extract(each.lines.front());
    EXPECT_TRUE(mark && mark.mapped().kind == each.kind &&
                std::regex_search(each.words, std::regex(mark.mapped().words)))
        << name << ":" << each.lines.front() << ": " << each.kind << ": " << each.words;
  }
  for (const auto& [line, mark] : marks) ADD_FAILURE() << name << ":" << line << ": no " << mark.kind;
  return run;
}

}  // namespace wg::test
