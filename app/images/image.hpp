#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "engine/trace/memory.hpp"

namespace wg::app {

/// Red, green, blue and straight alpha.
using Pixel = std::array<std::uint8_t, 4>;

/// 8-bit RGBA pixels, row after row from the top, with no padding.
struct Image {
  static constexpr std::uint64_t kMaxPixels = 250'000'000;
  /// With at least 8 rows to a block, a picture this tall still fits a grid's 65535 rows.
  static constexpr std::uint32_t kMaxSide = 500'000;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes pixels;

  std::uint64_t pixel_count() const { return std::uint64_t{width} * height; }
  Pixel at(std::uint32_t x, std::uint32_t y) const;
};

/// Any format that libvips reads, upright by its EXIF orientation. Throws Error if it is unreadable or too large.
Image read_image(const std::filesystem::path& path);

/// Atomically, in the format that the extension names. Formats without alpha get a white background. Throws Error.
void write_image(const std::filesystem::path& path, const Image& image);

/// Throws the Error that write_image would for the path's extension, so that a caller can fail before long work.
void check_image_extension(const std::filesystem::path& path);

/// An SVG document, drawn at its own size.
Image draw_svg(std::string_view svg);

/// The pixels with 1 (gray), 3 (RGB) or 4 (RGBA) bytes each.
Bytes pixels_with_channels(const Image& image, unsigned channels);

/// The built-in picture: balloons over a lake at sunset. The same scene at every size.
Image sample_picture(std::uint32_t width = 960, std::uint32_t height = 540);

}  // namespace wg::app
