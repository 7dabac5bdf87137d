#include <fmt/format.h>

#include <algorithm>

#include "app/model/format.hpp"
#include "app/panels/image/captured_picture.hpp"
#include "app/panels/image/filter_bar.hpp"
#include "app/panels/image/image_files.hpp"
#include "app/panels/image/picture_stage.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/legend.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

/// A buffer on one side of the divider.
struct Side {
  std::string buffer;
  CellGrid grid;
};

std::string pixel_text(Color color) {
  return fmt::format("({}, {}, {}, {})", color & 0xFF, color >> 8 & 0xFF, color >> 16 & 0xFF, color >> 24);
}

/// A lesson whose grid covers fewer threads than there are pixels gives each thread several.
Dim3 pixels_per_thread(const Lesson& lesson, LessonSetup setup, std::size_t launch, const interop::Picture& picture) {
  if (!lesson.variants[setup.variant].launches[launch].grid_follows_block()) return {};
  setup.launches[launch] = {.block = Dim3{}};
  const Dim3 cover = shape_of(lesson, setup, launch).grid;
  const auto ratio = [](std::uint32_t pixels, std::uint32_t threads) {
    return (pixels - 1) / std::max(threads, 1U) + 1;
  };
  return {ratio(picture.width(), cover.x), ratio(picture.height(), cover.y)};
}

class ImageView final : public View {
 public:
  bool needs_capture() const override { return false; }
  bool busy() const override { return session_ && session_->busy(); }

  bool update(Model& model) override {
    const bool changed = session(model).update(model);
    return select_wanted(model) || changed;
  }

  bool open_file(Model& model, const std::filesystem::path& path) override {
    if (!has_extension(path, kImageExtensions)) return false;
    session(model).open_picture(model, path);
    return true;
  }

  void draw(Model& model, Ui& ui) override {
    // An edited filter may need more than the live path gives it, such as a buffer of its own.
    const bool only_in_full = session(model).live.device() != nullptr && !session_->live.error().empty() &&
                              model.capture() && model.launcher.error().empty() && !model.launch_owed() &&
                              model.capture()->findings.empty();
    captured_shown_ = !is_live(model) || only_in_full;
    if (captured_shown_) {
      if (std::exchange(capture_number_, model.capture_number()) != model.capture_number() ||
          std::exchange(preferred_, model.buffer) != model.buffer) {
        captured_ = {};
        model.notices.attempt([&] { captured_ = pictures_of(model); });
      }
      if (captured_.after) return draw_captured(model, ui);
      captured_shown_ = false;
      if (!model.capture() && (model.launcher.busy() || model.launch_owed())) return placeholder(ui, "Running…");
    }
    if (model.course.lessons.empty()) model.notices.attempt([&] { model.course = load_course(); });
    const auto filters = filters_of(model);
    if (!is_live(model) && filters.empty()) return placeholder(ui, "This launch has no picture");
    bar_.draw(model, ui, session(model), is_live(model) ? model.document.lesson : filters.front());
    draw_live(model, ui, is_live(model) ? model.document.lesson : filters.front());
  }

 private:
  FilterSession& session(const Model& model) { return session_ ? *session_ : session_.emplace(model.wake); }

  void draw_live(Model& model, Ui& ui, const std::shared_ptr<const Lesson>& lesson) {
    session_->catch_up(model, lesson);
    LiveFilter& live = session_->live;
    const std::optional<LiveFilter::Frame> frame = live.frame();
    if (!frame) return placeholder(ui, live.error().empty() ? "Compiling…" : "Nothing was launched", live.error());

    PicturePair pair{&frame->before, &frame->after, "before", "after", BlockCover{frame->shape}};
    model.notices.attempt([&] {
      pair.cover->pixels_per_thread = pixels_per_thread(*lesson, session_->setup_for(model, *lesson), 0, frame->after);
    });
    const CellGrid grid({BufferLayout::Form::Image, frame->after.width(), 1, 4}, {.size = 4, .components = 4},
                        frame->after.bytes() / 4);
    const Side before{std::ranges::find(lesson->buffers, "picture", &LessonBuffer::fill)->name, grid};
    const auto pointer = draw_stage(model, ui, pair, before, {std::string(kFilterOutput), grid});
    if (pointer && pointer->clicked && !is_live(model)) model.notices.attempt([&] { model.open_lesson(lesson); });

    const bool simulated = live.device() == nullptr || live.device()->simulated;
    same_line_if_fits(16 * ui.em, ui.em);
    text(fmt::format("{} × {}  ·  {} {}", frame->after.width(), frame->after.height(), duration_text(frame->kernel_ms),
                     simulated ? "to simulate" : "on the GPU"),
         ui.theme.muted);
    tooltip(ui, fmt::format("The kernel alone{}. With the hand-over to OpenGL, the last frame took {}.",
                            simulated ? ", which says nothing of a GPU's speed" : ", with its guards",
                            duration_text(frame->frame_ms)));
    if (!simulated && (live.uses_interop() || live.host_copy_forced())) {
      same_line_if_fits(8 * ui.em, ui.em);
      if (bool forced = live.host_copy_forced(); checkbox(ui, "Host copy", forced)) live.force_host_copy(forced);
      tooltip(ui, "Send the pixels through host memory, to see what interop saves.");
    }
    if (live.busy() && live.progress() > 0 && frame->frame_ms > 100) paint_progress(ui, live.progress());

    if (!live.error().empty()) {
      caption(ui, "Not updated: " + live.error().substr(0, live.error().find('\n')), ui.theme.error);
    } else if (frame->faulted) {
      caption(ui, "The kernel makes a mistake, so this picture may be wrong. See Findings.", ui.theme.error);
    } else {
      explain(model, ui, pair);
    }
  }

  void draw_captured(Model& model, Ui& ui) {
    const Capture& capture = *model.capture();
    const auto side = [&](const CapturedPicture& picture) {
      return Side{capture.buffers[picture.buffer].name, picture.grid};
    };
    const Side after = side(*captured_.after);
    const Side before = captured_.before ? side(*captured_.before) : Side{"", after.grid};
    PicturePair pair{captured_.before ? &captured_.before->textures : nullptr, &captured_.after->textures,
                     before.buffer, after.buffer};
    if (capture.shape.grid.y * capture.shape.block.y > 1) pair.cover = BlockCover{capture.shape};
    draw_stage(model, ui, pair, before, after);
    ImGui::SameLine(0, ui.em);
    text(fmt::format("{}: {} × {}", after.buffer, pair.after->width(), pair.after->height()), ui.theme.muted);
    explain(model, ui, pair);
  }

  /// The picture, and the start of the line under it.
  std::optional<PictureStage::Pointer> draw_stage(Model& model, Ui& ui, const PicturePair& pair, const Side& before,
                                                  const Side& after) {
    ImVec2 size = ImGui::GetContentRegionAvail();
    size.y -= ImGui::GetFrameHeightWithSpacing() + 2 * ImGui::GetTextLineHeight() + ImGui::GetStyle().ItemSpacing.y;
    stage_top_ = {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImVec2(size.x, ui.em / 5)};
    const auto pointer = stage_.draw(ui, size, pair, marks_of(model, before, after));
    if (pointer) {
      const Side& side = pointer->before ? before : after;
      const std::uint64_t index = side.grid.element_at(pointer->pixel).value_or(0);
      describe(model, ui, pair, *pointer, side.buffer, index);
      if (pointer->clicked) wanted_ = {side.buffer, index};
    }
    ImGui::BeginDisabled(!pair.cover);
    checkbox(ui, "Block grid", stage_.show_grid);
    ImGui::EndDisabled();
    return pointer;
  }

  void describe(const Model& model, const Ui& ui, const PicturePair& pair, const PictureStage::Pointer& pointer,
                const std::string& name, std::uint64_t index) const {
    const auto x = static_cast<std::uint32_t>(pointer.pixel.x);
    const auto y = static_cast<std::uint32_t>(pointer.pixel.y);
    std::string value = pixel_text((pointer.before ? pair.before : pair.after)->at(x, y));
    if (captured_shown_) {
      const Buffer& buffer = model.capture()->buffers[(pointer.before ? captured_.before : captured_.after)->buffer];
      value = element_text(&(*buffer.after)[index * buffer.type.size], buffer.type);
    }
    if (!ImGui::BeginTooltip()) return;
    text(fmt::format("x = {}, y = {}", x, y), ui.theme.muted);
    {
      const WithFont mono(ui, Font::Mono, 0.95F);
      text(fmt::format("{}[{}] = {}", name, index, value));
    }
    ImGui::EndTooltip();
  }

  /// Selects the pixel that was clicked, once there is a full launch to ask about it.
  bool select_wanted(Model& model) {
    if (!wanted_) return false;
    if (model.launch_owed()) model.launch();
    if (model.launcher.busy()) return false;
    const auto [name, index] = *std::exchange(wanted_, std::nullopt);
    if (!model.capture()) return true;
    const std::vector<Buffer>& buffers = model.capture()->buffers;
    const auto buffer = std::ranges::find(buffers, name, &Buffer::name);
    if (buffer == buffers.end() || index >= buffer->elements()) return true;
    toggle_element(model.selection, {static_cast<std::size_t>(buffer - buffers.begin()), index});
    if (model.selection.element) model.show("origin");
    model.update();
    return true;
  }

  static std::optional<PixelMarks> marks_of(const Model& model, const Side& before, const Side& after) {
    if (!model.capture() || !model.selection.element) return std::nullopt;
    const std::vector<Buffer>& buffers = model.capture()->buffers;
    const std::string& name = buffers[model.selection.element->buffer].name;
    if (name != before.buffer && name != after.buffer) return std::nullopt;

    const bool input = name == before.buffer;
    PixelMarks marks{(input ? before : after).grid.cell_of(model.selection.element->index), input};
    const auto& answer = model.provenance.answer();
    if (!answer || answer->capture != model.capture() || model.launch_owed()) return marks;
    const Side& other = input ? after : before;
    for (const Element element : input ? answer->outputs : answer->inputs) {
      const Buffer& buffer = buffers[element.buffer];
      // With no input beside it, as in a game of life, an array of the same size stands in for one.
      const bool alike = other.buffer.empty() && buffer.elements() == buffers[answer->element.buffer].elements();
      if (buffer.name != other.buffer && !alike) continue;
      const CellIndex cell = other.grid.cell_of(element.index);
      if (marks.related.empty() || marks.related.back() != cell) marks.related.push_back(cell);
    }
    return marks;
  }

  void explain(const Model& model, Ui& ui, const PicturePair& pair) const {
    const auto& answer = model.provenance.answer();
    if (session_->loading()) return caption(ui, "Reading the photo…", ui.theme.muted);
    if (wanted_ || (model.selection.element && (!answer || model.launch_owed() || model.launcher.busy()))) {
      return caption(ui, "Following the pixel to its thread…", ui.theme.muted);
    }
    if (answer && model.selection.element) return caption(ui, summary_of(*answer), ui.theme.text);
    const double width = pair.after->width();
    const double height = pair.after->height();
    if (is_live(model) && pair.cover && (pair.cover->width() < width || pair.cover->height() < height)) {
      return caption(ui,
                     fmt::format("The grid reaches only {} × {} pixels. No thread writes the striped ones.",
                                 std::min(width, pair.cover->width()), std::min(height, pair.cover->height())),
                     ui.theme.warning);
    }
    caption(ui, "Click a pixel to see which thread wrote it. Scroll to zoom.", ui.theme.faint);
  }

  static void caption(Ui& ui, std::string_view words, Color color) {
    paragraph(words, color);
    ui.name("image/caption");
  }

  void paint_progress(const Ui& ui, double share) const {
    ImGui::GetWindowDrawList()->AddRectFilled(
        stage_top_.min, {stage_top_.min.x + static_cast<float>(share) * stage_top_.width(), stage_top_.max.y},
        ui.theme.accent);
  }

  std::optional<FilterSession> session_;
  FilterBar bar_;
  PictureStage stage_;
  Rect stage_top_;
  CapturedPictures captured_;
  bool captured_shown_ = false;
  std::uint64_t capture_number_ = 0;
  std::string preferred_;
  std::optional<std::pair<std::string, std::uint64_t>> wanted_;  ///< A buffer's name and an index.
};

}  // namespace

std::unique_ptr<View> make_image_view() { return std::make_unique<ImageView>(); }

}  // namespace wg::app
