#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/compile/assemble.hpp"
#include "engine/trace/memory.hpp"

namespace wg::runtime {

/// A place from which the program called the runtime.
using CallSite = std::uint32_t;

/// Call stacks are cheap to keep. They become source lines only when somebody asks.
class CallSites {
 public:
  /// Tells how the user spells a file's path.
  void add_source(const compile::Unit& unit);
  /// A file of a Python script. `partial_reads` are its lines whose copy from the device it uses only in slices.
  /// Returns its number for a ScriptFrame.
  std::uint32_t add_script_source(ptx::SourceFile source, const std::vector<std::uint32_t>& partial_reads);
  /// `function` is the runtime's, if the program is inside one.
  CallSite here(std::string_view function = {});
  /// For what program_frames() gave earlier.
  CallSite at(const std::vector<Address>& frames, std::string_view function = {});

  /// The innermost line in the user's own files; line 0 of the main file if there is none.
  ptx::SourceLine line(CallSite site);
  const std::string& function(CallSite site) const { return calls_[site].function; }
  /// The variable in the nth argument of a call on that line, such as d_a in `cudaMalloc((void**)&d_a, n)`. Empty if
  /// the line doesn't show it.
  std::string argument(CallSite site, std::string_view function, unsigned nth);
  /// All of that argument.
  std::string argument_text(CallSite site, std::string_view function, unsigned nth);
  /// Whether the sources have something like `float& name`.
  bool may_be_reference(std::string_view name) const;
  /// Whether a script uses only slices of what it copies from the device there.
  bool reads_only_part(CallSite site);
  const std::vector<ptx::SourceFile>& sources() const { return sources_; }

 private:
  struct Call {
    std::string function;
    Address frame = 0;  ///< The innermost in the user's code, once it is resolved.
  };

  void resolve();
  void find_lines(const std::vector<Address>& frames);
  std::size_t place_on_line(CallSite site, std::string_view function) const;
  ptx::SourceLine in_users_terms(const ptx::SourceLine& line);

  std::vector<compile::Unit> units_;
  std::vector<ptx::SourceFile> sources_;
  std::map<std::vector<Address>, CallSite> sites_;
  std::vector<Call> calls_;
  std::vector<ptx::SourceLine> lines_;  ///< Of the sites that are resolved, which are the earliest.
  std::map<Address, ptx::SourceLine> frames_;
  std::vector<ptx::SourceLine> partial_reads_;
};

}  // namespace wg::runtime
