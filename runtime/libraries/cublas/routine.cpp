#include "runtime/libraries/cublas/routine.hpp"

#include <fmt/ranges.h>

#include <cctype>
#include <cstring>

#include "runtime/libraries/cublas/one_thread.hpp"

namespace wg::runtime::cublas {
namespace {

/// Multiplications that take one core some tens of milliseconds.
constexpr double kWorthThreads = 1e9;

constexpr const char* kRowMajor =
    "That leading dimension is the length of a row, as for a matrix that C and C++ store row after row. cuBLAS expects "
    "column after column. To multiply row-major matrices, swap A with B and m with n: "
    "`gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, B, n, A, k, &beta, C, n)`.";

}  // namespace

Operand Matrix::operand(std::uint32_t element_size, Use use) const {
  const std::string leading_name = fmt::format("ld{:c}", std::tolower(name.front()));
  const char* advice = leading == columns && leading != rows ? kRowMajor : "";
  if (leading < std::max<std::int64_t>(rows, 1)) {
    throw Refusal{
        CUBLAS_STATUS_INVALID_VALUE,
        fmt::format("is given {} = {}, but {} has {} rows and {} columns as it is stored", leading_name, leading, name,
                    rows, columns),
        *advice != 0
            ? advice
            : "A leading dimension is the distance from one column to the next, so it is at least the number of rows."};
  }
  return {.name = name,
          .pointer = pointer,
          .element_size = element_size,
          .use = use,
          .axes = {{static_cast<std::uint64_t>(rows)},
                   {static_cast<std::uint64_t>(columns), static_cast<std::uint64_t>(leading)}},
          .shape = fmt::format("a {} × {} matrix with {} = {}", rows, columns, leading_name, leading),
          .advice = advice,
          .triangle = triangle};
}

Routine::Routine(Call& call, Name name, const Context& context) : call_(call), name_(name), context_(context) {
  task.stream = context.stream;
}

std::size_t Routine::add(Operand operand) {
  task.operands.push_back(std::move(operand));
  return task.operands.size() - 1;
}

std::size_t Routine::add_vector(const char* name, const void* pointer, std::uint32_t size, int n, int increment,
                                Use use) {
  return add({.name = name,
              .pointer = pointer,
              .element_size = size,
              .use = use,
              .axes = {{static_cast<std::uint64_t>(std::max(n, 0)),
                        static_cast<std::uint64_t>(std::abs(std::int64_t{increment}))}},
              .shape = increment == 1 ? "" : fmt::format("a vector of {} with inc{} = {}", n, name, increment)});
}

Scalar Routine::scalar(const char* name, const void* pointer, std::uint32_t size) {
  Scalar scalar;
  if (context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE && pointer != nullptr) {
    scalar.on_device = pointer;
    scalar.operand = add({.name = fmt::format("{}, as CUBLAS_POINTER_MODE_DEVICE says,", name),
                          .pointer = pointer,
                          .element_size = size});
  } else {
    call_.require_host_pointer(pointer, name, CUBLAS_STATUS_INVALID_VALUE);
    std::memcpy(scalar.bytes.data(), pointer, size);
  }
  return scalar;
}

std::optional<std::size_t> Routine::add_result(void* pointer, std::uint32_t size) {
  if (context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    return add({.name = "its result, as CUBLAS_POINTER_MODE_DEVICE says,",
                .pointer = pointer,
                .element_size = size,
                .use = Use::Writes});
  call_.require_host_pointer(pointer, "its result", CUBLAS_STATUS_INVALID_VALUE);
  call_.wrote_on_host(pointer, size);
  task.blocks = true;
  return std::nullopt;
}

void Routine::set_sizes(std::initializer_list<std::int64_t> sizes) {
  task.detail = fmt::format("{}", fmt::join(sizes.begin(), sizes.end(), " × "));
  task.multiply_adds = 1;
  for (const std::int64_t size : sizes) task.multiply_adds *= static_cast<double>(std::max<std::int64_t>(size, 0));
}

void Routine::submit_as_it_is(std::function<void(const Arrays&)> compute) {
  task.compute = [compute = std::move(compute), is_small = task.multiply_adds < kWorthThreads](const Arrays& arrays) {
    std::optional<OneThread> one_thread;
    if (is_small) one_thread.emplace();
    compute(arrays);
  };
  call_.submit(std::move(task));
}

std::function<cublasHandle_t()> Routine::nvidias_handle() {
  return [&handle = call_.state<State>().nvidias, context = context_,
          create = call_.nvidia<decltype(cublasCreate_v2)>("cublasCreate_v2"),
          set_pointer_mode = call_.nvidia<decltype(cublasSetPointerMode_v2)>("cublasSetPointerMode_v2"),
          set_math = call_.nvidia<decltype(cublasSetMathMode)>("cublasSetMathMode")] {
    if (handle == nullptr) create(&handle);  // If that fails, so does the routine.
    set_pointer_mode(handle, context.pointer_mode);
    set_math(handle, context.math);
    return handle;
  };
}

cublasStatus_t routine(Name name, cublasHandle_t handle, const std::function<void(Routine&)>& body) {
  return call(name.written, [&](Call& call) {
    Routine gathered(call, name, handle);
    body(gathered);
  });
}

CBLAS_TRANSPOSE to_cblas(cublasOperation_t operation, const char* name) {
  require_choice(operation, CUBLAS_OP_C, name);
  return std::array{CblasNoTrans, CblasTrans, CblasConjTrans}[operation];
}

CBLAS_UPLO to_cblas(cublasFillMode_t fill) {
  require_choice(fill, CUBLAS_FILL_MODE_UPPER, "uplo");
  return fill == CUBLAS_FILL_MODE_UPPER ? CblasUpper : CblasLower;
}

CBLAS_DIAG to_cblas(cublasDiagType_t diagonal) {
  require_choice(diagonal, CUBLAS_DIAG_UNIT, "diag");
  return diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}

CBLAS_SIDE to_cblas(cublasSideMode_t side) {
  require_choice(side, CUBLAS_SIDE_RIGHT, "side");
  return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

}  // namespace wg::runtime::cublas
