#pragma once

#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "engine/trace/executor.hpp"

namespace wg::sim {

class BuiltinCall;

/// The launches that a grid's own threads make. CUDA lets them all wait until that grid has ended, and here they do.
class Children {
 public:
  /// Runs a function of the device's runtime, by its name without "cuda". Any worker may call it.
  void call(const BuiltinCall& call, std::string_view name);
  /// In the order of their calls, with the tail launches last. Each must end, with its own children, before the next.
  std::vector<Launch> take();

 private:
  Address prepare(const BuiltinCall& call);
  void launch(const BuiltinCall& call);

  std::mutex mutex_;
  std::map<Address, Launch> prepared_;  ///< By the buffer in which the thread is putting the arguments.
  std::vector<Launch> launched_;
  std::vector<Launch> tail_;
};

}  // namespace wg::sim
