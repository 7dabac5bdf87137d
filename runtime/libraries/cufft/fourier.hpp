#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace wg::runtime::cufft {

/// Transforms of one length, by Eigen. Its time grows with the length's largest prime factor, so a length with a large
/// one is done as a convolution of a longer, easy length (Bluestein's algorithm).
class Fourier {
 public:
  using Complex = std::complex<double>;

  Fourier(std::size_t length, bool inverse) : length_(length), inverse_(inverse) {
    fft_.SetFlag(Eigen::FFT<double>::Unscaled);
    if (!is_easy(length)) prepare_chirp();
  }

  /// In place, on `length` values.
  void operator()(std::vector<Complex>& values) {
    if (chirp_.empty()) return transform(values, inverse_);
    for (std::size_t k = 0; k < length_; ++k) values[k] *= chirp_[k];
    values.resize(kernel_.size());
    transform(values, false);
    for (std::size_t k = 0; k < values.size(); ++k) values[k] *= kernel_[k];
    transform(values, true);
    values.resize(length_);
    for (std::size_t k = 0; k < length_; ++k) values[k] *= chirp_[k];
  }

 private:
  static bool is_easy(std::size_t length) {
    constexpr std::size_t kLargestEasyFactor = 61;
    for (std::size_t factor = 2; factor <= kLargestEasyFactor; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    return length == 1;
  }

  void prepare_chirp() {
    kernel_.resize(std::bit_ceil(2 * length_));
    const double unit = (inverse_ ? 1 : -1) * std::numbers::pi / static_cast<double>(length_);
    for (std::uint64_t k = 0; k < length_; ++k) {
      chirp_.push_back(std::polar(1.0, unit * static_cast<double>(k * k % (2 * length_))));
      kernel_[k] = kernel_[(kernel_.size() - k) % kernel_.size()] =
          std::conj(chirp_[k]) / static_cast<double>(kernel_.size());
    }
    transform(kernel_, false);
  }

  void transform(std::vector<Complex>& values, bool inverse) {
    if (values.size() == 1) return;
    spare_.resize(values.size());
    const auto count = static_cast<Eigen::Index>(values.size());
    inverse ? fft_.inv(spare_.data(), values.data(), count) : fft_.fwd(spare_.data(), values.data(), count);
    values.swap(spare_);
  }

  std::size_t length_;
  bool inverse_;
  Eigen::FFT<double> fft_;
  std::vector<Complex> chirp_, kernel_, spare_;
};

}  // namespace wg::runtime::cufft
