#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/error.hpp"

namespace wg::bench {

struct Group {
  std::string_view name;
  void (*run)();
};

// Declares the function `run`, which the group's own file defines, and gives its row.
#define WG_BENCH(name, run) \
  extern void run();        \
  groups.push_back({name, run})

std::vector<Group> all_groups() {
  std::vector<Group> groups;
  // The simulator
  WG_BENCH("fast", fast_simulation);
  WG_BENCH("pocl", against_pocl);
  WG_BENCH("checked", checked_simulation);
  WG_BENCH("unwritten", unwritten_inputs);
  WG_BENCH("cores", two_cores);
  WG_BENCH("checked-cores", checked_on_two_cores);
  WG_BENCH("sample", sampled_product);
  WG_BENCH("cliffs", cliffs);
  WG_BENCH("scaling", scaling);
  WG_BENCH("oclgrind", against_oclgrind);
  WG_BENCH("detail", block_detail);
  WG_BENCH("browser", in_a_browser);

  // The model of time
  WG_BENCH("profile", profile_cost);
  WG_BENCH("predictions", prediction_errors);

  // Whole programs
  WG_BENCH("host-code", host_code);
  WG_BENCH("barely-used", barely_used);
  WG_BENCH("calls", many_calls);
  WG_BENCH("launches", tiny_launches);
  WG_BENCH("numba", against_numba);
  WG_BENCH("triton", against_triton);

  // The window
  WG_BENCH("start", start_to_picture);
  WG_BENCH("save", save_to_picture);
  WG_BENCH("host", host_view);
  WG_BENCH("lessons", first_pictures);
  WG_BENCH("drawing", drawing);
  WG_BENCH("idle", idle_window);

  // Images
  WG_BENCH("slider", slider_to_picture);
  WG_BENCH("gpu-filter", gpu_filter);

  // The compile server
  WG_BENCH("serve", whole_class);

  // Marking
  WG_BENCH("marking", marking);

  // A GPU
  WG_BENCH("gpu", gpu_probes);
  WG_BENCH("gpu-neighbour", gpu_neighbour);
  WG_BENCH("gpu-plain", gpu_plain);

  return groups;
}

}  // namespace wg::bench

/// Runs the groups that the arguments name, or all of them.
int main(int argc, char** argv) try {
  using wg::bench::Group;
  const std::vector<Group> groups = wg::bench::all_groups();
  std::vector<Group> wanted = argc > 1 ? std::vector<Group>{} : groups;
  for (const std::string_view name : std::span(argv, argc).subspan(1)) {
    const auto group = std::ranges::find(groups, name, &Group::name);
    std::string names;
    for (const Group& other : groups) names += fmt::format(" {}", other.name);
    if (group == groups.end()) wg::fail("there is no benchmark named {}. Choose from:{}", name, names);
    wanted.push_back(*group);
  }
  for (const Group& group : wanted) {
    fmt::print("{}\n", group.name);
    group.run();
  }
} catch (const wg::Error& error) {
  fmt::print(stderr, "warpglass_bench: {}\n", error.what());
  return 2;
}
