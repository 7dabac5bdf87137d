#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <utility>

#include "runtime/host/ranks.hpp"

namespace wg::runtime {

/// Prints to standard error, and leaves the program's own output alone. Unlike fmt::print it does not throw if the
/// stream is full or closed, so the report and the status still come.
template <class... Arguments>
void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
  if (const std::optional<Rank> rank = mpi_rank(); rank && !text.empty())
    text.insert(0, fmt::format("[rank {}] ", rank->index));
  std::fputs(text.c_str(), stderr);
}

}  // namespace wg::runtime
