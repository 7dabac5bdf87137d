#include "app/views/memory/owners/owner_study.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/base/error.hpp"
#include "engine/run/replay_blocks.hpp"
#include "engine/trace/events.hpp"

namespace wg::app {
namespace {

class OwnerObserver final : public Observer {
 public:
  explicit OwnerObserver(Owners& owners) : owners_(owners) {}

  unsigned interests(std::uint64_t /*block*/) const override { return kAccesses; }

  void on_access(const AccessEvent& event) override {
    if (event.region->space != ptx::Space::Global) return;
    const std::optional<std::size_t> index = run::replayed_buffer(*owners_.capture, *event.region);
    if (!index) return;
    const Buffer& buffer = owners_.capture->buffers[*index];
    std::vector<std::uint32_t>& blocks = owners_.blocks[*index];
    blocks.resize(buffer.elements(), Owners::kNobody);
    const auto block = static_cast<std::uint32_t>(event.block);
    for (const unsigned lane : Lanes{event.mask}) {
      const std::uint64_t offset = event.addresses[lane] - event.region->base;
      const std::uint64_t end = std::min((offset + event.size - 1) / buffer.type.size + 1, buffer.elements());
      for (std::uint64_t element = offset / buffer.type.size; element < end; ++element) {
        std::uint32_t& owner = blocks[element];
        owner = owner == Owners::kNobody || owner == block ? block : Owners::kSeveral;
      }
    }
  }

 private:
  Owners& owners_;
};

}  // namespace

Owners find_owners(const std::shared_ptr<const Capture>& capture, Progress& progress) try {
  constexpr std::uint64_t kMostElements = 1 << 26;
  std::uint64_t elements = 0;
  for (const Buffer& buffer : capture->buffers) elements += buffer.elements();
  if (std::max(elements, capture->shape.grid.count()) > kMostElements) fail("its arrays or its grid are too large");
  Owners owners{capture, std::vector<std::vector<std::uint32_t>>(capture->buffers.size())};
  OwnerObserver observer(owners);
  run::replay_launch(*capture, observer, progress);
  return owners;
} catch (const Error& error) {
  return {.capture = capture, .problem = error.what()};
}

void OwnerStudy::follow(const std::shared_ptr<const Capture>& capture) {
  if (std::exchange(capture_, capture) == capture) return;
  result_.reset();
  worker_.cancel();
  if (!capture) return;
  worker_.submit([this, capture](Progress& progress) -> Worker::Finish {
    return [this, result = std::make_shared<const Owners>(find_owners(capture, progress))] { result_ = result; };
  });
}

}  // namespace wg::app
