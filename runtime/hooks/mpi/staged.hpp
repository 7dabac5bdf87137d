#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

// No MPI can reach our device memory, so the hooks copy it to the host and back, as a CUDA-aware MPI does.

namespace wg::runtime::hooks::mpi {

/// A communicator, a datatype or an operation. It is an int in MPICH and a pointer in Open MPI, and a register holds
/// both.
using Handle = std::uintptr_t;
/// Room for either one's MPI_Status.
using StatusRoom = std::array<std::uint64_t, 8>;

/// Ends the program at the line of the call. `why` follows its name.
void stop(const char* call, const char* why);

/// The function of that name in the program's MPI.
void* real_function(const char* name);

template <class... Arguments>
int real(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(real_function(name))(arguments...);
}

/// A buffer of the MPI function `call`. One that is not in device memory is passed on as it is.
class Staged {
 public:
  /// It has `pieces` times `count` elements.
  Staged(const char* call, const void* buffer, int count, Handle type, int pieces = 1);

  bool is_on_device() const { return !host_.empty(); }
  /// What MPI is given.
  void* data() { return is_on_device() ? host_.data() : buffer_; }

  /// Copies from the device, and returns data().
  void* fetched();
  void fetch_piece(int piece);
  /// Copies to the device.
  void deliver();
  /// Only as much as the message had.
  void deliver_received(void* status);

 private:
  void transfer(void* to, const void* from, std::size_t size) const;

  const char* call_;
  std::byte* buffer_;
  Handle type_;
  std::size_t element_size_ = 0;
  std::size_t piece_size_ = 0;
  std::vector<std::byte> host_;
};

}  // namespace wg::runtime::hooks::mpi
