#include "app/session/scenes.hpp"
#include "app/text/syntax.hpp"
#include "app/views/host/chart_rows.hpp"
#include "tests/support/mutate.hpp"
#include "tests/ui/harness.hpp"

namespace wg::app {
namespace {

using test::contains;
using test::test_data;

class Host : public UiTest {
 protected:
  const HostTimeline& host() { return *now().playback.host(); }
};

TEST(HasMain, LooksAtCodeAlone) {
  EXPECT_TRUE(has_main("int main() {}"));
  EXPECT_TRUE(has_main("int\nmain (void) {}"));
  EXPECT_FALSE(has_main("// int main() {}\nchar* s = \" main(\"; int domain(int main);"));
}

TEST_F(Host, RunsAProgramOnlyWhenAskedAndShowsItsLaunches) {
  open_source(read_file(test_data("captures/program.cu")));
  enter("program arguments", "\"it ran\"");
  screenshot("host-offer");
  EXPECT_EQ(stage(), "host");
  EXPECT_EQ(now().playback.host(), nullptr);
  EXPECT_EQ(now().capture(), nullptr) << "guessed arguments would give false findings";
  EXPECT_TRUE(shows("kernel"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "it ran"));

  click("Run the program");
  ASSERT_NE(now().playback.host(), nullptr) << now().playback.error;
  EXPECT_TRUE(std::filesystem::exists(scratch / "it ran"));
  EXPECT_TRUE(contains(now().playback.recording->output, "last 78"));
  EXPECT_EQ(now().capture()->kernel.name, "overrun") << "it opens on the launch that went wrong";
  screenshot("host-finding");

  click("work 2");
  EXPECT_EQ(now().capture()->kernel.name, "twice");
  EXPECT_EQ(now().line->line, 17U);
  EXPECT_TRUE(shows("memory/d_numbers: written by twice"));
  EXPECT_GT(count_pixels(rect("work 2"), theme().good), 20);
  click("Show this launch");
  EXPECT_EQ(stage(), "threads");
  EXPECT_EQ(now().capture()->shape, (Shape{.grid = {2}, .block = {32}}));
  EXPECT_EQ(now().line, now().capture()->kernel.declared_at);
  EXPECT_EQ(current_scene(now()).view, ViewId::Host) << "opening a scene runs no host code";
}

TEST_F(Host, SaysWhyAProgramDidNotBuildAndTakesMoreFiles) {
  open_source("__global__ void k() {}\nvoid missing();\nint main() { missing(); }\n");
  click("Run the program");
  EXPECT_TRUE(shows("program error"));
  EXPECT_TRUE(contains(now().playback.error, "missing"));

  scratch.write("other file.cpp", "extern \"C\" int puts(const char*);\nvoid missing() { puts(\"found\"); }\n");
  enter("program flags", "\"other file.cpp\" --device-count=2");
  ASSERT_NE(now().playback.host(), nullptr) << now().playback.error;
  EXPECT_TRUE(contains(now().playback.recording->output, "found"));
}

TEST_F(Host, FollowsDataThroughAProgramsCapture) {
  open_file(test_data("captures/v1-program.wgc"));
  ASSERT_NE(now().playback.host(), nullptr);
  EXPECT_EQ(now().document.project, nullptr);
  click("call 0");
  EXPECT_TRUE(shows("memory/d_numbers: nothing written yet"));
  click("next call");
  EXPECT_TRUE(shows("memory/d_numbers: copied from numbers"));
  screenshot("host-copy");
  click("line 18");
  EXPECT_EQ(now().playback.chosen, 3U);
  EXPECT_TRUE(shows("memory/numbers: copied from d_numbers"));

  const auto third_on_host = [&](std::size_t event) {
    for (const AllocationState& state : memory_after(host(), event)) {
      if (on_host(host().allocations[state.allocation])) return static_cast<int>(state.contents->at(3 * sizeof(int)));
    }
    return -1;
  };
  EXPECT_EQ(third_on_host(2), 3) << "a launch leaves the host's copy as it was";
  EXPECT_EQ(third_on_host(3), 6);
}

TEST_F(Host, ShowsOverlappingStreamsOfALesson) {
  open_lesson("streams");
  ASSERT_NE(now().playback.host(), nullptr) << now().playback.error;
  screenshot("host-streams");
  const HostAxis axis(host(), false);
  for (const HostEvent& event : host().events) {
    EXPECT_NEAR(axis.time_at(axis.place_of(event.called)), event.called, 1e-6);
    EXPECT_EQ(axis.place_of(event.start) < axis.place_of(event.end), event.start < event.end);
  }
}

TEST_F(Host, ShowsRangesAndTheBranchesOfAGraph) {
  open_source(read_file(test_data("captures/graph.cu")));
  click("Run the program");
  ASSERT_NE(now().playback.host(), nullptr) << now().playback.error;
  EXPECT_TRUE(host().findings.empty());
  EXPECT_TRUE(contains(read_file(scratch / "graph.dot"), "node_2 -> node_3;"));

  std::vector<std::string> rows;
  for (const ChartRow& row : chart_rows(host(), HostAxis(host(), false))) {
    rows.push_back(row.title);
    for (const ChartBar& bar : row.bars) {
      if (row.kind == ChartRow::Kind::Ranges) rows.back() += "|" + host().ranges[bar.index].name;
    }
  }
  EXPECT_EQ(rows, (std::vector<std::string>{"Ranges|set up|Läufe|never closed", "|build|step 0|step 1",
                                            "Marks|all queued", "Host", "pipeline", "  branch 2", "default stream"}));
  const HostRange& step = host().ranges.at(3);
  EXPECT_EQ(step.color, 0xFFFF8000);
  EXPECT_EQ(step.place.line, 53U);
  EXPECT_TRUE(contains(describe(host(), step), "domain solver"));
  EXPECT_TRUE(contains(describe(host(), step), "The range ends before that work does"));

  window.gui().workspace.show_only(ViewId::Host);  // Pauses of the host may take much of the axis.
  window.settle();
  click("range 3");
  const std::size_t launch = step.first_event;
  EXPECT_EQ(now().playback.chosen, launch);
  EXPECT_TRUE(contains(describe(host(), host().events[launch]), "graph of 4 nodes"));
  const Rect frame = rect(fmt::format("graph {}", launch));
  for (const std::size_t node : {1, 3, 4})
    EXPECT_TRUE(frame.contains(rect(fmt::format("work {}", launch + node)).center()));
  EXPECT_EQ(host().events[launch + 2].start, host().events[launch + 3].start) << "the branches overlap";
  click(fmt::format("work {}", launch + 4));
  EXPECT_EQ(now().line->line, 29U);
  EXPECT_TRUE(contains(describe(host(), host().events[launch + 4]), "waits for twice and d_counts → numbers"));
  screenshot("host-graph");
}

TEST_F(Host, SavesACaptureThatOpensAndSteps) {
  open_lesson("divergence");
  const Counters counters = now().capture()->totals->counters;
  press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S);
  type((scratch / "saved.WGC").string());
  press(ImGuiKey_Enter);
  open_file(scratch / "saved.WGC");
  ASSERT_EQ(now().document.project, nullptr);
  EXPECT_EQ(now().capture()->totals->counters, counters);
  press(ImGuiKey_RightArrow);
  EXPECT_TRUE(selection().step());
  screenshot("capture");

  open_file(scratch.write("bad.wgc", read_file(scratch / "saved.WGC").substr(0, 100)));
  EXPECT_TRUE(contains(now().notices.all().back().text, "cut short"));
  EXPECT_EQ(now().capture()->totals->counters, counters) << "what was open stays";

  click("lessons");
  click("lessons/threads");
  EXPECT_FALSE(shows("captured launch"));
}

TEST_F(Host, EveryViewSurvivesAMutatedCapture) {
  const char* more = std::getenv("WARPGLASS_MUTATIONS");
  const int rounds = more != nullptr ? std::stoi(more) : 8;
  window.resize(320, 240);
  std::mt19937 random(2);
  int shown = 0;
  for (const char* sample : {"captures/v1-h200.wgc", "captures/v1-program.wgc", "captures/v1-textures.wgc"}) {
    const std::string bytes = encode_recording(read_recording(test_data(sample)));
    for (int round = 0; round < rounds; ++round) {
      test::error_from([&] {
        write_recording(scratch / "mutated.wgc", decode_recording(test::mutated(bytes, random)));
        window.session().apply(cmd::open_file(scratch / "mutated.wgc"));
        send(cmd::step_forward());
        for (const ViewRow& row : view_rows()) {
          if (!row.has_tab()) continue;
          window.gui().workspace.show_only(row.id);
          window.frame();
        }
        ++shown;
      });
    }
  }
  EXPECT_GT(shown, rounds / 4);
}

}  // namespace
}  // namespace wg::app
