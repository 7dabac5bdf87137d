#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "app/filters/live_filter.hpp"
#include "app/model/model.hpp"

namespace wg::app {

/// Keeps a LiveFilter in step with the model, and decides when the full launch that the other views need is due.
class FilterSession {
 public:
  explicit FilterSession(const Wake& wake) : live(wake), loader_(wake) {}

  /// Returns whether there is something new to draw.
  bool update(Model& model);
  /// For the frame that is being drawn: launches what has changed, and takes a quick result at once.
  void catch_up(Model& model, const std::shared_ptr<const Lesson>& lesson);
  bool busy() const { return live.busy() || loader_.busy(); }
  bool loading() const { return loader_.busy(); }

  /// Reads a photo off the UI thread and gives it to the open filter, or else to the first one.
  void open_picture(Model& model, const std::filesystem::path& path);

  /// The model's setup for the open lesson or a fresh one for another, always with a picture.
  LessonSetup setup_for(const Model& model, const Lesson& lesson);

  LiveFilter live;

 private:
  void launch_when_due(Model& model) const;

  const Lesson* lesson_ = nullptr;
  std::uint64_t launch_number_ = 0;
  std::optional<LessonPicture> built_in_;

  Worker loader_;
};

void use_built_in_picture(Model& model);
/// What to call a result: "holiday-blur.png".
std::filesystem::path result_name(const Model& model, const Lesson& filter);
/// Whether the open lesson is a filter that can run live.
bool is_live(const Model& model);
/// The course's filters, in its order.
std::vector<std::shared_ptr<const Lesson>> filters_of(const Model& model);

}  // namespace wg::app
