#include <algorithm>
#include <filesystem>

#include "app/text/syntax.hpp"
#include "tests/ui/harness.hpp"

namespace wg::app {
namespace {

using Python = UiTest;

TEST(PythonSyntax, HasItsOwnCommentsAndCudaInsideStrings) {
  const std::string_view text = "if n // 2: tl.load(x)  # int\nk = '''__global__ void f() {}'''\ns = '''a\nif'''";
  const std::vector<Syntax> kinds = classify(text, Language::Python);
  ASSERT_EQ(kinds.size(), text.size());
  const auto kind_at = [&](std::string_view words) { return kinds[text.find(words)]; };
  EXPECT_EQ(kind_at("if n"), Syntax::Keyword);
  EXPECT_EQ(kind_at("2:"), Syntax::Number);
  EXPECT_EQ(kind_at("load"), Syntax::Builtin);
  EXPECT_EQ(kind_at("int"), Syntax::Comment);
  EXPECT_EQ(kind_at("void"), Syntax::Type);
  EXPECT_EQ(kind_at("if'''"), Syntax::String);
}

TEST_F(Python, AScriptWaitsUntilItIsAskedToRun) {
  open_file(scratch.write("Marker.PY", "open('it ran', 'w')\n"));
  EXPECT_EQ(stage(), "host");
  EXPECT_TRUE(shows("Run the script"));
  EXPECT_FALSE(shows("Launch"));
  click("tab/threads");
  EXPECT_TRUE(shows("The script has not run"));
  send(cmd::relaunch());
  send(cmd::launch());
  EXPECT_EQ(now().launch.error, "");
  EXPECT_EQ(now().playback.error, "");
  EXPECT_FALSE(std::filesystem::exists(scratch / "it ran"));
}

TEST_F(Python, OwnersShowsBlocksAboveAndLanesBelow) {
  open_lesson("python");
  EXPECT_TRUE(shows("owners/128 elements over 128 threads of 4 warps. A thread has 1."));
  send(cmd::choose_variant(2));
  screenshot("memory-owners");
  EXPECT_TRUE(
      shows("owners/512 elements over 128 threads of 4 warps. A thread has 4, and moves 4 with one instruction."));
  for (unsigned warp = 0; warp < 4; ++warp)
    EXPECT_GT(count_pixels(rect("owners/values/cells"), categorical(warp)), 500);

  send(cmd::select_warp(3, 0));
  click(rect("owners/values/cells").min + ImVec2(2, 2));
  EXPECT_EQ(selection().thread(), (ThreadId{3, 0}));
  EXPECT_TRUE(
      shows("owners/464 elements over 116 threads of 4 warps. A thread has 4, and moves 4 with one instruction."));
  click(rect("array/x/cells").min + ImVec2(1, 1));
  EXPECT_EQ(selection().block(), 0U);
  EXPECT_TRUE(shows("owners/x[0] is taken by block 0"));

  open_lesson("coalescing");
  EXPECT_FALSE(shows("memory/Owners")) << "it is offered only for Triton";
}

}  // namespace
}  // namespace wg::app
