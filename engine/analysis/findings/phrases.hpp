#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/analysis/findings/launch_context.hpp"
#include "engine/base/number_text.hpp"
#include "engine/trace/events.hpp"
#include "engine/trace/finding.hpp"

// The phrases that findings and hints are made of.

namespace wg::analysis {

/// A region as the kernel's source knows it.
struct ArrayName {
  enum class Form : std::uint8_t { Array, Scalar, Unknown };
  std::string name;
  Address origin = 0;  ///< Where index 0 is. A parameter may point into the middle of an allocation.
  std::uint32_t element_size = 1;
  Form form = Form::Array;
  std::vector<std::int64_t> inner_extents;  ///< {17} for tile[16][17].
  std::vector<ptx::Axis> axes;              ///< Of an array in Python, whose elements are a[3, 7].

  std::int64_t index_of(Address address) const;
  /// "a[1000]", "tile[1][16]", "total", or "element 3 of an allocation".
  std::string element(Address address) const;
};

/// `access_size` stands in for the element's size where no type is known.
ArrayName name_region(const LaunchContext& context, const Region& region, std::uint32_t access_size);
std::vector<ArrayName> name_pointers(const LaunchContext& context);
/// The pointer parameter that an address outside every allocation most likely came from.
std::optional<ArrayName> name_pointer(const LaunchContext& context, Address address);

/// "a has 1000 elements", or "a has the shape (4, 8)".
std::string shape_in_words(std::string_view array, std::span<const std::int64_t> extents);

/// "(3,0,0)"
std::string coordinates(Dim3 position);
/// "thread (232,0,0) of block (3,0,0)"
std::string name_thread(const Shape& shape, ThreadId thread);
/// "reads", "writes" or "atomically updates"
std::string_view verb(AccessKind kind);
/// "once", "24 times"
std::string times(std::uint64_t count);
/// "24 threads do this."
std::string threads_do_this(std::uint64_t count);
/// "line 7", or "line 7 of other.cuh" as seen from another file.
std::string name_line(const ptx::SourceLine& line, const ptx::SourceLine& seen_from);

/// The kernel's own first line for a site that has none.
ptx::SourceLine place_of(const LaunchContext& context, ptx::LineId line);
Finding finding_at(const LaunchContext& context, FindingKind kind, Site site);
/// The compiler often gives the column at which a statement starts. This moves it to the array's name, if the line
/// leaves no doubt about which use is meant.
void point_at(const LaunchContext& context, const std::string& name, AccessKind kind, Finding& finding);
/// Without its line end; empty if the sources do not have it.
std::string_view text_of_line(std::span<const ptx::SourceFile> sources, const ptx::SourceLine& place);

inline ThreadId first_thread(const WarpEvent& event) {
  return {event.block, event.warp * kWarpSize + *Lanes{event.mask}};
}

}  // namespace wg::analysis
