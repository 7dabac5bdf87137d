#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "runtime/core/failure.hpp"
#include "runtime/host/memory.hpp"

namespace wg::runtime {

/// Objects that a program knows by opaque pointers. Those are numbers, so a stale or wild one fails the call.
template <class Object>
class Handles {
 public:
  /// Such as "a stream" and "cudaStreamCreate".
  Handles(const char* noun, const char* maker, Status refusal = Status::InvalidHandle)
      : noun_(noun), maker_(maker), refusal_(refusal) {}

  void* add(std::shared_ptr<Object> object) {
    next_ += 16;
    objects_[next_] = std::move(object);
    return pointer_to(next_);
  }

  const std::shared_ptr<Object>& at(const void* handle, FindingKind kind = FindingKind::FailedCall) const {
    if (const auto found = objects_.find(address_of(handle)); found != objects_.end()) return found->second;
    if (const auto gone = removed_.find(address_of(handle)); gone != removed_.end()) {
      throw Failure{fmt::format("is given {} that was destroyed", noun_), "Destroy it once, after its last use.",
                    refusal_, kind, gone->second};
    }
    throw Failure{fmt::format("is given {} that was never created", noun_),
                  fmt::format("Create it first, with {}.", maker_), refusal_, kind};
  }

  bool contains(const void* handle) const { return objects_.contains(address_of(handle)); }

  void remove(const void* handle, CallSite site) {
    at(handle);
    objects_.erase(address_of(handle));
    removed_[address_of(handle)] = site;
  }

  /// For one that the program never had.
  void forget(const void* handle) { objects_.erase(address_of(handle)); }

  /// Null if it was removed.
  void* handle_of(const Object& wanted) const {
    for (const auto& [handle, object] : objects_) {
      if (object.get() == &wanted) return pointer_to(handle);
    }
    return nullptr;
  }

  std::vector<const void*> on_device(int device) const {
    std::vector<const void*> handles;
    for (const auto& [handle, object] : objects_) {
      if (object->device == device) handles.push_back(pointer_to(handle));
    }
    return handles;
  }

 private:
  const char* noun_;
  const char* maker_;
  Status refusal_;
  std::unordered_map<std::uintptr_t, std::shared_ptr<Object>> objects_;
  std::unordered_map<std::uintptr_t, CallSite> removed_;
  std::uintptr_t next_ = 0x5000;
};

}  // namespace wg::runtime
