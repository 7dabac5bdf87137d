// A convolution is a matrix product, of the filter and a matrix that has a column for each place of the window.

#include "runtime/libraries/cudnn/layer.hpp"

#include <cblas.h>

#include <algorithm>
#include <utility>

#include "runtime/libraries/cublas/one_thread.hpp"

namespace wg::runtime::cudnn {
namespace {

/// Some pixels of the output, for any image and group. A *part* is one group of one image.
class Columns {
 public:
  Columns(const Layer& layer, std::size_t first, std::size_t count)
      : rows_(static_cast<int>(layer.filter.count(1))),
        count_(static_cast<int>(count)),
        filters_(layer.filter.sizes[0] / static_cast<int>(layer.groups)),
        input_pixels_(layer.input.pixels()),
        output_pixels_(static_cast<int>(layer.output.pixels())),
        channels_(layer.filter.channels()),
        groups_(layer.groups),
        first_(first),
        places_(layer.window.places(layer.input.sizes, layer.output.sizes, first, count)),
        matrix_(rows_ * count) {
    if (!layer.flips) return;
    // The taps in reverse order, each with its pixels still in theirs.
    std::ranges::reverse(places_);
    for (auto tap = places_.begin(); tap != places_.end(); tap += count_) std::reverse(tap, tap + count_);
  }

  void forward(std::size_t part, const Values& x, const Values& w, Values& y) {
    gather(part, x);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, filters_, count_, rows_, 1, &w[filter_at(part)], rows_,
                matrix_.data(), count_, 0, &y[output_at(part)], output_pixels_);
  }

  void backward_data(std::size_t part, const Values& w, const Values& dy, Values& dx) {
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, rows_, count_, filters_, 1, &w[filter_at(part)], rows_,
                &dy[output_at(part)], output_pixels_, 0, matrix_.data(), count_);
    for_entries(part, [&](const double& entry, std::size_t plane, int place) {
      if (place != Window::kPadding) dx[plane + place] += entry;
    });
  }

  void backward_filter(std::size_t part, const Values& x, const Values& dy, Values& dw) {
    gather(part, x);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, filters_, rows_, count_, 1, &dy[output_at(part)],
                output_pixels_, matrix_.data(), count_, 1, &dw[filter_at(part)], rows_);
  }

 private:
  std::size_t filter_at(std::size_t part) const { return part % groups_ * filters_ * rows_; }
  std::size_t output_at(std::size_t part) const { return part * filters_ * output_pixels_ + first_; }

  template <class Visit>
  void for_entries(std::size_t part, const Visit& visit) {
    double* entry = matrix_.data();
    for (std::size_t channel = part * channels_; channel < (part + 1) * channels_; ++channel) {
      for (const int place : places_) visit(*entry++, channel * input_pixels_, place);
    }
  }

  void gather(std::size_t part, const Values& x) {
    for_entries(part, [&](double& entry, std::size_t plane, int place) {
      entry = place != Window::kPadding ? x[plane + place] : 0;
    });
  }

  int rows_, count_, filters_;
  std::size_t input_pixels_;
  int output_pixels_;
  std::size_t channels_, groups_, first_;
  std::vector<int> places_;
  Values matrix_;
};

}  // namespace

Layer Layer::of(const Convolution& convolution, const Tensor& input, const Filter& filter) {
  Window window = convolution.window;
  if (filter.sizes.size() != window.pads.size() + 2) {
    refuse(fmt::format("is given a filter of {}, but a convolution in {} dimensions needs one with {}",
                       text_of(filter.sizes), window.pads.size(), window.pads.size() + 2));
  }
  window.sizes.assign(filter.sizes.begin() + 2, filter.sizes.end());
  Sizes output = window.output_of(input);
  output[1] = filter.sizes[0];
  // When it computes, cuDNN goes by the channels and not by the descriptor's group count.
  if (input.channels() % filter.channels() != 0) {
    refuse(fmt::format("is given an input with {} channels, but a filter for {}", input.channels(), filter.channels()),
           "A filter's sizes are its output channels, its input channels, its height and its width.");
  }
  const std::size_t groups = input.channels() / filter.channels();
  if (filter.sizes[0] % groups != 0) {
    refuse(
        fmt::format("is given a filter with {} output channels, which {} groups cannot share", filter.sizes[0], groups),
        fmt::format("The input has {} channels, and the filter takes {} of them at a time.", input.channels(),
                    filter.channels()));
  }
  return {input, filter, {input.type, output}, window, convolution.mode == CUDNN_CONVOLUTION, groups};
}

Values Layer::compute(Pass pass, const Values& first, const Values& second) const {
  constexpr std::size_t kEntries = std::size_t{1} << 18;
  constexpr std::size_t kFewestColumns = 64;
  const std::size_t columns_at_once = std::max(kEntries / filter.count(1), kFewestColumns);
  const cublas::OneThread one_thread;  // The products are small and many.
  const auto step = pass == Pass::Forward        ? &Columns::forward
                    : pass == Pass::BackwardData ? &Columns::backward_data
                                                 : &Columns::backward_filter;
  Values result(pass == Pass::Forward ? output.count() : pass == Pass::BackwardData ? input.count() : filter.count());
  for (std::size_t pixel = 0; pixel < output.pixels(); pixel += columns_at_once) {
    Columns columns(*this, pixel, std::min(columns_at_once, output.pixels() - pixel));
    for (std::size_t part = 0; part < input.sizes[0] * groups; ++part) (columns.*step)(part, first, second, result);
  }
  return result;
}

double Layer::multiply_adds() const {
  return static_cast<double>(output.count()) * static_cast<double>(filter.count(1));
}

std::string Layer::groups_unlike(const Convolution& convolution) const {
  if (std::cmp_equal(groups, convolution.groups)) return "";
  return fmt::format("is given an input with {} channels and a filter for {}, but a group count of {}",
                     input.channels(), filter.channels(), convolution.groups);
}

std::string Layer::text() const {
  return fmt::format("{} with a filter of {}", text_of(input.sizes), text_of(filter.sizes));
}

}  // namespace wg::runtime::cudnn
