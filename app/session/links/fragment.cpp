#include "app/session/links/fragment.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include "app/text/file_text.hpp"
#include "engine/base/base64.hpp"
#include "engine/base/compression.hpp"
#include "engine/base/error.hpp"
#include "engine/base/number_text.hpp"

namespace wg::app {
namespace {

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const bool plain =
        kBase64Url.find(letter) != std::string_view::npos || letter == '.' || letter == ',' || letter == ':';
    encoded += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return encoded;
}

std::string percent_decoded(std::string_view encoded) {
  std::string text;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    auto byte = static_cast<unsigned char>(encoded[at]);
    if (byte == '%') {
      const std::string_view digits = encoded.substr(at + 1, 2);
      const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
      if (end - digits.data() != 2) fail("a % in it is not followed by two hexadecimal digits");
      at += 2;
    }
    if (byte < ' ') fail("it has a control character");
    text += static_cast<char>(byte);
  }
  if (escape_bytes(text) != text) fail("it has text that is not UTF-8");
  return text;
}

}  // namespace

Fields read_fragment(std::string_view fragment) {
  if (fragment.starts_with('#')) fragment.remove_prefix(1);
  if (fragment.size() > kLongestLink) fail("it is longer than {} characters", grouped(kLongestLink));
  Fields fields;
  std::set<std::string> names;
  for (const auto part : std::views::split(fragment, '&')) {
    const std::string_view field(part.begin(), part.end());
    if (field.empty()) continue;
    const std::size_t equals = field.find('=');
    std::string name = percent_decoded(field.substr(0, equals));
    if (equals == std::string_view::npos) fail("expected name=value, not \"{:.40}\"", name);
    if (!names.insert(name).second) fail("it has `{:.40}` twice", name);
    fields.emplace_back(std::move(name), percent_decoded(field.substr(equals + 1)));
  }
  return fields;
}

std::string fragment_text(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", percent_encoded(name), percent_encoded(value));
  }
  return text;
}

std::string pack_source(std::string_view source) {
  if (source.size() > kLongestLinkedSource) fail("the source code is too long for a link");
  return to_base64url(compressed(source, Effort::Quick));
}

std::string unpack_source(std::string_view packed) {
  const auto frame = from_base64url(packed);
  if (!frame) fail("its source code has a character that is not base64url");
  std::string source;
  try {
    source = expanded(*frame, kLongestLinkedSource);
  } catch (const Error&) {
    fail("its source code is damaged, or larger than {} KiB. Perhaps only a part of the link was copied",
         kLongestLinkedSource >> 10);
  }
  if (source.find('\0') != std::string::npos) fail("its source code is not text");
  return source;
}

}  // namespace wg::app
