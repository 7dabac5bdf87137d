#include "runtime/libraries/cublas/product.hpp"

#include <algorithm>

namespace wg::runtime::cublas {
namespace {

/// Where the members of one factor are among a task's arrays.
struct Place {
  Factor factor;
  std::size_t operand = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool by_pointers = false;

  const ElementType& type() const { return element_type(factor.type); }
  std::byte* member(const Arrays& arrays, std::int64_t nth) const {
    return by_pointers ? arrays.at<std::byte>(operand, nth)
                       : arrays.at<std::byte>(operand) + nth * factor.stride * type().size;
  }
  /// A member with no gaps, in the type of the arithmetic.
  template <class Wide>
  std::vector<Wide> widen(const Arrays& arrays, std::int64_t nth) const {
    std::vector<Wide> wide(rows * columns);
    const auto load = type().load;
    const std::byte* elements = member(arrays, nth);
    for (std::int64_t column = 0; column < columns; ++column) {
      for (std::int64_t row = 0; row < rows; ++row)
        wide[row + column * rows] = static_cast<Wide>(load(elements, row + column * factor.leading));
    }
    return wide;
  }
};

/// The table of cublasGemmEx, and FP8 as Lt has it.
bool fit_together(cudaDataType inputs, cudaDataType result, cudaDataType scalars) {
  if (inputs == result && (inputs == scalars || (element_type(inputs).size == 2 && scalars == CUDA_R_32F)))
    return inputs != CUDA_R_32I;
  if (inputs == CUDA_R_8I) return result == scalars && (result == CUDA_R_32I || result == CUDA_R_32F);
  if (element_type(inputs).size == 1) return scalars == CUDA_R_32F && element_type(result).wide == CUDA_R_32F;
  return element_type(inputs).size == 2 && result == CUDA_R_32F && scalars == CUDA_R_32F;
}

void require_types(const Product& product) {
  const ElementType& a = element_type(product.a.type);
  const ElementType& b = element_type(product.b.type);
  const ElementType& c = element_type(product.c.type);
  const bool are_alike = a.type == b.type || (a.size == 1 && b.size == 1 && a.wide == b.wide);
  if (are_alike && fit_together(a.type, c.type, product.scalars)) return;
  throw Refusal{CUBLAS_STATUS_NOT_SUPPORTED,
                fmt::format("cannot multiply {} by {} into {} with arithmetic in {}", a.name, b.name, c.name,
                            element_type(product.scalars).name),
                "A and B have one type. C has that type too, or that of the arithmetic."};
}

class Multiplication {
 public:
  Multiplication(Routine& routine, const Product& product, const Scalar& alpha, const Scalar& beta)
      : product_(product),
        alpha_(alpha),
        beta_(beta),
        transa_(to_cblas(product.a.operation, "transa")),
        transb_(to_cblas(product.b.operation, "transb")) {
    const bool multiplies = alpha.use_of_sum() != Use::Writes;
    a_ = add(routine, product.swapped ? "B" : "A", product.a, product.m, product.k, Use::Reads);
    b_ = add(routine, product.swapped ? "A" : "B", product.b, product.k, product.n, Use::Reads);
    if (!multiplies) {
      routine.task.operands.resize(a_.operand);
      product_.k = 0;
    }
    if (!product.d) {
      c_ = d_ = add(routine, "C", product.c, product.m, product.n, beta.use_of_sum());
    } else {
      if (beta.use_of_sum() != Use::Writes) c_ = add(routine, "C", product.c, product.m, product.n, Use::Reads);
      d_ = add(routine, "D", *product.d, product.m, product.n, Use::Writes);
    }
    const Epilogue& epilogue = product.epilogue;
    if (epilogue.bias != nullptr) {
      bias_ = routine.add({.name = "the bias",
                           .pointer = epilogue.bias,
                           .element_size = element_type(epilogue.bias_type).size,
                           .axes = {{static_cast<std::uint64_t>(product.swapped ? product.n : product.m)}}});
    }
    for (const void* scale : epilogue.scales) scales_.push_back(routine.add({.name = "a scale", .pointer = scale}));
  }

  void operator()(const Arrays& arrays) const {
    const cudaDataType type = product_.a.type;
    const bool is_plain = !product_.d && type == product_.c.type;
    for (std::int64_t nth = 0; nth < product_.count; ++nth) {
      if (type == CUDA_C_32F) {
        multiply<cuComplex>(arrays, nth);
      } else if (type == CUDA_C_64F) {
        multiply<cuDoubleComplex>(arrays, nth);
      } else if (element_type(type).wide == CUDA_R_64F) {
        is_plain&& type == CUDA_R_64F ? multiply<double>(arrays, nth) : multiply_widened<double>(arrays, nth);
      } else {
        is_plain&& type == CUDA_R_32F ? multiply<float>(arrays, nth) : multiply_widened<float>(arrays, nth);
      }
    }
  }

 private:
  Place add(Routine& routine, const char* name, const Factor& factor, std::int64_t rows, std::int64_t columns,
            Use use) const {
    const Matrix matrix = Matrix::before(factor.operation, {name, factor.pointer, rows, columns, factor.leading});
    Operand operand = matrix.operand(element_type(factor.type).size, use);
    operand.may_be_on_host = product_.on_host;
    if (product_.by_pointers) {
      operand.members = product_.count;
    } else if (product_.count != 1) {
      require_size(factor.stride, "a stride");
      operand.axes.push_back({static_cast<std::uint64_t>(product_.count), static_cast<std::uint64_t>(factor.stride)});
      operand.shape += fmt::format(", {} times with a stride of {}", product_.count, factor.stride);
    }
    return {factor, routine.add(std::move(operand)), matrix.rows, matrix.columns, product_.by_pointers};
  }

  template <class T>
  void multiply(const Arrays& arrays, std::int64_t nth) const {
    const auto in = [&](const Place& place) { return reinterpret_cast<T*>(place.member(arrays, nth)); };
    const Place& c = c_.value_or(d_);
    for (std::int64_t column = 0; column < product_.n && c.operand != d_.operand; ++column)
      std::copy_n(in(c) + column * c.factor.leading, product_.m, in(d_) + column * d_.factor.leading);
    const bool multiplies = product_.k != 0;
    WG_CBLAS(T, gemm)(CblasColMajor, transa_, transb_, product_.m, product_.n, product_.k, alpha_.as<T>(arrays),
                      multiplies ? in(a_) : nullptr, product_.a.leading, multiplies ? in(b_) : nullptr,
                      product_.b.leading, beta_.as<T>(arrays), in(d_), d_.factor.leading);
  }

  template <class Wide>
  void multiply_widened(const Arrays& arrays, std::int64_t nth) const {
    const auto load_scalar = element_type(product_.scalars).load;
    double alpha = load_scalar(alpha_.in(arrays), 0);
    for (const std::size_t scale : scales_) alpha *= *arrays.at<float>(scale);
    const std::int64_t m = product_.m;
    std::vector<Wide> sum = c_ ? c_->widen<Wide>(arrays, nth) : std::vector<Wide>(m * product_.n);
    const auto widened = [&](const Place& place) {
      return product_.k != 0 ? place.widen<Wide>(arrays, nth) : std::vector<Wide>();
    };
    WG_REAL_CBLAS(Wide, gemm)(CblasColMajor, transa_, transb_, m, product_.n, product_.k, static_cast<Wide>(alpha),
                              widened(a_).data(), std::max<std::int64_t>(a_.rows, 1), widened(b_).data(),
                              std::max<std::int64_t>(b_.rows, 1), static_cast<Wide>(load_scalar(beta_.in(arrays), 0)),
                              sum.data(), m);

    const Epilogue& epilogue = product_.epilogue;
    const auto load_bias = element_type(epilogue.bias_type).load;
    const auto store = d_.type().store;
    std::byte* result = d_.member(arrays, nth);
    for (std::int64_t column = 0; column < product_.n; ++column) {
      for (std::int64_t row = 0; row < m; ++row) {
        double value = sum[row + column * m];
        if (bias_) value += load_bias(arrays.at(*bias_), product_.swapped ? column : row);
        store(result, row + column * d_.factor.leading,
              epilogue.activate != nullptr ? epilogue.activate(value) : value);
      }
    }
  }

  Product product_;
  Scalar alpha_;
  Scalar beta_;
  CBLAS_TRANSPOSE transa_;
  CBLAS_TRANSPOSE transb_;
  Place a_;
  Place b_;
  std::optional<Place> c_;  ///< None if it is not read, and D takes the result.
  Place d_;
  std::optional<std::size_t> bias_;
  std::vector<std::size_t> scales_;
};

}  // namespace

PlannedProduct plan(Routine& routine, const Product& product) {
  require_size(product.m, "m");
  require_size(product.n, "n");
  require_size(product.k, "k");
  require_size(product.count, "batchCount");
  require_types(product);
  const ElementType& inputs = element_type(product.a.type);
  const Scalar alpha = routine.scalar("alpha", product.alpha, element_type(product.scalars).size);
  const Scalar beta = routine.scalar("beta", product.beta, element_type(product.scalars).size);
  Multiplication multiplication(routine, product, alpha, beta);

  product.count == 1 ? routine.set_sizes({product.m, product.n, product.k})
                     : routine.set_sizes({product.count, product.m, product.n, product.k});
  using Unit = library::Task::Unit;
  if (inputs.load == nullptr) routine.task.multiply_adds *= 4;
  routine.task.unit = inputs.size <= 2                                         ? Unit::Tensor
                      : inputs.type == CUDA_R_64F || inputs.type == CUDA_C_64F ? Unit::Double
                                                                               : Unit::Single;
  routine.task.blocks = product.on_host;
  if (product.m != 0 && product.n != 0 && product.count != 0) return {alpha, beta, std::move(multiplication)};
  routine.task.operands.clear();
  return {alpha, beta, [](const Arrays&) {}};
}

cudaDataType scalars_for(cublasComputeType_t compute, cudaDataType result) {
  const bool is_complex = result == CUDA_C_32F || result == CUDA_C_64F;
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
  if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC)
    return is_complex ? CUDA_C_64F : CUDA_R_64F;
  return is_complex ? CUDA_C_32F : CUDA_R_32F;
}

}  // namespace wg::runtime::cublas
