#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>

namespace wg::analysis {

/// Something for each region that a launch uses, by the region's id. Ids grow with every allocation that a program
/// has ever made, so an array of them would make each launch slower than the last.
template <class T>
class RegionTable {
 public:
  RegionTable() = default;
  RegionTable(const RegionTable&) = delete;
  RegionTable(RegionTable&&) noexcept = default;

  /// Null if there is none. It is quick enough for every access.
  T* find(std::uint32_t id) {
    Entry* recent = recent_[id % recent_.size()];
    return recent != nullptr && recent->first == id ? &recent->second : search(id);
  }

  /// Makes it from the arguments unless it is there.
  template <class... Arguments>
  T& get(std::uint32_t id, Arguments&&... arguments) {
    return all_.try_emplace(id, std::forward<Arguments>(arguments)...).first->second;
  }

  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

 private:
  using Entry = std::pair<const std::uint32_t, T>;

  [[gnu::cold, gnu::noinline]] T* search(std::uint32_t id) {
    const auto found = all_.find(id);
    if (found == all_.end()) return nullptr;
    recent_[id % recent_.size()] = &*found;
    return &found->second;
  }

  std::map<std::uint32_t, T> all_;
  std::array<Entry*, 64> recent_{};
};

}  // namespace wg::analysis
