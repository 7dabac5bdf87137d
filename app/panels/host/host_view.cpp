#include <algorithm>
#include <array>
#include <utility>

#include "app/model/folder_listing.hpp"
#include "app/model/format.hpp"
#include "app/model/playback.hpp"
#include "app/model/syntax.hpp"
#include "app/panels/host/parts.hpp"
#include "app/panels/view.hpp"
#include "app/panels/widgets/code.hpp"
#include "app/panels/widgets/controls.hpp"
#include "app/panels/widgets/legend.hpp"
#include "app/panels/widgets/text.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 2> kScales{"Spread out", "To scale"};
constexpr std::size_t kLongestError = 4000;

bool runs_unasked(const Document& document) {
  return document.lesson && !document.setup.source && !document.variant().program.empty() &&
         is_built_in(*document.lesson);
}

std::string_view line_at(const HostTimeline& host, const ptx::SourceLine& place) {
  const auto file = std::ranges::find(host.sources, place.file, &ptx::SourceFile::path);
  if (file == host.sources.end()) return {};
  const std::vector<std::string_view> lines = split_lines(file->text);
  const std::string_view line = place.line - 1 < lines.size() ? lines[place.line - 1] : "";
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

std::string summary_of(const HostTimeline& host) {
  std::uint64_t copied = 0;
  for (const HostEvent& event : host.events) {
    if (event.kind == HostEvent::Kind::Copy && !event.writes.empty()) copied += event.writes[0].size;
  }
  const auto launches = std::ranges::count(host.events, HostEvent::Kind::Launch, &HostEvent::kind);
  std::string words = fmt::format("{} · {} copied · {} modelled", counted(launches, "launch"), bytes_text(copied),
                                  host.modelled ? "times are" : "copies' times are");
  if (host.dropped_events != 0) words += fmt::format(" · {} not shown", counted(host.dropped_events, "later call"));
  if (host.exit_status != 0) words += fmt::format(" · exit status {}", host.exit_status);
  return words;
}

/// A whole program: its calls on a timeline, and the host's and the devices' memory after the chosen one.
class HostView final : public View {
 public:
  bool needs_capture() const override { return false; }
  bool busy() const override { return playback_ && playback_->worker().busy(); }

  bool update(Model& model) override {
    playback_ = model.playback.get();
    return false;
  }

  bool open_file(Model& model, const std::filesystem::path& path) override {
    if (!has_extension(path, kCaptureExtensions)) return false;
    model.playback->open(path);
    return true;
  }

  void draw(Model& model, Ui& ui) override {
    Playback& playback = *model.playback;
    const Document& document = model.document;
    if (runs_unasked(document) && std::exchange(ran_for_, model.launch_number()) != model.launch_number()) {
      playback.run_program();
    }
    const bool runnable = is_runnable(document);
    if (playback.host() == nullptr && !runnable) {
      return placeholder(
          ui, "There is no host code here",
          "Open a .cu file with a main, or the capture of one, to see its allocations, copies and launches.");
    }
    if (playback.host() == nullptr || !playback.error().empty()) return draw_offer(model, ui);
    const std::shared_ptr<const Recording> recording = playback.recording();
    const HostTimeline& host = *recording->host;
    take_in(model, recording);
    draw_header(model, ui, runnable);
    if (!playback.chosen()) return placeholder(ui, "The program allocated, copied and launched nothing");
    const float chart_height = 0.42F * ImGui::GetContentRegionAvail().y;
    if (const auto clicked = chart_.draw(ui, host, playback.chosen(), model.selection.line, chart_height)) {
      playback.choose(*clicked);
    }
    draw_legend(ui);
    draw_call(model, ui, host);
    take_in(model, recording);
    draw_host_memory(ui, host, host.events[*playback.chosen()], states_);
  }

 private:
  bool is_runnable(const Document& document) {
    if (!document.lesson) return false;
    if (source_ != document.source().text) has_main_ = has_main(source_ = document.source().text);
    return has_main_ || !document.variant().program.empty();
  }

  void take_in(Model& model, const std::shared_ptr<const Recording>& recording) {
    const HostTimeline& host = *recording->host;
    Playback& playback = *model.playback;
    if (recording_.lock() != recording) {
      recording_ = recording;
      chart_.show(host, scale_ == 1);
      summary_ = summary_of(host);
      event_.reset();
    }
    // A click on a line of the source goes to the first call there.
    if (std::exchange(line_, model.selection.line) != model.selection.line && line_ && playback.chosen() &&
        host.events[*playback.chosen()].place != line_) {
      playback.choose(std::ranges::find(host.events, *line_, &HostEvent::place) - host.events.begin());
    }
    if (std::exchange(event_, playback.chosen()) != playback.chosen() && event_) states_ = memory_after(host, *event_);
  }

  static void draw_run_button(Model& model, Ui& ui, std::string_view label, bool primary) {
    Playback& playback = *model.playback;
    if (playback.worker().busy()) {
      if (button(ui, "Stop the program")) playback.stop();
    } else if (primary ? primary_button(ui, label) : button(ui, label)) {
      playback.run_program();
    }
    if (!model.document.own_file) return;
    LessonSetup& setup = model.document.setup;
    const float width = std::floor(std::clamp((ImGui::GetWindowWidth() - 12 * ui.em) / 2, 8 * ui.em, 18 * ui.em));
    same_line_if_fits(width);
    if (text_field(ui, "program flags", setup.flags, "More files, and flags", width)) model.launch_or_owe();
    tooltip(ui, "As for `warpglass exec`, from this file's folder: util.cu -DN=512 -Iinclude --device-count=2");
    same_line_if_fits(width);
    text_field(ui, "program arguments", setup.program_arguments, "Its arguments", width);
    tooltip(ui, "Put double quotes around one that has spaces.");
  }

  static void draw_offer(Model& model, Ui& ui) {
    const Playback& playback = *model.playback;
    const bool running = playback.worker().busy();
    ImGui::Dummy({1, ui.em});
    {
      const WithFont font(ui, Font::Bold, 1.3F);
      paragraph(running                    ? "Building and running the program…"
                : playback.error().empty() ? "This is a whole program"
                                           : "The program did not finish",
                ui.theme.text);
    }
    if (!running && playback.error().empty()) {
      paragraph("Run it to see its allocations, copies and launches, and to look inside each launch.", ui.theme.muted);
      paragraph(
          "Its host code has not run. It will have your rights, like any program that you start, so run only code "
          "that you trust.",
          ui.theme.muted);
    }
    ImGui::Spacing();
    draw_run_button(model, ui, "Run the program", true);
    if (playback.error().empty()) return;
    const WithFont font(ui, Font::Mono, 0.9F);
    paragraph(std::string_view(playback.error()).substr(0, kLongestError), ui.theme.error);
    ui.name("program error");
  }

  void draw_header(Model& model, Ui& ui, bool runnable) {
    if (runnable) {
      draw_run_button(model, ui, "Run again", false);
      same_line_if_fits(segmented_width(ui, kScales));
    }
    if (segmented(ui, "scale", kScales, scale_)) chart_.show(*model.playback->host(), scale_ == 1);
    tooltip(ui, "Spread out shortens the longest stretches, and keeps order and overlap. The wheel zooms.");
    same_line_if_fits(text_width(summary_));
    ImGui::AlignTextToFramePadding();
    paragraph(summary_, ui.theme.muted);
  }

  static void draw_legend(Ui& ui) {
    Legend legend(ui);
    legend.swatch(ui.theme.read, "copy to a device");
    legend.swatch(ui.theme.good, "kernel");
    legend.swatch(ui.theme.write, "copy to the host");
    legend.swatch(ui.theme.hovered, "allocate, free");
    legend.swatch(ui.theme.muted, "the host waits", Legend::Mark::Hatched);
  }

  static void draw_call(Model& model, Ui& ui, const HostTimeline& host) {
    Playback& playback = *model.playback;
    ImGui::Separator();
    if (icon_button(ui, Icon::Left, "previous call", "The call before")) playback.choose(*playback.chosen() - 1);
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Right, "next call", "The next call")) playback.choose(*playback.chosen() + 1);
    const HostEvent& event = host.events[*playback.chosen()];
    ImGui::SameLine();
    if (event.capture) {
      if (button(ui, "Look inside")) {
        playback.choose(*playback.chosen());
        model.selection.line = event.capture->kernel.declared_at;
        model.show("threads");
      }
      tooltip(ui, "Every other view shows this launch.");
      ImGui::SameLine();
    }
    ImGui::AlignTextToFramePadding();
    text(event.place.line != 0 ? fmt::format("line {}", event.place.line) : "", ui.theme.faint);
    ImGui::SameLine();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
    {
      const WithFont font(ui, Font::Mono);
      paint_code_within(ui, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, line_at(host, event.place));
    }
    paragraph(describe(host, event), event.error.empty() && event.ran ? ui.theme.text : ui.theme.error);
    ImGui::Spacing();
  }

  const Playback* playback_ = nullptr;
  std::string source_;
  bool has_main_ = false;

  std::uint64_t ran_for_ = 0;  ///< The launch number at which a built-in program last started.

  std::weak_ptr<const Recording> recording_;
  std::size_t scale_ = 0;
  HostChart chart_;
  std::string summary_;
  std::optional<std::size_t> event_;
  std::optional<ptx::SourceLine> line_;
  std::vector<AllocationState> states_;
};

}  // namespace

std::unique_ptr<View> make_host_view() { return std::make_unique<HostView>(); }

}  // namespace wg::app
