#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/text/syntax.hpp"

namespace wg::app {

/// Words to show under a source line.
struct LineNote {
  std::uint32_t line = 0;
  bool is_error = true;
  std::string text;
  bool operator==(const LineNote&) const = default;
};

/// Source text cut into rows of at most so many columns, with notes between its lines.
struct Listing {
  struct Row {
    std::uint32_t line = 0;  ///< From 1.
    bool continues = false;  ///< It is not its line's first.
    const LineNote* note = nullptr;
    std::size_t indent = 0;
    std::string text;
    std::vector<Syntax> kinds;
  };
  std::vector<Row> rows;

  /// The first row of that line or of a later one.
  std::size_t row_of(std::uint32_t line) const;
};

/// The rows point to `notes`.
Listing make_listing(std::string_view bytes, std::span<const LineNote> notes, std::size_t columns,
                     Language language = Language::Cuda);

}  // namespace wg::app
