#include <dlfcn.h>

#include <algorithm>
#include <mutex>

#include "engine/base/error.hpp"
#include "runtime/core/memory/copies.hpp"
#include "runtime/core/ordering/stream_calls.hpp"
#include "runtime/core/process.hpp"
#include "runtime/hooks/mpi/staged.hpp"

namespace wg::runtime::hooks::mpi {
namespace {

const char* name_status(Status /*status*/) { return "an error that MPI does not pass on"; }

bool is_device_memory(const void* buffer) {
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  const Allocation* allocation = runtime.allocations.find_near(address_of(buffer));
  return allocation != nullptr && allocation->on_device();
}

}  // namespace

void stop(const char* call, const char* why) {
  run_call({call, name_status}, [&](Runtime&) { fail("{} {}", call, why); });
}

void* real_function(const char* name) {
  void* function = dlsym(RTLD_DEFAULT, name);
  if (function == nullptr) stop(name, "is not there: link the program to MPI's shared library, as mpicxx does");
  return function;
}

Staged::Staged(const char* call, const void* buffer, int count, Handle type, int pieces)
    : call_(call), buffer_(static_cast<std::byte*>(const_cast<void*>(buffer))), type_(type) {
  if (count <= 0 || pieces <= 0 || !is_device_memory(buffer)) return;
  int size = 0;
  std::intptr_t start = 0;
  std::intptr_t extent = 0;
  real("MPI_Type_size", type, &size);
  real("MPI_Type_get_extent", type, &start, &extent);
  if (start != 0 || extent != size) {
    stop(call,
         "is given device memory and a datatype with gaps, which Warpglass cannot pass to MPI. Copy the data to the "
         "host first");
  }
  element_size_ = size;
  piece_size_ = element_size_ * count;
  host_.resize(piece_size_ * pieces);
}

void* Staged::fetched() {
  transfer(host_.data(), buffer_, host_.size());
  return data();
}

void Staged::fetch_piece(int piece) {
  transfer(host_.data() + piece * piece_size_, buffer_ + piece * piece_size_, piece_size_);
}

void Staged::deliver() { transfer(buffer_, host_.data(), host_.size()); }

void Staged::deliver_received(void* status) {
  if (!is_on_device()) return;
  int count = 0;
  real("MPI_Get_count", status, type_, &count);
  transfer(buffer_, host_.data(), count < 0 ? host_.size() : std::min(count * element_size_, host_.size()));
}

/// MPI knows nothing of the program's streams. So the copy has one of its own, and races with work that is not done.
void Staged::transfer(void* to, const void* from, std::size_t size) const {
  if (size == 0) return;
  run_call({call_, name_status}, [&](Runtime& runtime) {
    static const void* const stream = create_stream(runtime, "MPI", true, 0);
    copy(runtime, {{address_of(to)}, {address_of(from)}, {size}}, stream);
    runtime.wait(work_of(runtime, runtime.stream(stream)));
  });
}

}  // namespace wg::runtime::hooks::mpi
