#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/model/result_difference.hpp"
#include "app/model/worker.hpp"

namespace wg::app {

class Model;
struct Lesson;
struct LessonSetup;
struct Scene;

/// The variant and the sliders that were moved, such as "Through a tile, PAD = 2". The call shows neither.
std::string choices_in_words(const Lesson& lesson, const LessonSetup& setup);
/// Of the launch on show.
std::string choices_in_words(const Model& model);

/// Launches that the user keeps, to hold later ones against. One of them is A, and the launch on show is B.
class Pins {
 public:
  static constexpr std::size_t kMost = 6;
  struct Pin {
    std::string label;
    std::string choices;  ///< See choices_in_words.
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Scene> scene;  ///< How to make it again. Null if that cannot be done.
  };

  explicit Pins(const Wake& wake) : comparer_(wake), launcher_(wake) {}

  /// The launch on show becomes A. The oldest makes room if need be.
  void pin(const Model& model);
  /// The scene's launch becomes A once it has run. This and update() throw Error if it cannot.
  void pin_scene(const Model& model, const std::shared_ptr<const Scene>& scene);
  void choose(std::size_t index) { chosen_ = index; }
  void unpin_chosen();

  const std::vector<Pin>& all() const { return pins_; }
  std::size_t chosen() const { return chosen_; }
  /// Null while nothing is pinned.
  const Capture* a() const { return pins_.empty() ? nullptr : pins_[chosen_].capture.get(); }
  std::shared_ptr<const Scene> scene_of_a() const;
  bool has(const std::shared_ptr<const Capture>& capture) const;
  /// Of A and `b`. Null while it is being worked out.
  const ResultDifference* difference(const std::shared_ptr<const Capture>& b);

  bool update();
  bool busy() const { return comparer_.busy() || launcher_.busy(); }
  /// A scene's launch is on its way to be A.
  bool awaits_a() const { return awaited_ != nullptr; }

 private:
  void add(Pin pin);

  std::vector<Pin> pins_;
  std::size_t chosen_ = 0;
  unsigned pinned_so_far_ = 0;
  std::pair<std::shared_ptr<const Capture>, std::shared_ptr<const Capture>> compared_;
  std::optional<ResultDifference> difference_;
  std::shared_ptr<const Scene> awaited_;
  Worker comparer_;
  Worker launcher_;
};

}  // namespace wg::app
