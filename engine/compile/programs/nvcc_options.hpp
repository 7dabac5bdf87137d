#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/compile/programs/nvcc_line.hpp"

namespace wg::compile {

/// One of nvcc's options, and what it means to us.
struct NvccOption {
  enum class Takes : std::uint8_t {
    Nothing,
    Value,   ///< `-name value` or `-name=value`
    Joined,  ///< Also `-Nvalue`.
  };
  /// `word` is the option as `-short` or `-short=value`.
  struct Given {
    std::string word;
    std::string value;
  };
  using Action = void (*)(NvccLine& line, const Given& given);

  std::string_view long_name;   ///< After two dashes.
  std::string_view short_name;  ///< After one.
  Takes takes = Takes::Nothing;
  Action action = nullptr;
  std::string_view refusal;  ///< Why there is no action.
};

std::span<const NvccOption> nvcc_options();

/// For --help: the options that are refused, each with its reason.
std::string refused_nvcc_options();

}  // namespace wg::compile
