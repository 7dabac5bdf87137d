#include "runtime/libraries/curand/sequence.hpp"

#include <algorithm>
#include <utility>

namespace wg::runtime::curand {

std::shared_ptr<Sequence::Step> Sequence::add(Step step) {
  return waiting_.emplace_back(std::make_shared<Step>(std::move(step)));
}

void Sequence::run_before(const std::shared_ptr<Step>& step) {
  if (std::ranges::find(waiting_, step) == waiting_.end()) return;
  for (; waiting_.front() != step; waiting_.pop_front()) {
    Step& earlier = *waiting_.front();
    // If only we hold it, its call was skipped for a bad pointer, and its size may be wild.
    const bool is_wanted = waiting_.front().use_count() > 1;
    if (earlier.bytes == 0) earlier.run(generator_.get(), nullptr);
    if (earlier.bytes > 0 && is_wanted && !on_gpu_)
      earlier.run(generator_.get(), earlier.early.emplace(earlier.bytes).data());
  }
  waiting_.pop_front();
}

curandStatus_t Sequence::take_turn(const std::shared_ptr<Step>& step, void* numbers) {
  run_before(step);
  if (!step->early) return step->run(generator_.get(), numbers);
  std::ranges::copy(*std::exchange(step->early, std::nullopt), static_cast<std::byte*>(numbers));
  return CURAND_STATUS_SUCCESS;
}

}  // namespace wg::runtime::curand
