#include "app/project/renamed_files.hpp"

#include <map>
#include <memory>
#include <vector>

namespace wg::app {
namespace {

class Renaming {
 public:
  explicit Renaming(const std::function<void(std::string&)>& rename) : rename_(rename) {}

  void apply(std::string& path) const { rename_(path); }
  void apply(ptx::SourceLine& line) const { apply(line.file); }
  void apply(ptx::SourceFile& source) const { apply(source.path); }
  void apply(ptx::Kernel& kernel) const { apply(kernel.declared_at); }
  void apply(ptx::Module& module) { apply(module.lines); }
  void apply(ptx::Program& program) { apply(program.sources, program.kernels, program.module); }
  void apply(Finding& finding) { apply(finding.place, finding.related); }
  void apply(Capture& capture) { apply(capture.program, capture.kernel, capture.findings, capture.hints); }
  void apply(HostEvent& event) { apply(event.place, event.capture); }
  void apply(HostRange& range) { apply(range.place); }
  void apply(HostTimeline& host) { apply(host.sources, host.events, host.ranges, host.findings, host.hints); }

  template <class First, class Second, class... More>
  void apply(First& first, Second& second, More&... more) {
    apply(first);
    apply(second, more...);
  }
  template <class Item>
  void apply(std::vector<Item>& items) {
    for (Item& item : items) apply(item);
  }
  /// What was shared stays shared.
  template <class Item>
  void apply(std::shared_ptr<const Item>& item) {
    if (!item) return;
    std::shared_ptr<const void>& changed = changed_[item];
    if (!changed) {
      auto copy = std::make_shared<Item>(*item);
      apply(*copy);
      changed = copy;
    }
    item = std::static_pointer_cast<const Item>(changed);
  }

 private:
  const std::function<void(std::string&)>& rename_;
  std::map<std::shared_ptr<const void>, std::shared_ptr<const void>> changed_;
};

}  // namespace

void rename_files(HostTimeline& host, const std::function<void(std::string&)>& rename) { Renaming(rename).apply(host); }

}  // namespace wg::app
