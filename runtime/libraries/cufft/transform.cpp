#include "runtime/libraries/cufft/transform.hpp"

#include <span>

#include "engine/portable/numbers.hpp"
#include "runtime/libraries/cufft/fourier.hpp"

namespace wg::runtime::cufft {
namespace {

using Complex = Fourier::Complex;
using library::Axis;
using portable::Half;

/// Where each element of one transform is, in the order of its indices.
std::vector<std::size_t> places_of(std::span<const Axis> axes) {
  std::vector<std::size_t> places{0};
  for (const Axis axis : axes) {
    std::vector<std::size_t> finer;
    finer.reserve(places.size() * axis.count);
    for (const std::size_t start : places) {
      for (std::size_t index = 0; index < axis.count; ++index) finer.push_back(start + index * axis.stride);
    }
    places = std::move(finer);
  }
  return places;
}

/// One member of a batch, as packed complex numbers.
class Grid {
 public:
  explicit Grid(const Transform& transform) : kind_(transform.kind) {
    const bool from_half = kind_ == Kind::ToReal;
    const auto& whole = from_half ? transform.output : transform.input;
    for (const Axis axis : std::span(whole).subspan(1)) {
      lengths_.push_back(axis.count);
      fouriers_.emplace_back(axis.count, transform.inverse);
    }
    width_ = (from_half ? transform.input : transform.output).back().count;
  }

  void transform(std::vector<Complex>& values) {
    if (kind_ != Kind::ToReal) along_rows(values, lengths_.back(), width_);
    std::size_t stride = width_;
    for (std::size_t axis = lengths_.size() - 1; axis-- > 0; stride *= lengths_[axis]) along(values, axis, stride);
    if (kind_ == Kind::ToReal) along_rows(values, width_, lengths_.back());
  }

 private:
  /// The transform of real numbers is symmetric, so half of each row stands for all of it.
  void along_rows(std::vector<Complex>& values, std::size_t old_width, std::size_t new_width) {
    const std::size_t length = lengths_.back();
    results_.clear();
    for (auto row = values.begin(); row != values.end(); row += old_width) {
      line_.assign(row, row + old_width);
      for (std::size_t k = old_width; k < length; ++k) line_.push_back(std::conj(row[length - k]));
      fouriers_.back()(line_);
      results_.insert(results_.end(), line_.begin(), line_.begin() + new_width);
    }
    values.swap(results_);
  }

  void along(std::vector<Complex>& values, std::size_t axis, std::size_t stride) {
    const std::size_t length = lengths_[axis];
    line_.resize(length);
    for (std::size_t slab = 0; slab < values.size(); slab += length * stride) {
      for (std::size_t first = slab; first < slab + stride; ++first) {
        for (std::size_t k = 0; k < length; ++k) line_[k] = values[first + k * stride];
        fouriers_[axis](line_);
        for (std::size_t k = 0; k < length; ++k) values[first + k * stride] = line_[k];
      }
    }
  }

  Kind kind_;
  std::vector<std::size_t> lengths_;
  std::size_t width_;  ///< Of a row on the complex side.
  std::vector<Fourier> fouriers_;
  std::vector<Complex> line_, results_;
};

template <class Real>
void compute_as(const Transform& transform, const Real* from, Real* to) {
  const std::vector<std::size_t> reads = places_of(std::span(transform.input).subspan(1));
  const std::vector<std::size_t> writes = places_of(std::span(transform.output).subspan(1));
  const auto real = [&](std::size_t at) { return static_cast<double>(from[at]); };
  Grid grid(transform);
  std::vector<Complex> values;
  for (std::size_t member = 0; member < transform.input[0].count; ++member) {
    values.clear();
    for (const std::size_t place : reads) {
      const std::size_t at = member * transform.input[0].stride + place;
      values.push_back(transform.kind == Kind::FromReal ? Complex(real(at)) : Complex(real(2 * at), real(2 * at + 1)));
    }
    grid.transform(values);
    for (std::size_t nth = 0; nth < values.size(); ++nth) {
      const std::size_t at = member * transform.output[0].stride + writes[nth];
      to[transform.kind == Kind::ToReal ? at : 2 * at] = static_cast<Real>(values[nth].real());
      if (transform.kind != Kind::ToReal) to[2 * at + 1] = static_cast<Real>(values[nth].imag());
    }
  }
}

}  // namespace

void Transform::compute(const void* from, void* to) const {
  switch (precision) {
    case Precision::Half:
      return compute_as(*this, static_cast<const Half*>(from), static_cast<Half*>(to));
    case Precision::Single:
      return compute_as(*this, static_cast<const float*>(from), static_cast<float*>(to));
    case Precision::Double:
      return compute_as(*this, static_cast<const double*>(from), static_cast<double*>(to));
  }
}

}  // namespace wg::runtime::cufft
