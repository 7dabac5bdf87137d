#include "engine/sim/memory/definedness.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "engine/base/error.hpp"

namespace wg::sim {
namespace {

/// Among as many marks as a Word has bytes.
template <class Word>
unsigned count_undefined(const std::uint8_t* marks) {
  Word word = 0;
  std::memcpy(&word, marks, sizeof word);
  if (word == std::numeric_limits<Word>::max()) return 0;
  if (word == 0) return sizeof word;
  return sizeof word - std::count(marks, marks + sizeof word, Definedness::kDefined);
}

std::uint64_t count_undefined(const std::uint8_t* marks, std::uint64_t size) {
  std::uint64_t count = 0;
  for (; size >= 8; size -= 8, marks += 8) count += count_undefined<std::uint64_t>(marks);
  if ((size & 4) != 0) count += count_undefined<std::uint32_t>(marks);
  if ((size & 2) != 0) count += count_undefined<std::uint16_t>(marks + (size & 4));
  if ((size & 1) != 0) count += count_undefined<std::uint8_t>(marks + (size & 6));
  return count;
}

}  // namespace

void Definedness::make_marks() {
  if (!marks_.empty()) return;
  const bool is_fresh = marks_.capacity() < size_;
  marks_.resize(size_);
  if (all_defined() || !is_fresh) std::memset(marks_.data(), all_defined() ? kDefined : kUnwritten, size_);
}

void Definedness::share(Tallies& tallies) {
  if (!all_defined()) make_marks();
  tallies_ = &tallies;
}

void Definedness::end_sharing() {
  for (const Tallies::Tally& tally : std::exchange(tallies_, nullptr)->by_thread) undefined_ -= tally.defined;
}

inline void Definedness::count_as_defined(std::uint64_t bytes) {
  if (tallies_ == nullptr) {
    undefined_ -= bytes;
  } else if (bytes != 0) {
    static std::atomic<unsigned> threads = 0;
    thread_local const unsigned thread = threads++;
    tallies_->by_thread[thread % tallies_->by_thread.size()].defined.fetch_add(bytes, std::memory_order_relaxed);
  }
}

bool Definedness::defined(std::uint64_t offset, std::uint64_t size) const {
  return all_defined() || (!marks_.empty() && (size == 0 || marks_[offset] == kDefined) &&
                           count_undefined(marks_.data() + offset, size) == 0);
}

std::uint64_t Definedness::defined_from_start(std::uint64_t size) const {
  std::uint64_t count = 0;
  while (count < size && at(count) == kDefined) ++count;
  return count;
}

void Definedness::define(std::uint64_t offset, std::uint64_t size) {
  if (all_defined()) return;
  if (size == size_ && tallies_ == nullptr) {
    undefined_ = 0;
    marks_.clear();
    return;
  }
  make_marks();
  const std::uint64_t undefined = count_undefined(marks_.data() + offset, size);
  if (undefined == 0) return;
  count_as_defined(undefined);
  std::memset(marks_.data() + offset, kDefined, size);
}

void Definedness::set(std::uint64_t offset, std::uint8_t mark, unsigned size) {
  if ((marks_.empty() || all_defined()) && at(offset) == mark) return;
  if (tallies_ != nullptr && all_defined()) fail("memory that threads share cannot become undefined");
  make_marks();
  std::uint64_t defined = 0;
  for (std::uint8_t& own : std::span(marks_).subspan(offset, size))
    defined += std::uint64_t{mark == kDefined} - std::uint64_t{std::exchange(own, mark) == kDefined};
  count_as_defined(defined);
}

void Definedness::copy(std::uint64_t to, const Definedness& source, std::uint64_t from, std::uint64_t size) {
  if (source.defined(from, size)) return define(to, size);
  if (source.marks_.empty() && marks_.empty() && none_defined()) return;
  make_marks();
  undefined_ -= count_undefined(marks_.data() + to, size);
  if (source.marks_.empty()) {
    std::memset(marks_.data() + to, kUnwritten, size);
  } else {
    std::memmove(marks_.data() + to, source.marks_.data() + from, size);
  }
  undefined_ += count_undefined(marks_.data() + to, size);
}

}  // namespace wg::sim
