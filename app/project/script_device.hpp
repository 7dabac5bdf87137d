#pragma once

#include <string>
#include <string_view>

namespace wg::app {

/// The profile that the simulator takes for a Python script unless the user picks one. Empty for the usual one, which
/// is older than the cards that Triton supports.
inline std::string profile_for_script(std::string_view text) {
  const auto has = [&](std::string_view words) { return text.find(words) != std::string_view::npos; };
  return has("import triton") || has("from triton") ? "a100" : "";
}

}  // namespace wg::app
