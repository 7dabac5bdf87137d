#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace wg::runtime::library {

struct Axis {
  std::uint64_t count = 1;
  std::uint64_t stride = 1;  ///< In elements.
};

/// An array that a library call works on.
struct Operand {
  enum class Use : std::uint8_t {
    Reads,
    Writes,
    Updates,
    MayUpdate,  ///< Whether it is read depends on a value on the device, so it need not have been written.
    Scratch,    ///< A workspace. It must be there, but it is not copied and its bytes mean nothing.
  };
  /// Of a matrix whose first two axes are rows and columns.
  struct Triangle {
    bool upper = false;
    bool with_diagonal = true;
  };

  std::string name;  ///< As the library's manual has it, such as "A".
  const void* pointer = nullptr;
  std::uint32_t element_size = 4;
  Use use = Use::Reads;
  std::vector<Axis> axes;  ///< None for one element.
  std::string shape;       ///< For messages: "a 64 × 32 matrix with lda = 64". By default, the number of elements.
  std::string advice;      ///< For when it does not fit its allocation, or has unwritten elements.
  std::optional<Triangle> triangle;
  /// If set, `pointer` is to that many pointers in device memory, each to an array like this.
  std::optional<std::uint64_t> members;
  bool may_be_on_host = false;  ///< The call must then block.

  bool is_read() const { return use == Use::Reads || use == Use::Updates || use == Use::MayUpdate; }
  bool is_written() const { return use != Use::Reads; }
  /// Bytes from its first element to just past its last. 0 if it has none.
  std::uint64_t reach() const;
  /// Visits each stretch of neighbouring elements, as an offset and a size in bytes.
  void for_runs(const std::function<void(std::uint64_t offset, std::uint64_t size)>& visit) const;
};

/// Copies of a call's operands in the host's memory, with the same strides, in the order of Task::operands.
struct Arrays {
  std::vector<std::vector<std::byte*>> copies;

  template <class T = void>
  T* at(std::size_t operand, std::size_t member = 0) const {
    return reinterpret_cast<T*>(copies[operand][member]);
  }
};

}  // namespace wg::runtime::library
