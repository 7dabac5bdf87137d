#include <algorithm>
#include <map>
#include <set>

#include "tests/runtime/programs.hpp"

namespace wg::test {
namespace {

namespace fs = std::filesystem;

/// One source file that holds all the programs, each in a namespace, and runs the one whose number it is given. One
/// build of it takes a twentieth of the time of a build for each.
std::string all_in_one(const std::vector<fs::path>& programs) {
  std::set<std::string> includes{"#include <cstdlib>"};
  std::string bodies;
  std::string mains;
  for (std::size_t n = 0; n < programs.size(); ++n) {
    bodies += fmt::format("namespace p{} {{\n#include \"{}\"\n}}\n", n, programs[n].string());
    mains += fmt::format("p{}::main, ", n);
    const std::string text = read_file(programs[n]);
    for (std::size_t at = 0; (at = text.find('#', at)) != std::string::npos; ++at) {
      const std::string line = text.substr(at, text.find('\n', at) - at);
      if (line.starts_with("#include")) includes.insert(line);
      if (line.starts_with("#define")) bodies += "#undef " + line.substr(8, line.find_first_of(" (", 8) - 8) + "\n";
    }
  }
  std::string text;
  for (const std::string& include : includes) text += include + "\n";
  return text + bodies + "int (*mains[])() = {" + mains +
         "};\nint main(int, char** words) { return mains[atoi(words[1])](); }\n";
}

/// By the flag that names their target.
std::map<std::string, std::vector<fs::path>> all_programs() {
  std::vector<fs::path> found;
  for (const auto& entry : fs::recursive_directory_iterator(test_data("runtime/mistakes"))) {
    if (entry.path().extension() == ".cu") found.push_back(entry);
  }
  std::ranges::sort(found);
  std::map<std::string, std::vector<fs::path>> by_target;
  for (const fs::path& program : found) {
    const fs::path flags = program.parent_path() / "flags";
    const std::string text = fs::exists(flags) ? read_file(flags) : "-arch=native";
    by_target[text.substr(0, text.find_first_of(" \r\n"))].push_back(program);
  }
  return by_target;
}

/// All that a run tells, but for times and the host's addresses.
std::string told_on(unsigned cores, std::size_t seed, const std::string& program, std::size_t number) {
  const ProgramRun run = run_program({fmt::format("WARPGLASS_CORES={}", cores), "WARPGLASS_EAGER_CORES=1",
                                      fmt::format("WARPGLASS_SEED={}", seed), program, std::to_string(number)});
  std::string text = fmt::format("{}\n{}{}{}", run.status, run.output, run.errors, run.report);
  for (const std::string_view varying : {"\"time_ms\"", "_us\"", "0x"}) {
    for (std::size_t at = 0; (at = text.find(varying, at)) != std::string::npos;)
      text.erase(at, text.find_first_of(",\n", at) - at);
  }
  return text;
}

TEST(Mistakes, EachWrongProgramHasJustItsFindingsAndNoRightOneHasAny) {
  const auto by_target = all_programs();
  ASSERT_FALSE(by_target.empty());
  for (const auto& [target, programs] : by_target) {
    const Scratch scratch;
    const ProgramRun built = run_program(
        {warpglass_program(), "nvcc", target, scratch.write("all.cu", all_in_one(programs)), "-o", scratch / "all"});
    ASSERT_EQ(built.status, 0) << built.errors;
    for (std::size_t n = 0; n < programs.size(); ++n) {
      judge(programs[n], run_program({scratch / "all", std::to_string(n)}));
      if (programs[n].filename() != "wrong.cu") continue;
      const std::string alone = told_on(1, n % 3, scratch / "all", n);
      for (const unsigned cores : {2, 5}) EXPECT_EQ(told_on(cores, n % 3, scratch / "all", n), alone) << programs[n];
    }
  }
}

}  // namespace
}  // namespace wg::test
