#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "engine/timing/prediction.hpp"
#include "engine/trace/capture.hpp"

namespace wg::runtime {

/// What each of a program's kernels adds up to.
class KernelTable {
 public:
  void add(const Capture& capture, double microseconds, const timing::Prediction* prediction);
  /// For each kernel that has a prediction, that of its longest launch.
  std::string profiles() const;
  double microseconds() const;
  /// The longest first. Empty if nothing was launched.
  std::string text() const;

 private:
  struct Row {
    std::uint64_t launches = 0;
    std::uint64_t threads = 0;
    double microseconds = 0;
    Counters counters;
    double longest = 0;
    std::string profile;
  };

  std::map<std::string, Row> rows_;
  bool modelled_ = true;
  bool counted_ = false;
};

}  // namespace wg::runtime
