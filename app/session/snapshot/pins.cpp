#include "app/session/snapshot/pins.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/text/format.hpp"

namespace wg::app {

void Pins::add(Pin pin) {
  if (all.size() == kMost) all.erase(all.begin());
  // Two launches can differ in nothing but their source, so each gets a number.
  pin.label = fmt::format("{}: {}", ++pinned_so_far, launch_text(pin.capture->kernel, pin.capture->shape));
  all.push_back(std::move(pin));
  chosen = all.size() - 1;
}

void Pins::remove_chosen() {
  if (all.empty()) return;
  all.erase(all.begin() + static_cast<std::ptrdiff_t>(chosen));
  chosen = all.empty() ? 0 : all.size() - 1;
}

bool Pins::has(const std::shared_ptr<const Capture>& capture) const {
  return std::ranges::count(all, capture, &Pin::capture) != 0;
}

std::string choices_in_words(const Project& project, const ProjectSetup& setup) {
  std::vector<std::string> parts;
  if (project.variants.size() > 1) parts.push_back(project.variants[setup.variant].title);
  for (const auto& [name, value] : setup.values) parts.push_back(fmt::format("{} = {:g}", name, value));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace wg::app
