#pragma once

#include "runtime/core/runtime.hpp"

// Allocating and freeing: memory, arrays, and the textures over them. All is on the current device.

namespace wg::runtime {

std::uint64_t available_bytes(Runtime& runtime);

/// `size` is not 0. `name` is the program's variable, or empty.
Allocation& allocate(Runtime& runtime, Allocation::Kind kind, std::uint64_t size, std::string name);
/// The same, with no check for a capture and no place on the timeline.
Allocation& take_memory(Runtime& runtime, Allocation::Kind kind, std::uint64_t size, std::string name, int device);
/// Memory that may be used from this point of the stream on.
Allocation& allocate_in_stream(Runtime& runtime, std::uint64_t size, std::string name, Stream& stream,
                               const std::shared_ptr<MemoryPool>& pool);
/// What a row of that many bytes takes in a pitched allocation.
std::uint64_t pitch_for(std::uint64_t row_bytes);
/// Neither number is 0.
Allocation& allocate_rows(Runtime& runtime, std::uint64_t row_bytes, std::uint64_t rows, std::string name);
/// Pins memory that the program has already.
Allocation& register_host_memory(Runtime& runtime, Address base, std::uint64_t size, std::string name);
/// Fails unless kernels can use the host's memory at that address, which is then theirs too.
void require_mapped(Runtime& runtime, Address address);

/// The variable of the device code that the call's nth argument names. A failure is of that kind.
Allocation& symbol_at(Runtime& runtime, const void* symbol, unsigned nth, FindingKind kind);

/// The calls that give memory back, each for its own sort.
enum class Release : std::uint8_t { Free, FreeHost, Unregister };
/// Fails unless that call may be given the address.
Allocation& allocation_to_free(Runtime& runtime, Address base, Release call);
/// Freeing waits for the device.
void wait_and_free(Runtime& runtime, Allocation& allocation);
void free_in_stream(Runtime& runtime, Address base, Stream& stream);
/// Pools count memory as free from the call on.
void return_to_pool(Runtime& runtime, Allocation& allocation);
void free_now(Runtime& runtime, Allocation& allocation, CallSite site);

/// Returns its handle.
void* allocate_array(Runtime& runtime, TexelFormat format, TexelExtent extent, std::string name);
void free_array(Runtime& runtime, const void* handle);
Handle create_texture(Runtime& runtime, const Texture& texture);
Handle create_surface(Runtime& runtime, const Array& array);
/// Or a surface.
void destroy_texture(Runtime& runtime, Handle handle);

}  // namespace wg::runtime
