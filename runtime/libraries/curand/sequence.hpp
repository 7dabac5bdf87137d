#pragma once

#include <curand.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace wg::runtime::curand {

/// One of NVIDIA's generators, and the calls on it that have not had their turn. Which numbers a call gets depends on
/// the order of the calls, but the streams may run them in another.
class Sequence {
 public:
  struct Step {
    std::function<curandStatus_t(curandGenerator_t generator, void* numbers)> run;
    std::size_t bytes = 0;                        ///< 0 for a change of settings.
    std::optional<std::vector<std::byte>> early;  ///< Its numbers, if a later step had its turn first.
  };

  Sequence(curandGenerator_t generator, decltype(curandDestroyGenerator)* destroy, bool on_gpu)
      : generator_(generator, destroy), on_gpu_(on_gpu) {}

  bool is_on_gpu() const { return on_gpu_; }
  std::shared_ptr<Step> add(Step step);
  /// A step in a graph has many turns, and gets new numbers in each.
  curandStatus_t take_turn(const std::shared_ptr<Step>& step, void* numbers);

 private:
  void run_before(const std::shared_ptr<Step>& step);

  std::unique_ptr<curandGenerator_st, decltype(curandDestroyGenerator)*> generator_;
  bool on_gpu_;
  std::deque<std::shared_ptr<Step>> waiting_;
};

}  // namespace wg::runtime::curand
