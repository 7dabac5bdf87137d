#pragma once

#include <memory>

#include "runtime/core/runtime.hpp"

namespace wg::runtime {

/// The kernel of a script's launch, with the shapes of its arrays. Null for any other launch. Gives the hint on an
/// argument whose type is not the declared one.
std::shared_ptr<const ptx::Kernel> kernel_as_launched(Runtime& runtime, const ptx::Kernel& kernel,
                                                      const Launch& launch);

/// After a script's launch, drops what concerns only a library's own code. What stays is what the script causes, such
/// as an array that it has freed or left unwritten, and what stops the kernel.
void mute_library_code(Runtime& runtime, CallSite launch, Capture& capture, std::vector<Fault>& faults);

}  // namespace wg::runtime
