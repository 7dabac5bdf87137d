#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/session/worker.hpp"
#include "engine/trace/capture.hpp"

namespace wg::app {

/// Which block of a launch reads or writes each element of its buffers.
struct Owners {
  static constexpr std::uint32_t kNobody = UINT32_MAX;
  static constexpr std::uint32_t kSeveral = UINT32_MAX - 1;

  std::shared_ptr<const Capture> capture;
  std::vector<std::vector<std::uint32_t>> blocks;  ///< By buffer and element. Empty for a buffer that nobody touches.
  std::string problem;                             ///< Why they are not known, as a clause.
};

/// Runs the launch again.
Owners find_owners(const std::shared_ptr<const Capture>& capture, Progress& progress);

/// Does that in the background.
class OwnerStudy {
 public:
  /// Starts on a capture that it has not seen. Null drops the work, since nobody looks.
  void follow(const std::shared_ptr<const Capture>& capture);
  bool update(const Background& background) { return worker_.update(background); }
  bool busy() const { return worker_.busy(); }

  /// Null until it is known for the capture that is followed.
  const std::shared_ptr<const Owners>& result() const { return result_; }

 private:
  std::shared_ptr<const Capture> capture_;
  std::shared_ptr<const Owners> result_;
  Worker worker_;
};

}  // namespace wg::app
