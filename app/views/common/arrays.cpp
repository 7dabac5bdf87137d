#include "app/views/common/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <set>

#include "app/project/likely_size.hpp"
#include "app/text/format.hpp"
#include "engine/analysis/findings/phrases.hpp"
#include "engine/ptx/names.hpp"
#include "engine/trace/cluster_trace.hpp"

namespace wg::app {
namespace {

const ptx::SourceVariable* declaration_of(const ptx::Module& module, const Region& region) {
  const auto in = [&](const std::vector<ptx::Variable>& variables) -> const ptx::SourceVariable* {
    const auto found = std::ranges::find_if(variables, [&](const ptx::Variable& variable) {
      const bool dynamic = region.name.empty() && variable.external;
      return variable.space == region.space && (variable.name == region.name || dynamic);
    });
    return found != variables.end() && found->source.type.size != 0 ? &found->source : nullptr;
  };
  for (const ptx::Function& function : module.functions) {
    if (const ptx::SourceVariable* source = in(function.variables)) return source;
  }
  return in(module.variables);
}

std::optional<Dim3> declared_size(const ArrayFacts& facts, std::uint64_t elements) {
  const std::vector<std::uint64_t>& extents = facts.extents;
  if (extents.size() < 2) return std::nullopt;
  const auto width = static_cast<std::uint32_t>(std::max<std::uint64_t>(extents.back(), 1));
  const auto height = static_cast<std::uint32_t>(
      std::max<std::uint64_t>(extents.size() == 2 ? elements / width : extents[extents.size() - 2], 1));
  return Dim3{width, height, std::max(static_cast<std::uint32_t>(elements / width / height), 1U)};
}

/// As the elements lie in memory, so a transposed view has the rows of the array that it is a view of.
Dim3 size_in_memory(const ArrayFacts& facts, std::uint64_t elements) {
  std::set<std::uint64_t> steps;
  for (const ptx::Axis& axis : facts.axes) {
    const std::uint64_t step = static_cast<std::uint64_t>(std::abs(axis.stride)) / facts.type.size;
    if (axis.extent > 1 && step > 1 && elements % step == 0) steps.insert(step);
  }
  const std::uint64_t width = steps.empty() ? std::max<std::uint64_t>(elements, 1) : *steps.begin();
  const std::uint64_t slice =
      steps.size() > 1 && *std::next(steps.begin()) % width == 0 ? *std::next(steps.begin()) : elements;
  if (slice == 0) return {1};
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(slice / width),
          static_cast<std::uint32_t>(elements / slice)};
}

}  // namespace

bool same_region(const Region& a, const Region& b) { return a.space == b.space && a.base == b.base; }

std::string ArrayFacts::element_at(Address address) const {
  if (!axes.empty()) return analysis::ArrayName{.name = name, .origin = first, .axes = axes}.element(address);
  std::uint64_t index = index_at(address);
  std::string subscripts;
  for (std::size_t n = extents.size(); n > 1 && extents[n - 1] != 0; --n) {
    subscripts = fmt::format("[{}]{}", index % extents[n - 1], subscripts);
    index /= extents[n - 1];
  }
  return fmt::format("{}[{}]{}", name, index, subscripts);
}

ArrayFacts facts_of(const Capture& capture, const Region& region) {
  ArrayFacts facts{ptx::variable_name(region.name), {"unsigned int", 4, ptx::Type::U32}, region.base};
  if (facts.name.empty()) facts.name = region.space == ptx::Space::Shared ? "shared" : "memory";
  if (const ptx::SourceVariable* source = declaration_of(*capture.program->module, region)) {
    facts.name = source->name;
    if (!source->is_pointer) facts.type = source->type;
    facts.extents = source->extents;
  }
  for (const Buffer& buffer : capture.buffers) {
    if (!same_region(buffer.region, region)) continue;
    facts.name = buffer.name;
    facts.type = buffer.type;
  }
  if (capture.kernel.is_python) {
    for (analysis::ArrayName& pointer : analysis::name_pointers(analysis::context_of(capture))) {
      if (pointer.name != facts.name || !region.contains(pointer.origin)) continue;
      facts.axes = std::move(pointer.axes);
      facts.first = pointer.origin;
    }
  }
  if (const std::optional<std::uint64_t> peer = peer_of(region)) {
    const Dim3 grid = capture.shape.grid;
    facts.name = fmt::format("block {}'s {}", position_text(grid.position_of(*peer), grid), facts.name);
  }
  return facts;
}

Dim3 size_of_array(const ProjectRun* run, const Capture& capture, const Region& region) {
  const ArrayFacts facts = facts_of(capture, region);
  const std::uint64_t elements = region.size / facts.type.size;
  for (std::size_t launch = 0; run != nullptr && launch < run->captures.size(); ++launch) {
    const std::optional<Dim3> stated = run->size_of(launch, facts.name);
    if (run->captures[launch].get() == &capture && stated && stated->count() == elements) return *stated;
  }
  if (!facts.axes.empty()) return size_in_memory(facts, elements);
  if (const std::optional<Dim3> declared = declared_size(facts, elements)) return *declared;
  return region.space == ptx::Space::Shared ? Dim3{static_cast<std::uint32_t>(elements)}
                                            : likely_size(capture, elements);
}

Dim3 size_of_buffer(const Shown& shown, std::size_t buffer) {
  return size_of_array(shown.now.launch.run.get(), shown.capture, shown.capture.buffers[buffer].region);
}

Array::Array(std::shared_ptr<const Capture> capture, std::size_t buffer, Dim3 size)
    : capture_(std::move(capture)),
      buffer_(buffer),
      region_(capture_->buffers[buffer].region),
      facts_(facts_of(*capture_, region_)),
      size_(size),
      use_(capture_->totals ? capture_->totals->use_of(region_.base) : nullptr) {}

Array::Array(std::shared_ptr<const Capture> capture, const BlockTrace& trace, std::uint32_t region,
             const BlockMemory& end)
    : capture_(std::move(capture)), region_(trace.regions[region]), facts_(facts_of(*capture_, region_)) {
  size_ = size_of_array(nullptr, *capture_, region_);
  for (auto& counts : shared_counts_) counts.resize(elements() + 1);
  for (const TracedAccess& access : trace.accesses) {
    if (access.region != region) continue;
    for (const unsigned lane : Lanes{access.mask}) {
      const Address address = access.addresses[lane];
      for (auto i = facts_.index_at(address); i <= facts_.index_at(address + access.size - 1); ++i) {
        if (access.kind != AccessKind::Store) ++shared_counts_[0][i];
        if (access.kind != AccessKind::Load) ++shared_counts_[1][i];
      }
    }
  }
  go_to_step(trace, end);
  shared_end_ = stepped_;
  shared_known_ = known_;
  go_to_end();
}

void Array::go_to_step(const BlockTrace& trace, const BlockMemory& moment) {
  const Bytes* const start = buffer_ ? capture_->buffers[*buffer_].before.get() : nullptr;
  if (stepped_.empty()) {
    for (const TracedAccess& access : trace.accesses) {
      // Of another block's shared memory, a trace knows what it has read too.
      if (access.kind == AccessKind::Load && !peer_of(region_)) continue;
      if (!same_region(trace.regions[access.region], region_)) continue;
      for (const unsigned lane : Lanes{access.mask}) {
        const Address address = access.addresses[lane];
        const std::uint64_t last = std::min(facts_.index_at(address + access.size - 1), elements() - 1);
        for (auto i = facts_.index_at(address); i <= last; ++i) touched_.push_back(i);
      }
    }
    if (buffer_ && (touched_.empty() || start == nullptr)) return go_to_start();
    std::ranges::sort(touched_);
    touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
    stepped_ = start != nullptr ? *start : Bytes(region_.size);
    known_.resize(elements());
  }
  when_ = When::Step;
  const std::uint32_t size = facts_.type.size;
  for (const std::uint64_t i : touched_) {
    known_[i] = moment.read(region_, i * size, {&stepped_[i * size], size}) != BlockMemory::State::Unknown;
  }
}

void Array::go_to_start() { when_ = When::Start; }
void Array::go_to_end() { when_ = When::End; }

std::span<const std::byte> Array::bytes() const {
  if (when_ == When::Step) return stepped_;
  if (!buffer_) return shared_end_;
  const Buffer& buffer = capture_->buffers[*buffer_];
  const auto& kept = when_ == When::Start ? buffer.before : buffer.after;
  return kept ? std::span<const std::byte>(*kept) : std::span<const std::byte>();
}

bool Array::defined(std::uint64_t element) const {
  if (bytes().empty()) return false;
  if (buffer_ && capture_->buffers[*buffer_].initialized) return true;
  if (when_ != When::End) return when_ == When::Step && known_[element];
  if (!buffer_) return shared_known_[element];
  const std::vector<bool>& written = capture_->buffers[*buffer_].written;
  return !capture_->totals || (!written.empty() && written[element]);
}

double Array::count(Use use, std::uint64_t element) const {
  if (!buffer_) return shared_counts_[static_cast<int>(use)][element];
  if (use_ == nullptr) return 0;
  const ByteRange range{element * facts_.type.size, (element + 1) * facts_.type.size};
  return use == Use::Reads ? use_->reads_in(range) : use_->writes_in(range);
}

double Array::highest_count(Use use) const {
  if (!buffer_) return std::ranges::max(shared_counts_[static_cast<int>(use)]);
  if (use_ == nullptr) return 0;
  // One element from each heat cell is enough, since those that share a cell share its count.
  const std::uint64_t stride = std::max<std::uint64_t>((std::uint64_t{1} << use_->heat_shift) / facts_.type.size, 1);
  double highest = 0;
  for (std::uint64_t i = 0; i < elements(); i += stride) highest = std::max(highest, count(use, i));
  return highest;
}

std::vector<Array> arrays_of(const Shown& shown, const std::shared_ptr<const BlockTrace>& trace) {
  std::vector<Array> arrays;
  for (std::size_t i = 0; i < shown.capture.buffers.size(); ++i) {
    arrays.emplace_back(shown.selection.capture(), i, size_of_buffer(shown, i));
  }
  std::optional<BlockMemory> end;
  for (std::uint32_t i = 0; trace && i < trace->regions.size(); ++i) {
    const Region& region = trace->regions[i];
    if (region.space != ptx::Space::Shared || region.size < facts_of(shown.capture, region).type.size) continue;
    if (!end) end.emplace().seek(shown.selection.capture(), trace, std::nullopt);
    arrays.emplace_back(shown.selection.capture(), *trace, i, *end);
  }
  std::erase_if(arrays, [](const Array& array) { return array.elements() == 0; });
  return arrays;
}

std::optional<analysis::ThreadAccess> last_store(const BlockTrace& trace, const Region& region, Address address,
                                                 std::uint32_t step) {
  for (const TracedAccess& access : trace.accesses | std::views::reverse) {
    if (access.step > step || access.kind == AccessKind::Load) continue;
    if (!same_region(trace.regions[access.region], region)) continue;
    std::optional<analysis::ThreadAccess> found;
    for (const unsigned lane : Lanes{access.mask}) {
      if (address - access.addresses[lane] >= access.size) continue;
      const Step& at = trace.steps[access.step];
      found = {{trace.block, at.warp * kWarpSize + lane},
               access.step,
               at.site,
               access.kind,
               region.space,
               access.region,
               access.addresses[lane],
               access.size};
    }
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace wg::app
