#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/trace/finding.hpp"

namespace wg::runtime {

/// Findings are worded for CUDA C++ and the runtime API. A dialect has other words for some of their phrases, such as
/// "`cuda.syncthreads()`" for "`__syncthreads()`".
class Dialects {
 public:
  struct Phrase {
    std::string ours;
    std::string theirs;
  };

  void add(const std::string& name, std::vector<Phrase> phrases);
  /// For the findings from now on. A name that has not been added leaves them as they are.
  void choose(std::string_view name);
  bool is_chosen() const { return chosen_ != nullptr; }
  /// At each place the longest phrase is replaced, and what replaces it is not read again.
  Finding reword(Finding finding) const;

 private:
  std::string reword(std::string_view text) const;

  std::map<std::string, std::vector<Phrase>, std::less<>> all_;
  const std::vector<Phrase>* chosen_ = nullptr;
};

}  // namespace wg::runtime
