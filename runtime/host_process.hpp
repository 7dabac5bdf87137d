#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/ptx/module.hpp"
#include "engine/trace/memory.hpp"

// What the runtime asks the system about the program that it lives in.

namespace wg::runtime {

/// The calling thread's return addresses within the program's own file, innermost first.
std::vector<Address> program_frames();

/// For each of those addresses, its source line and those of the calls that were inlined there, innermost first.
std::vector<std::vector<ptx::SourceLine>> lines_of_frames(const std::vector<Address>& frames);

/// Whether the host has memory all over the range.
bool is_mapped(Address base, std::uint64_t size);

enum class PageRights : std::uint8_t { None, Read, All };

Address page_of(Address address);
void set_rights(Address page, PageRights rights);

/// If the address is in a function's frame on the calling thread's stack, where that frame ends.
std::optional<Address> end_of_frame(Address address);

struct HeapBlock {
  Address base = 0;
  std::uint64_t size = 0;
};

/// The block around the address, if the program's own code had it from malloc, calloc or new.
std::optional<HeapBlock> find_heap_block(Address address);

}  // namespace wg::runtime
