#include "app/model/executor_comparison.hpp"

#include <algorithm>

namespace wg::app {

void ExecutorComparison::start(std::shared_ptr<const Capture> capture, std::uint64_t block) {
  capture_ = std::move(capture);
  block_ = block;
  topics_.clear();
  error_.clear();
  worker_.submit([this, repeated = capture_, block](Progress& progress) -> Worker::Finish {
    run::Request request = run::request_to_repeat(*repeated);
    request.trace_block = block;
    request.time_plain_kernel = false;
    run::Engine engine;
    return [this, topics = run::compare(engine, request, run::kFloatTolerance, &progress).topics] { topics_ = topics; };
  });
}

bool ExecutorComparison::update(const std::shared_ptr<const Capture>& shown) {
  if (capture_ && capture_ != shown) {
    worker_.cancel();
    capture_.reset();
    topics_.clear();
    error_.clear();
  }
  try {
    return worker_.poll();
  } catch (const std::exception& failure) {
    error_ = failure.what();
    return true;
  }
}

void select_difference(Selection& selection, const Capture& capture, const run::Agreement& topic, std::uint64_t block) {
  if (topic.warp) selection.select_warp(block, *topic.warp);
  if (topic.line != ptx::kNoLine) selection.line = capture.program->module->lines.at(topic.line);
  const auto buffer = std::ranges::find(capture.buffers, topic.buffer, &Buffer::name);
  if (!topic.buffer.empty() && buffer != capture.buffers.end())
    selection.element = {static_cast<std::size_t>(buffer - capture.buffers.begin()), topic.element};
}

}  // namespace wg::app
