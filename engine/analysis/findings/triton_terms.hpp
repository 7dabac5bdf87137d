#pragma once

#include <vector>

#include "engine/analysis/findings/launch_context.hpp"
#include "engine/trace/finding.hpp"

namespace wg::analysis {

/// A Triton kernel has program instances and masks, while threads, shared memory and barriers are its compiler's work.
/// This words findings and hints so, and drops those about that work. Those of other kernels stay as they are.
void put_in_triton_terms(const LaunchContext& context, std::vector<Finding>& findings);

}  // namespace wg::analysis
