#include <algorithm>

#include "engine/trace/recording.hpp"
#include "tests/support/scratch.hpp"

namespace wg {
namespace {

TEST(Version4, HasALibraryCallInAGraphInARange) {
  const Recording recording = read_recording(test::test_data("captures/v4-graph.wgc"));
  const HostTimeline& host = *recording.host;
  const auto call = std::ranges::find(host.events, HostEvent::Kind::Library, &HostEvent::kind);
  ASSERT_NE(call, host.events.end());
  EXPECT_EQ(call->name, "cublasSscal");
  EXPECT_EQ(call->detail, "4");
  EXPECT_EQ(host.events.at(call->graph.value()).kind, HostEvent::Kind::Graph);
  EXPECT_EQ(host.events.at(call->dependencies.at(0)).name, "fill");
  EXPECT_EQ(host.ranges.at(0).name, "replay");
}

TEST(Version4, HasTheShapeOfAPythonArray) {
  const Recording recording = read_recording(test::test_data("captures/v4-numba.wgc"));
  const auto launch = std::ranges::find(recording.host->events, HostEvent::Kind::Launch, &HostEvent::kind);
  ASSERT_NE(launch, recording.host->events.end());
  const ptx::Kernel& kernel = launch->capture->kernel;
  EXPECT_TRUE(kernel.is_python);
  const auto array = std::ranges::find(kernel.parameters, "a", &ptx::Parameter::name);
  ASSERT_NE(array, kernel.parameters.end());
  ASSERT_EQ(array->axes.size(), 2U);
  EXPECT_EQ(array->axes[0].extent, 2U);
  EXPECT_EQ(array->axes[1].extent, 3U);
}

}  // namespace
}  // namespace wg
