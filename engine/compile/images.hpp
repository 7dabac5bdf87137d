#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/compile/assemble.hpp"

// Device code as programs hand it to the driver API: PTX, cubins and fatbins. Ours also carry their units, so that
// findings have source lines and names. docs/contributing/runtime.md has the forms.
namespace wg::compile {

/// The first unit's PTX, with all the rest in a comment on its last line.
std::string ptx_image(const std::vector<Unit>& units);
/// The cubin from ptxas, with that text as one more section.
std::string cubin_image(std::string elf, const std::vector<Unit>& units);
/// A fatbin whose one entry is that text.
std::string fatbin_image(const std::vector<Unit>& units);

/// An image that has only machine code.
class NoPtx : public Error {
 public:
  using Error::Error;
};

/// The driver API gives no size, so by default the image's own fields are trusted. Of several PTX entries it takes the
/// newest that `architecture`, such as 86, can run. PTX from another compiler gives a unit with no `path`, whose
/// source is that PTX under `name`. Throws NoPtx, or Error for a damaged image.
std::vector<Unit> read_image(const void* image, const std::string& name, std::uint32_t architecture,
                             std::size_t size = SIZE_MAX);

/// Links them. It need have no kernel. Throws Error.
std::shared_ptr<ptx::Program> program_of(const std::vector<Unit>& units);

}  // namespace wg::compile
