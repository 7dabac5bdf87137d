#pragma once

#include <optional>
#include <string>
#include <string_view>

// Bytes as text, in the alphabet that is safe in a web address, with no padding.
namespace wg {

inline constexpr std::string_view kBase64Url = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

std::string to_base64url(std::string_view bytes);
/// Nothing if it has any other character.
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace wg
