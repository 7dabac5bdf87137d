#include "engine/compile/programs/nvcc_options.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "engine/compile/programs/link_inputs.hpp"
#include "engine/compile/programs/ptxas.hpp"
#include "engine/compile/toolkit.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {
namespace {

using Words = std::vector<std::string>;

TEST(NvccOptions, TheTableHasEachOptionOfNvidiasHelp) {
  std::istringstream help(run_process(compile::toolkit().nvcc({"--help"})).output);
  int count = 0;
  for (std::string row; std::getline(help, row);) {
    if (!row.starts_with("--")) continue;
    ++count;
    const std::string name = row.substr(2, row.find(' ') - 2);
    const auto option = std::ranges::find(compile::nvcc_options(), name, &compile::NvccOption::long_name);
    ASSERT_NE(option, compile::nvcc_options().end()) << name;
    const std::size_t short_name = row.find("(-");
    if (short_name == std::string::npos) continue;
    EXPECT_TRUE(contains(row, fmt::format("(-{})", option->short_name)));
    const bool takes_value = row.find_first_not_of(' ', name.size() + 2) != short_name || name == "dependency-output";
    EXPECT_EQ(option->takes != compile::NvccOption::Takes::Nothing, takes_value) << name;
  }
  EXPECT_GT(count, 100);
}

TEST(NvccOptions, AnOptionIsRefusedByName) {
  const auto error = [](const Words& words) { return error_from([&] { compile::read_nvcc_line(words); }); };
  EXPECT_TRUE(contains(error({"--optix-ir", "a.cu"}), "--optix-ir is refused"));
  EXPECT_TRUE(contains(error({"-march=native"}), "no option -march=native"));
  EXPECT_EQ(compile::read_nvcc_line({"-march=native", "-forward-unknown-to-host-compiler"}).host_flags,
            Words{"-march=native"});
}

TEST(NvccOptions, ListsAndOptionsFilesAreTakenApart) {
  const Scratch scratch;
  const auto file = scratch.write("flags", "\xEF\xBB\xBF-I \"/a b,/c\"\r\n-DA=1,B -DSIZES=1,2 -DTEXT=\\\"x\\\"\n");
  const auto line = compile::read_nvcc_line(
      {"--options-file", file, "-Xcompiler", ",\"-g\",\"-O2\"", "-Xptxas", "-v,-maxrregcount=32", "-lm,dl", "-odir=o"});
  EXPECT_EQ(line.flags.include_folders, (std::vector<std::filesystem::path>{"/a b", "/c"}));
  EXPECT_EQ(line.flags.macros, (Words{"-DA=1", "-DB", "-DSIZES=1,2", "-DTEXT=\"x\""}));
  EXPECT_EQ(line.host_flags, (Words{"-g", "-O2"}));
  EXPECT_EQ(line.ptxas_flags, Words{"-v"});
  EXPECT_EQ(line.most_registers, 32);
  EXPECT_EQ(line.link_flags, (Words{"-lm", "-ldl"}));
  EXPECT_EQ(line.product(), "o/a.out");
  scratch.write("flags", "-optf " + file.string());
  EXPECT_TRUE(contains(error_from([&] { compile::read_nvcc_line({"-optf", file}); }), "includes itself"));
}

TEST(NvccOptions, LaunchBoundsOverruleTheLimitOfRegisters) {
  EXPECT_EQ(compile::with_register_limit(".entry a();\n.entry b()\n{}\n.entry c()\n.maxntid 32\n{}", 24),
            ".entry a();\n.entry b()\n.maxnreg 24\n{}\n.entry c()\n.maxntid 32\n{}");
}

TEST(NvccOptions, OnlyNvidiasOwnLibrariesAreDropped) {
  Words words{"-lcudart_static", "-lcuda_utils", "/x/libcublas.so.13", "-Xlinker", "-lcuda", "-o", "libcufft.so"};
  EXPECT_TRUE(compile::drop_nvidia_libraries(words));
  EXPECT_EQ(words, (Words{"-lcuda_utils", "-o", "libcufft.so"}));
}

}  // namespace
}  // namespace wg::test
