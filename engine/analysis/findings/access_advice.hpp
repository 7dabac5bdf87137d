#pragma once

#include <string>

#include "engine/analysis/findings/phrases.hpp"
#include "engine/trace/fault.hpp"

// What to try after a bad access. Each names a cause only where the launch shows evidence of it, and is otherwise
// empty. The fault has a region, which `array` names.

namespace wg::analysis {

std::string bounds_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array);
std::string alignment_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array);
/// For global memory that nothing has written.
std::string unwritten_advice(const LaunchContext& context, const Fault& fault, const ArrayName& array);

/// For a fault that has indices in place of a region.
std::string index_advice(const LaunchContext& context, const Fault& fault);

/// The pointer parameter from which an index just under 2^32, a negative number taken as unsigned, leads to `address`.
std::optional<ArrayName> pointer_with_unsigned_index(const LaunchContext& context, Address address);

}  // namespace wg::analysis
