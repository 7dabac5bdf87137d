#pragma once

#include <cblas.h>

#include <array>
#include <optional>
#include <string>
#include <tuple>

#include "runtime/libraries/cublas/context.hpp"

// What every routine of BLAS does with its arguments.

namespace wg::runtime::cublas {

using library::Arrays;
using library::Operand;
using Use = Operand::Use;

/// A function's name as programs write it, and as the library exports it.
struct Name {
  const char* written;
  const char* exported;
};

/// One of a call's arrays.
template <class T>
struct Array {
  std::size_t operand = 0;

  T* in(const Arrays& arrays, std::size_t member = 0) const { return arrays.at<T>(operand, member); }
};

/// A number such as alpha. From the host it is read during the call, and from the device in the call's turn.
struct Scalar {
  const void* on_device = nullptr;
  std::size_t operand = 0;
  alignas(16) std::array<std::byte, 16> bytes{};

  const void* in(const Arrays& arrays) const { return on_device != nullptr ? arrays.at(operand) : bytes.data(); }
  const void* for_nvidia() const { return on_device != nullptr ? on_device : bytes.data(); }
  /// As CBLAS takes it: a real one by value, and a complex one by its address.
  template <class T>
  auto as(const Arrays& arrays) const {
    if constexpr (std::is_floating_point_v<T>) {
      return *static_cast<const T*>(in(arrays));
    } else {
      return in(arrays);
    }
  }
  /// What a call does with the array that this multiplies before it adds its result.
  Use use_of_sum() const {
    if (on_device != nullptr) return Use::MayUpdate;
    return bytes == decltype(bytes){} ? Use::Writes : Use::Updates;
  }
};

/// Where a number such as a norm goes.
template <class T>
struct Result {
  T* pointer = nullptr;
  std::optional<std::size_t> operand;  ///< If it is on the device.

  T& in(const Arrays& arrays) const { return operand ? *arrays.at<T>(*operand) : *pointer; }
};

/// A matrix in cuBLAS's order, column after column.
struct Matrix {
  std::string name;
  const void* pointer = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t leading = 0;  ///< Elements from one column to the next.
  std::optional<Operand::Triangle> triangle;

  /// The one that has this many rows and columns after `operation`.
  static Matrix before(cublasOperation_t operation, Matrix after) {
    if (operation != CUBLAS_OP_N) std::swap(after.rows, after.columns);
    return after;
  }
  /// Refuses the call if its leading dimension is too small.
  Operand operand(std::uint32_t element_size, Use use) const;
};

/// Gathers a call's task.
class Routine {
 public:
  Routine(Call& call, Name name, const Context& context);
  Routine(Call& call, Name name, cublasHandle_t handle) : Routine(call, name, context_of(call, handle)) {}

  std::size_t add(Operand operand);
  template <class T>
  Array<T> vector(const char* name, const T* pointer, int n, int increment, Use use) {
    return {add_vector(name, pointer, sizeof(T), n, increment, use)};
  }
  template <class T>
  Array<T> matrix(const Matrix& matrix, Use use) {
    return {add(matrix.operand(sizeof(T), use))};
  }
  Scalar scalar(const char* name, const void* pointer, std::uint32_t size);
  template <class T>
  Scalar scalar(const char* name, const T* pointer) {
    return scalar(name, pointer, sizeof(T));
  }
  template <class T>
  Result<T> result(T* pointer) {
    return {pointer, add_result(pointer, sizeof(T))};
  }

  /// The sizes are shown in the Host view, and their product is the number of multiplications. `T` is their type.
  template <class T>
  void set_sizes(std::initializer_list<std::int64_t> sizes) {
    set_sizes(sizes);
    constexpr bool kIsComplex = !std::is_floating_point_v<T>;
    task.multiply_adds *= kIsComplex ? 4 : 1;
    if (sizeof(T) == (kIsComplex ? 16 : 8)) task.unit = library::Task::Unit::Double;
  }
  void set_sizes(std::initializer_list<std::int64_t> sizes);

  /// `arguments` are all that follow the handle, for NVIDIA's function. Give a Scalar in place of its pointer.
  template <class... Arguments>
  void submit(std::function<void(const Arrays&)> compute, Arguments... arguments) {
    if (call_.has_nvidia()) {
      auto* function = call_.nvidia<cublasStatus_t(cublasHandle_t, decltype(plain(arguments))...)>(name_.exported);
      task.by_nvidia = [=, handle = nvidias_handle()] { return function(handle(), plain(arguments)...); };
    }
    submit_as_it_is(std::move(compute));
  }
  void submit_as_it_is(std::function<void(const Arrays&)> compute);
  /// Gives NVIDIA's handle, with this call's settings, in the call's turn.
  std::function<cublasHandle_t()> nvidias_handle();

  library::Task task;

 private:
  static const void* plain(const Scalar& scalar) { return scalar.for_nvidia(); }
  template <class T>
  static T plain(T argument)
    requires(!std::is_same_v<T, Scalar>)
  {
    return argument;
  }

  std::size_t add_vector(const char* name, const void* pointer, std::uint32_t size, int n, int increment, Use use);
  std::optional<std::size_t> add_result(void* pointer, std::uint32_t size);

  Call& call_;
  Name name_;
  Context context_;
};

/// Runs `body` with the call's Routine.
cublasStatus_t routine(Name name, cublasHandle_t handle, const std::function<void(Routine&)>& body);

/// Defines cublasNAME_v2, which has a handle and then PARAMETERS, and calls BODY with its Routine and the arguments
/// that follow. A newer function has no suffix.
#define WG_ROUTINE(NAME, BODY, PARAMETERS, ...) WG_ENTRY(cublas##NAME, cublas##NAME##_v2, BODY, PARAMETERS, __VA_ARGS__)
#define WG_NEWER_ROUTINE(NAME, BODY, PARAMETERS, ...) \
  WG_ENTRY(cublas##NAME, cublas##NAME, BODY, PARAMETERS, __VA_ARGS__)
#define WG_ENTRY(WRITTEN, EXPORTED, BODY, PARAMETERS, ...)                                                  \
  extern "C" cublasStatus_t EXPORTED(cublasHandle_t handle, WG_BARE PARAMETERS) {                           \
    return routine({#WRITTEN, #EXPORTED}, handle, [&](Routine& gathered) { BODY(gathered, __VA_ARGS__); }); \
  }
#define WG_BARE(...) __VA_ARGS__

/// The one of CBLAS's functions that is for T.
template <class T, class Single, class Double, class Complex = int, class DoubleComplex = int>
constexpr auto for_type(Single s, Double d, Complex c = 0, DoubleComplex z = 0) {
  constexpr std::size_t kNth = std::is_floating_point_v<T> ? sizeof(T) / 8 : 2 + sizeof(T) / 16;
  return std::get<kNth>(std::tuple(s, d, c, z));
}
#define WG_CBLAS(T, NAME) for_type<T>(cblas_s##NAME, cblas_d##NAME, cblas_c##NAME, cblas_z##NAME)
#define WG_REAL_CBLAS(T, NAME) for_type<T>(cblas_s##NAME, cblas_d##NAME)

// Each refuses the call if it is given none of its constants.
CBLAS_TRANSPOSE to_cblas(cublasOperation_t operation, const char* name = "trans");
CBLAS_UPLO to_cblas(cublasFillMode_t fill);
CBLAS_DIAG to_cblas(cublasDiagType_t diagonal);
CBLAS_SIDE to_cblas(cublasSideMode_t side);

inline Operand::Triangle triangle_of(cublasFillMode_t fill, cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
  return {fill == CUBLAS_FILL_MODE_UPPER, diagonal == CUBLAS_DIAG_NON_UNIT};
}

}  // namespace wg::runtime::cublas
