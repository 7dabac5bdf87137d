#include <cstdlib>

#include "app/course/talk.hpp"
#include "app/shell/exports/animation.hpp"
#include "engine/base/process.hpp"
#include "tests/ui/harness.hpp"

// Every picture in docs/images. `./dev screenshots` saves them.
namespace wg::app {
namespace {

class Gallery : public UiTest {
 protected:
  void keep(const std::string& name, std::string_view must_show) {
    hover(ImVec2(0, 0));
    window.settle();
    EXPECT_TRUE(shows(must_show)) << name;
    EXPECT_FALSE(window.gui().wants_frame()) << name << " never comes to rest";
    EXPECT_TRUE(now().notices.all().empty()) << name;
    const char* folder = std::getenv("WARPGLASS_SCREENSHOTS");
    if (folder == nullptr) return;
    // A palette makes the file a quarter of the size.
    write_image(scratch / "whole.png", window.picture());
    const ProcessResult result = run_process({{find_ffmpeg(), "-y", "-v", "error", "-i", scratch / "whole.png", "-vf",
                                               "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none",
                                               std::filesystem::absolute(folder) / (name + ".png")}});
    EXPECT_EQ(result.status, 0) << result.output;
  }

  /// The view on the stage, without the rest of the window.
  void keep_stage(const std::string& name, std::string_view must_show) {
    window.resize(800, 500);
    window.gui().workspace.show_only(now().layout.stage());
    keep(name, must_show);
    window.gui().workspace.show_only(std::nullopt);
    window.resize(1280, 720);
    window.settle();
  }
};

TEST_F(Gallery, TheFlow) {
  open_lesson("reduction");
  keep_stage("flow", "flow/9/out");
  open_lesson("matmul");
  keep_stage("flow-tiles", "flow/2/registers");
}

TEST_F(Gallery, TheDebugger) {
  open_source(R"(__global__ void scan(int* out) {
  __shared__ int s[64];
  int t = threadIdx.x, sum = 1;
  for (int gap = 1; gap < 64; gap *= 2) {
    s[t] = sum;
    __syncthreads();
    if (t >= gap)
      sum += s[t - gap];
    __syncthreads();
  }
  out[blockIdx.x * 64 + t] = sum;
})");
  send(cmd::all({cmd::set_mode(ptx::Mode::AsWritten), cmd::set_stepping({.together = true})}));
  const ptx::SourceLine adding{now().capture()->program->sources.front().path, 8};
  send(cmd::all({cmd::color_by("sum"), cmd::set_breakpoint({adding, "gap == 16"})}));
  press(ImGuiMod_Shift | ImGuiKey_RightArrow);
  keep("debugger", "mark/warps 0–1");
}

TEST_F(Gallery, TheWindow) {
  open_lesson("threads");
  keep("first-screen", "thread 3.7");
  open_lesson("divergence");
  keep("window", "the warp diverges");
  click("theme");
  click("tab/timeline");
  click("row 3");
  keep("timeline", "variables");
  click("theme");
  click("theme");
  open_lesson("index-2d");
  keep_stage("threads", "thread map");
}

TEST_F(Gallery, TheOtherViews) {
  open_lesson("coalescing");
  keep_stage("warp-access", "access/picture");
  open_lesson("matmul");
  send(cmd::focus({.view = ViewId::Memory, .page = Page::Arrays, .buffer = "c", .element = 1230}));
  keep_stage("memory", "arrays/caption");
  open_lesson("grayscale");
  keep_stage("image", "image/picture");
  open_lesson("streams");
  keep_stage("host", "host/chart");
}

TEST_F(Gallery, AGraphAmongRanges) {
  open_source(read_file(test::test_data("captures/graph.cu")));
  click("Run the program");
  keep_stage("host-graph", "host/chart");
}

TEST_F(Gallery, SmsAndAAgainstB) {
  open_lesson("waves");
  keep_stage("sms", "waves");
  open_lesson("matmul");
  send(cmd::choose_variant(0));
  click("tab/ab");
  click("Pin as A");
  send(cmd::choose_variant(1));
  keep_stage("a-against-b", "pins");
  click("ab/Sweep");
  enter("sweep widths", "4, 8, 16, 32");
  click("Run sweep");
  keep_stage("sweep", "bar 32×32");
  open_lesson("occupancy");
  keep_stage("occupancy", "share/Registers");
  click("sms/One SM");
  keep_stage("latency-hiding", "scheduler 0");
}

TEST_F(Gallery, TheProfile) {
  open_source(R"(__global__ void transpose(const float* in,
                          float* out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  int col = threadIdx.x, row = threadIdx.y;
  tile[row][col] = in[(y + row) * n + x + col];
  __syncthreads();
  out[(x + row) * n + y + col] = tile[col][row];
}
)");
  edit_launch({.block = Dim3{32, 32},
               .grid = Dim3{16, 16},
               .arguments = {{"in", "iota:262144"}, {"out", "zeros:262144"}, {"n", "512"}}});
  send(cmd::all({cmd::launch(), cmd::show(ViewId::Profile)}));
  keep("profile", "advice/bank-conflicts");
  open_lesson("matmul");
  send(cmd::focus({.view = ViewId::Profile, .page = Page::Traffic}));
  keep_stage("profile-traffic", "reads of a");
  send(cmd::all(
      {cmd::select_line(ptx::SourceLine{now().capture()->program->sources.front().path, 34}), cmd::show(ViewId::Ptx)}));
  window.resize(800, 360);
  window.gui().workspace.show_only(ViewId::Ptx);
  keep("machine-code", "machine/LDS");
}

TEST_F(Gallery, EditingAndTeaching) {
  open_source(R"(__global__ void add(const float* a, const float* b,
                    float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}
)");
  edit_launch({.block = Dim3{64},
               .grid = Dim3{4},
               .arguments = {{"a", "iota:250"}, {"b", "ones:256"}, {"sum", "zeros:256"}, {"n", "250"}}});
  click("Launch");
  click("tab/editor");
  keep("editor", "finding 0");
  open_lesson("pitch");
  click("Check my code");
  keep("challenge", "lesson");
  send(cmd::present(true));
  open_file(shipped_talk());
  send(cmd::go_to_scene(3));
  press(ImGuiKey_PageDown);
  keep("presenting", "caption");
}

TEST_F(Gallery, Pipeline) {
  open_lesson("double-buffering");
  send(cmd::choose_variant(1));
  keep("pipeline", "pipeline/read 2");
}

}  // namespace
}  // namespace wg::app
