#include "engine/compile/images.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>

#include "engine/base/base64.hpp"
#include "engine/base/compression.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/ptx_files/ptx_file.hpp"
#include "engine/compile/script_code.hpp"
#include "engine/ptx/link.hpp"

namespace wg::compile {
namespace {

constexpr std::string_view kUnitsComment = "\n// Source and names, for Warpglass: ";
constexpr std::uint64_t kMostImageBytes = std::uint64_t{1} << 30;

constexpr std::uint32_t kElfMagic = 0x464c457f;
constexpr std::size_t kElfSectionsField = 0x28;
constexpr std::size_t kElfSectionCountField = 0x3c;
constexpr std::uint32_t kOurSectionType = 0x80005747;  // In the range that ELF leaves to applications.

struct ElfSection {
  std::uint32_t name = 0;
  std::uint32_t type = 0;
  std::array<std::uint64_t, 2> flags_and_address{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::array<std::uint64_t, 3> rest{};
};

/// What nvcc's host code has: the magic, a version, and a pointer to the fatbin.
constexpr std::uint32_t kFatbinWrapperMagic = 0x466243b1;

struct FatbinHeader {
  static constexpr std::uint32_t kMagic = 0xba55ed50;

  std::uint32_t magic = kMagic;
  std::uint16_t version = 1;
  std::uint16_t header_size = 16;
  std::uint64_t size = 0;
};

struct FatbinEntry {
  static constexpr std::uint16_t kPtx = 1;
  static constexpr std::uint64_t kLz4 = 0x2000;
  static constexpr std::uint64_t kZstd = 0x8000;

  std::uint16_t kind = kPtx;
  std::uint16_t version = 0x101;
  std::uint32_t header_size = 64;
  std::uint64_t size = 0;
  std::uint32_t compressed_size = 0;
  std::array<std::uint32_t, 2> options_and_ptx_version{};
  std::uint32_t architecture = 0;
  std::uint64_t name = 0;
  std::uint64_t flags = 0x11;  ///< For 64-bit Linux.
  std::array<std::uint64_t, 2> rest{};
};

template <class Record>
std::string_view bytes_of_record(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

/// Ends the text, so that what follows is aligned.
std::string with_nulls(std::string text) {
  text.resize(text.size() / 8 * 8 + 8);
  return text;
}

struct ImageBytes {
  const char* start;
  std::uint64_t size;

  std::string_view part(std::uint64_t offset, std::uint64_t length) const {
    if (offset > size || length > size - offset || length > kMostImageBytes) fail("it is cut short, or damaged");
    return {start + offset, static_cast<std::size_t>(length)};
  }
  template <class Record>
  Record at(std::uint64_t offset) const {
    Record record;
    std::memcpy(static_cast<void*>(&record), part(offset, sizeof record).data(), sizeof record);
    return record;
  }
  /// Up to the first null.
  std::string_view text(std::uint64_t most = kMostImageBytes) const {
    std::size_t length = 0;
    while (length < std::min(size, most) && start[length] != '\0') ++length;
    return {start, length};
  }
};

std::string ptx_in_cubin(const ImageBytes& elf) {
  for (unsigned nth = 0; nth < elf.at<std::uint16_t>(kElfSectionCountField); ++nth) {
    const auto section = elf.at<ElfSection>(elf.at<std::uint64_t>(kElfSectionsField) + nth * sizeof(ElfSection));
    if (section.type == kOurSectionType) return std::string(elf.part(section.offset, section.size));
  }
  throw NoPtx("it is a cubin from another compiler, which holds only machine code");
}

std::string ptx_in_fatbin(const ImageBytes& fatbin, std::uint32_t architecture) {
  const auto header = fatbin.at<FatbinHeader>(0);
  const auto rank = [&](const FatbinEntry& entry) {
    return entry.architecture <= architecture ? std::int64_t{entry.architecture} : -std::int64_t{entry.architecture};
  };
  std::optional<FatbinEntry> best;
  std::string_view code;
  for (std::uint64_t at = header.header_size; at < header.header_size + header.size;) {
    const auto entry = fatbin.at<FatbinEntry>(at);
    if (entry.header_size < sizeof entry) fail("it is damaged");
    const std::string_view bytes = fatbin.part(at + entry.header_size, entry.size);
    at += entry.header_size + entry.size;
    if (entry.kind != FatbinEntry::kPtx || (best && rank(*best) >= rank(entry))) continue;
    best = entry;
    code = bytes;
  }
  if (!best) throw NoPtx("it is a fatbin from another compiler, which holds only machine code");
  if ((best->flags & FatbinEntry::kLz4) != 0) throw NoPtx("its PTX is compressed as nvcc did before CUDA 13");
  if ((best->flags & FatbinEntry::kZstd) == 0) return std::string(code);
  return expanded(code.substr(0, best->compressed_size), kMostImageBytes);
}

std::string ptx_in(const ImageBytes& image, std::uint32_t architecture) {
  if (image.text(4).size() < 4) return std::string(image.text());
  switch (image.at<std::uint32_t>(0)) {
    case kElfMagic:
      return ptx_in_cubin(image);
    case FatbinHeader::kMagic:
      return ptx_in_fatbin(image, architecture);
    case kFatbinWrapperMagic:
      return ptx_in_fatbin({image.at<const char*>(8), UINT64_MAX}, architecture);
    default:
      return std::string(image.text());
  }
}

std::vector<Unit> units_in_comment(std::string_view comment) {
  const auto frame = from_base64url(comment.substr(0, comment.find_first_of("\r\n")));
  if (!frame) fail("its last line, which holds its source, is damaged");
  const std::string parts = expanded(*frame, kMostImageBytes);
  std::string_view rest = parts;
  const auto next = [&rest] {
    std::string part(rest.substr(0, rest.find('\0')));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    return part;
  };
  std::vector<Unit> units;
  while (!rest.empty()) units.push_back({{next(), next()}, to_path(next()), next(), next()});
  return units;
}

}  // namespace

std::string ptx_image(const std::vector<Unit>& units) {
  std::string parts;
  for (const Unit& unit : units) {
    parts += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}", '\0', unit.source.path, unit.source.text, to_utf8(unit.path),
                         unit.ptx, unit.debug_ptx);
  }
  return fmt::format("{}{}{}\n", units.front().ptx, kUnitsComment, to_base64url(compressed(parts, Effort::Quick)));
}

std::string cubin_image(std::string elf, const std::vector<Unit>& units) {
  const ImageBytes old{elf.data(), elf.size()};
  const auto count = static_cast<std::uint16_t>(old.at<std::uint16_t>(kElfSectionCountField) + 1);
  const std::string sections(old.part(old.at<std::uint64_t>(kElfSectionsField), (count - 1) * sizeof(ElfSection)));
  const std::string text = ptx_image(units);
  const ElfSection ours{.type = kOurSectionType, .offset = elf.size(), .size = text.size()};
  elf = with_nulls(elf + text);
  elf.replace(kElfSectionsField, sizeof(std::uint64_t), bytes_of_record(std::uint64_t{elf.size()}));
  elf.replace(kElfSectionCountField, sizeof count, bytes_of_record(count));
  return elf.append(sections).append(bytes_of_record(ours));
}

std::string fatbin_image(const std::vector<Unit>& units) {
  const std::string text = with_nulls(ptx_image(units));
  return fmt::format("{}{}{}", bytes_of_record(FatbinHeader{.size = sizeof(FatbinEntry) + text.size()}),
                     bytes_of_record(FatbinEntry{.size = text.size()}), text);
}

std::vector<Unit> read_image(const void* image, const std::string& name, std::uint32_t architecture, std::size_t size) {
  std::string text = ptx_in({static_cast<const char*>(image), size}, architecture);
  text.resize(std::min(text.size(), text.find('\0')));
  if (const std::size_t at = text.rfind(kUnitsComment); at != std::string::npos) {
    std::vector<Unit> units = units_in_comment(std::string_view(text).substr(at + kUnitsComment.size()));
    text.resize(at);
    if (!units.empty() && units.front().ptx == text) return units;  // Otherwise somebody has edited the PTX.
  }
  if (text.find(".version") == std::string::npos) fail("it is neither PTX, a cubin nor a fatbin");
  return {{{name, text}, {}, text}};
}

std::shared_ptr<ptx::Program> program_of(const std::vector<Unit>& units) {
  if (units.size() == 1 && is_script_code(units.front().ptx)) return read_script_code(units.front().ptx);
  if (std::ranges::none_of(units, [](const Unit& unit) { return unit.path.empty(); })) return assemble(units);
  std::vector<std::string> texts;
  for (const Unit& unit : units) {
    if (!unit.ptx.empty()) texts.push_back(unit.ptx);
  }
  return read_ptx({units.front().source.path, units.size() == 1 ? texts.front() : ptx::link(texts)});
}

}  // namespace wg::compile
