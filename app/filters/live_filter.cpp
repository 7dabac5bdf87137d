#include "app/filters/live_filter.hpp"

#include "app/images/image.hpp"
#include "engine/base/error.hpp"

namespace wg::app {
namespace {

using namespace std::chrono_literals;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr auto kLongestWait = 60ms;
/// A launch that is out of date is stopped after this long, unless it is half done.
constexpr auto kPatience = 250ms;

}  // namespace

/// An open back end.
struct LiveFilter::Station {
  explicit Station(const run::Target& target) : executor(run::open_executor(target)), filter(*executor) {}

  std::unique_ptr<Executor> executor;
  ResidentFilter filter;
  std::string interop_problem;
};

/// One picture's textures, and what they show.
struct LiveFilter::Screen {
  std::shared_ptr<Station> station;
  std::shared_ptr<const Bytes> pixels;
  bool registered = false;
  interop::Picture before;
  std::unique_ptr<interop::Route> route;
  Shape shape;
  Outcome outcome;
  Milliseconds frame_time{};
};

LiveFilter::~LiveFilter() {
  progress_.stop = true;
  if (work_.valid()) work_.wait();
}

void LiveFilter::use(const run::Target& target) {
  if (target_ == target) return;
  target_ = target;
  must_open_ = true;
  must_launch_ = request_.has_value();
  progress_.stop = true;
}

void LiveFilter::force_host_copy(bool forced) {
  host_copy_forced_ = forced;
  must_launch_ = request_.has_value();
}

void LiveFilter::show(std::shared_ptr<const Lesson> lesson, LessonSetup setup) {
  use(setup.target);
  request_ = {std::move(lesson), std::move(setup)};
  must_launch_ = true;
}

void LiveFilter::save(std::filesystem::path path, std::function<void(const std::string&)> done) {
  save_path_ = std::move(path);
  saved_ = std::move(done);
}

bool LiveFilter::update() {
  const bool was_working = work_.valid();
  if (was_working) {
    if (must_launch_ && Clock::now() - started_ > kPatience && progress() < 0.5) progress_.stop = true;
    if (!done_) return false;
    take_finished();
  }
  start_next();
  const bool quick = work_.valid() && expects_quick_launch();
  if (!quick || work_.wait_for(kLongestWait) != std::future_status::ready) return was_working;
  take_finished();
  return true;
}

bool LiveFilter::expects_quick_launch() const {
  return blocks_ != 0 && shown_ == next_ && shown_->frame_time < kLongestWait;
}

void LiveFilter::start(std::function<Sequel()> job) {
  done_ = false;
  work_ = std::async(std::launch::async, [this, job = std::move(job)] {
    Sequel sequel;
    try {
      sequel = job();
    } catch (const std::exception& error) {
      sequel = [this, message = std::string(error.what())] { error_ = message; };
    }
    done_ = true;
    if (wake_) wake_();
    return sequel;
  });
}

void LiveFilter::finish() {
  while (busy()) {
    if (work_.valid()) take_finished();
    start_next();
  }
}

bool LiveFilter::busy() const { return work_.valid() || must_open_ || must_launch_ || saved_; }

double LiveFilter::progress() const {
  return blocks_ == 0 ? 0 : static_cast<double>(progress_.blocks_done) / static_cast<double>(blocks_);
}

void LiveFilter::take_finished() {
  try {
    work_.get()();
  } catch (const std::exception& error) {
    error_ = error.what();
  }
  blocks_ = 0;
}

void LiveFilter::start_next() {
  started_ = Clock::now();
  try {
    if (std::exchange(must_open_, false)) {
      start_opening();
    } else if (std::exchange(must_launch_, false)) {
      if (station_) start_launch();
    } else if (saved_) {
      start_saving();
    }
  } catch (const std::exception& error) {
    error_ = error.what();
  }
}

void LiveFilter::start_opening() {
  station_ = nullptr;
  next_ = nullptr;
  start([this, target = *target_]() -> Sequel {
    return [this, station = std::make_shared<Station>(target)] {
      station->interop_problem = interop::interop_problem(*station->executor);
      station_ = station;
    };
  });
}

std::shared_ptr<LiveFilter::Screen> LiveFilter::open_screen(const LessonPicture& picture) {
  const auto blank = [&] { return interop::Picture(picture.width, picture.height); };
  std::unique_ptr<interop::Route> route;
  try {
    if (uses_interop()) route = interop::open_registered_route(*station_->executor, blank());
  } catch (const Error& error) {
    station_->interop_problem = error.what();
  }
  if (!route) route = interop::open_host_route(*station_->executor, blank());
  auto screen = std::make_shared<Screen>(station_, picture.pixels, uses_interop(), blank(), std::move(route));
  screen->before.upload(picture.pixels->data());
  return screen;
}

void LiveFilter::start_launch() {
  const LessonPicture& picture = *request_->setup.picture;
  const Shape shape = shape_of(*request_->lesson, request_->setup, 0);
  if (!next_ || next_->pixels != picture.pixels || next_->registered != uses_interop()) next_ = open_screen(picture);
  progress_.stop = false;
  progress_.blocks_done = 0;
  blocks_ = shape.grid.count();
  if (expects_quick_launch()) next_->route->prepare();

  start([this, shape, request = *request_, &screen = *next_]() -> Sequel {
    Outcome outcome = screen.station->filter.run(*request.lesson, request.setup, screen.route->pixels(), &progress_);
    if (outcome.stopped) return [] {};
    screen.route->fetch();
    return [this, shape, &screen, outcome = std::move(outcome), worked = Clock::now() - started_] {
      const Clock::time_point resumed = Clock::now();
      try {
        screen.route->present();
      } catch (const Error& error) {
        if (!screen.registered) throw;
        screen.station->interop_problem = error.what();
        must_launch_ = true;
        return;
      }
      screen.shape = shape;
      screen.outcome = outcome;
      screen.frame_time = worked + (Clock::now() - resumed);
      shown_ = next_;
      error_.clear();
    };
  });
}

void LiveFilter::start_saving() {
  auto done = std::exchange(saved_, nullptr);
  if (!shown_ || !error_.empty()) return done("there is no result to save while the filter does not run");
  start([done, path = save_path_, &screen = *shown_]() -> Sequel {
    try {
      Image image{screen.before.width(), screen.before.height(), Bytes(screen.before.bytes())};
      screen.station->executor->read(screen.route->pixels(), image.pixels);
      write_image(path, image);
      return [done] { done(""); };
    } catch (const std::exception& error) {
      return [done, message = std::string(error.what())] { done(message); };
    }
  });
}

std::optional<LiveFilter::Frame> LiveFilter::frame() const {
  if (!shown_) return std::nullopt;
  return Frame{shown_->before,          shown_->route->picture(),   shown_->shape,
               shown_->outcome.time_ms, shown_->frame_time.count(), !shown_->outcome.faults.empty()};
}

const Device* LiveFilter::device() const { return station_ ? &station_->executor->device() : nullptr; }

bool LiveFilter::uses_interop() const { return station_ && station_->interop_problem.empty() && !host_copy_forced_; }

std::string LiveFilter::host_copy_reason() const {
  if (!station_ || uses_interop()) return "";
  return station_->interop_problem.empty() ? "you chose it in the Image view" : station_->interop_problem;
}

}  // namespace wg::app
