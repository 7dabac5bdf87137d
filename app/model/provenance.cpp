#include "app/model/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "app/model/format.hpp"
#include "app/model/thread_facts.hpp"
#include "engine/base/error.hpp"
#include "engine/run/engine.hpp"

namespace wg::app {
namespace {

void search(Provenance::Answer& answer, Progress& progress) {
  const Capture& capture = *answer.capture;
  if (!capture.totals) fail("A fast launch keeps no record of its accesses.");
  const analysis::Replay replay = [&](std::uint64_t block) -> std::shared_ptr<const BlockTrace> {
    if (progress.stop) return nullptr;
    return std::make_shared<const BlockTrace>(run::replay_block(capture, block, &progress));
  };
  const analysis::Element element{static_cast<std::uint32_t>(answer.element.buffer), answer.element.index};
  answer.wrote = analysis::who_wrote(capture, element, replay);
  if (answer.wrote) {
    for (const analysis::Element input : answer.wrote->elements) answer.inputs.push_back({input.buffer, input.index});
  }
  answer.readers = analysis::who_read(capture, element, replay);
  for (const analysis::ThreadAccess& read : answer.readers.reads) {
    if (const auto output = output_of(capture, read.thread)) answer.outputs.push_back(*output);
  }
}

std::string writer_text(const Provenance::Answer& answer) {
  const Capture& capture = *answer.capture;
  const analysis::ThreadAccess& write = answer.wrote->write;
  std::string words = fmt::format("{} was written by {}", element_name(capture, answer.element),
                                  thread_text(capture.shape, write.thread));
  if (write.site.line != ptx::kNoLine) {
    words += fmt::format(" on line {}", capture.program->module->lines[write.site.line].line);
  }
  std::map<std::size_t, std::uint64_t> counts;
  for (const Element input : answer.inputs) ++counts[input.buffer];
  std::vector<std::string> parts;
  for (const auto& [buffer, count] : counts) {
    parts.push_back(count == 1 ? element_name(capture, *std::ranges::find(answer.inputs, buffer, &Element::buffer))
                               : fmt::format("{} of {}", counted(count, "element"), capture.buffers[buffer].name));
  }
  return parts.empty() ? words + "." : fmt::format("{}, from {}.", words, fmt::join(parts, " and "));
}

}  // namespace

bool Provenance::update(const std::shared_ptr<const Capture>& capture, Selection& selection) {
  const std::optional<Element> wanted = capture ? selection.element : std::nullopt;
  if (wanted == element_ && (!wanted || capture == capture_.lock())) {
    const std::shared_ptr<const Answer> last = answer_;
    const bool finished = worker_.poll();
    if (answer_ != last) follow(selection);
    return finished;
  }
  capture_ = capture;
  element_ = wanted;
  answer_ = nullptr;
  worker_.cancel();
  if (wanted) {
    worker_.submit([this, capture, element = *wanted](Progress& progress) {
      const auto answer = std::make_shared<Answer>(capture, element);
      try {
        search(*answer, progress);
      } catch (const std::exception& failure) {
        answer->error = failure.what();
      }
      return [this, answer] { answer_ = answer; };
    });
  }
  return true;
}

void Provenance::follow(Selection& selection) {
  if (selection.lane && selection.thread() != followed_) return;
  if (!answer_->wrote && answer_->readers.reads.empty()) return;
  select_access(selection, *answer_->capture, answer_->wrote ? answer_->wrote->write : answer_->readers.reads.front());
  followed_ = selection.thread();
}

void toggle_element(Selection& selection, Element element) {
  selection.element = selection.element == element ? std::nullopt : std::optional(element);
  selection.lane.reset();
  selection.line.reset();
}

void select_access(Selection& selection, const Capture& capture, const analysis::ThreadAccess& access) {
  selection.select_thread(access.thread);
  if (access.site.line != ptx::kNoLine) selection.line = capture.program->module->lines[access.site.line];
}

std::string element_name(const Capture& capture, Element element) {
  return fmt::format("{}[{}]", capture.buffers[element.buffer].name, element.index);
}

std::string summary_of(const Provenance::Answer& answer) {
  if (!answer.error.empty()) return answer.error;
  const std::string name = element_name(*answer.capture, answer.element);
  const std::vector<analysis::ThreadAccess>& reads = answer.readers.reads;
  if (reads.empty()) {
    if (answer.wrote) return writer_text(answer);
    return fmt::format("No thread wrote {}{}.", name, answer.readers.complete ? ", and none read it" : "");
  }
  const std::string readers =
      reads.size() == 1 && answer.readers.complete
          ? thread_text(answer.capture->shape, reads.front().thread)
          : fmt::format("{}{}", answer.readers.complete ? "" : "at least ", counted(reads.size(), "thread"));
  return fmt::format("{} was read by {}.", answer.wrote ? writer_text(answer) + " It" : name, readers);
}

}  // namespace wg::app
