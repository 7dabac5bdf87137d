#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/races/launch_footprint.hpp"
#include "engine/trace/finding.hpp"

namespace wg::analysis {

/// A vector clock: for each stream, how many of its operations are known to be over.
struct StreamClock {
  std::map<std::uint64_t, std::uint64_t> done;

  std::uint64_t count(std::uint64_t stream) const;
  void join(const StreamClock& other);
};

/// Where an operation stands among the streams.
struct StreamOrder {
  std::uint64_t stream = 0;
  /// What is sure to be over when it ends. Its own stream's entry numbers the operation itself, from 1.
  StreamClock clock;
  /// How often the host had waited before it. What those waits were for is over too, and `clock` may leave it out.
  std::uint64_t host_waits = 0;
  std::uint64_t graph_launch = 0;  ///< Not 0 for a graph's node, and the same for all the nodes of one launch.
  bool was_captured = false;       ///< The node came from a stream.
};

/// What an operation other than a launch does to its bytes. To allocate or free them counts as a store.
enum class Transfer : std::uint8_t {
  Copy,          ///< Or a fill.
  StagedUpload,  ///< From pageable memory, by a call that seems to wait for it.
  Allocation,
  Free,
  HostFree,  ///< By a call that is in no stream.
};

/// Finds races between launches, copies and fills of different streams.
///
/// The runtime keeps a StreamClock for each stream and each event. To enqueue, it adds 1 to the stream's own entry.
/// Recording an event copies the stream's clock, waiting for one joins it, and so does each implicit wait of the
/// default stream. Operations are announced here as they are executed.
class StreamRaces {
 public:
  /// `call` is the host line. Each returns the races that the operation completes, once for each pair of lines.
  std::vector<Finding> launch(const StreamOrder& order, const std::string& kernel, const ptx::SourceLine& call,
                              LaunchFootprint footprint);
  /// One side of a copy, or a fill, of `range` in the allocation at `base`. `what` is such as "cudaMemcpyAsync".
  std::vector<Finding> transfer(const StreamOrder& order, const std::string& what, const ptx::SourceLine& call,
                                AccessKind kind, Address base, ByteRange range, Transfer role = Transfer::Copy);
  /// The host's nth wait, counted from 1, was for all up to `clock`.
  void note_wait(const StreamClock& clock, std::uint64_t nth);
  /// Forgets operations that nothing can race with any more. Call it with the host's clock once no work is queued.
  void retire(const StreamClock& over);

 private:
  struct Operation {
    std::uint64_t stream = 0;
    std::uint64_t number = 0;
    std::string what;
    ptx::SourceLine call;
    Touch touch;
    ByteRange range;  ///< Of a transfer, whose `touch` has no bytes.
    Transfer role = Transfer::Copy;
    std::uint64_t graph_launch = 0;
    bool was_captured = false;

    bool is_launch() const { return range.empty(); }
    std::string_view deed() const;
    /// The first byte on which the two would race if nothing ordered them.
    std::optional<std::uint64_t> clash_with(const Operation& other) const;
  };
  static Finding describe(const Operation& later, const Operation& earlier, std::uint64_t byte);
  bool is_before(const Operation& operation, const StreamOrder& order) const;
  void add(Operation operation, const StreamOrder& order, std::vector<Finding>& findings);

  std::map<Address, std::deque<Operation>> by_allocation_;
  /// By stream and count of operations, the first wait for that many.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> waits_;
  std::vector<std::pair<ptx::SourceLine, ptx::SourceLine>> reported_;
};

}  // namespace wg::analysis
