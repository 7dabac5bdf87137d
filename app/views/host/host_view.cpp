#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/text/format.hpp"
#include "app/text/syntax.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/host/parts.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 2> kScales{"Spread out", "To scale"};
constexpr std::size_t kLongestError = 4000;

std::string_view line_at(const HostTimeline& host, const ptx::SourceLine& place) {
  const auto file = std::ranges::find(host.sources, place.file, &ptx::SourceFile::path);
  if (file == host.sources.end()) return {};
  const std::vector<std::string_view> lines = split_lines(file->text);
  const std::string_view line = place.line - 1 < lines.size() ? lines[place.line - 1] : "";
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

std::size_t count_of(const HostTimeline& host, HostEvent::Kind kind) {
  return std::ranges::count(host.events, kind, &HostEvent::kind);
}

std::string summary_of(const HostTimeline& host) {
  std::uint64_t copied = 0;
  for (const HostEvent& event : host.events) {
    if (event.kind == HostEvent::Kind::Copy && !event.writes.empty()) copied += event.writes[0].size;
  }
  std::string words = counted(count_of(host, HostEvent::Kind::Launch), "launch");
  if (const std::size_t calls = count_of(host, HostEvent::Kind::Library))
    words += " · " + counted(calls, "library call");
  words +=
      fmt::format(" · {} copied · {} modelled", bytes_text(copied), host.modelled ? "times are" : "copies' times are");
  if (host.dropped_events != 0) words += fmt::format(" · {} not shown", counted(host.dropped_events, "later call"));
  if (host.exit_status != 0) words += fmt::format(" · exit status {}", host.exit_status);
  return words;
}

std::string_view offer_title(const Snapshot& now) {
  const bool is_script = now.document.is_script();
  if (now.playback.running) return is_script ? "Running the script…" : "Building and running the program…";
  if (!now.playback.error.empty()) return is_script ? "The script did not finish" : "The program did not finish";
  return is_script ? "This is a Python script" : "This is a whole program";
}

void draw_input(const Snapshot& now, Ui& ui) {
  std::string input = now.document.setup.program_input;
  const std::string_view label = input.empty() ? "Input…" : "Input… •";
  same_line_if_fits(text_width(label) + ui.em);
  if (button(ui, label)) ImGui::OpenPopup("input");
  tooltip(ui, now.document.is_script() ? "What the script reads with input()."
                                       : "What the program reads with scanf or std::cin.");
  if (!ImGui::BeginPopup("input")) return;
  text("Standard input, for the next run", ui.theme.muted);
  {
    const WithFont font(ui, Font::Mono);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    // Escape closes the box. It must not also throw away what was typed, as it does in ImGui.
    if (ImGui::InputTextMultiline("##input", &input, ImVec2(24, 8) * ui.em) && !ImGui::IsKeyPressed(ImGuiKey_Escape))
      ui.send(cmd::set_program_input(input));
    ui.name("program input");
  }
  if (button(ui, "Done") || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

/// A whole program: its calls on a timeline, and the host's and the devices' memory after the chosen one.
class HostView final : public View {
 public:
  /// A built-in lesson's program runs whenever its kernels do, once somebody looks.
  bool update(const UpdateContext& context) override {
    const Snapshot& now = context.now;
    if (context.on_stage && now.document.runs_unasked() && now.launch.held.empty() &&
        std::exchange(ran_for_, now.launch.version) != now.launch.version) {
      context.out.send(cmd::run_program());
    }
    return false;
  }

  void draw(const Snapshot& now, Ui& ui) override {
    const Playback& playback = now.playback;
    const Document& document = now.document;
    const bool runnable = is_runnable(document);
    if (playback.host() == nullptr && !runnable) {
      return placeholder(ui, "There is no host code here",
                         "Open a .cu file with a main, a Python script or the capture of one, to see its allocations, "
                         "copies and launches.");
    }
    if (playback.host() == nullptr || !playback.error.empty()) return draw_offer(now, ui);
    const std::shared_ptr<const Recording> recording = playback.recording;
    const HostTimeline& host = *recording->host;
    take_in(now, ui, recording);
    draw_header(now, ui, runnable);
    if (!playback.chosen) return placeholder(ui, "The program allocated, copied and launched nothing");
    const float chart_height = 0.48F * ImGui::GetContentRegionAvail().y;
    if (const auto clicked = chart_.draw(ui, host, playback.chosen, now.line, chart_height)) {
      ui.send(cmd::choose_recorded(*clicked));
    }
    draw_legend(ui);
    draw_call(now, ui, host);
    draw_host_memory(ui, host, host.events[*playback.chosen], states_);
  }

 private:
  bool is_runnable(const Document& document) {
    if (!document.is_cuda()) return document.is_script();
    if (source_ != document.source().text) has_main_ = has_main(source_ = document.source().text);
    return has_main_ || !document.variant().program.empty();
  }

  void take_in(const Snapshot& now, Ui& ui, const std::shared_ptr<const Recording>& recording) {
    const HostTimeline& host = *recording->host;
    const Playback& playback = now.playback;
    if (recording_.lock() != recording) {
      recording_ = recording;
      chart_.show(host, scale_ == 1);
      summary_ = summary_of(host);
      has_libraries_ = count_of(host, HostEvent::Kind::Library) != 0;
      has_graphs_ = count_of(host, HostEvent::Kind::Graph) != 0;
      event_.reset();
    }
    // A click on a line of the source goes to the first call there.
    if (std::exchange(line_, now.line) != now.line && line_ && playback.chosen &&
        host.events[*playback.chosen].place != line_) {
      ui.send(cmd::choose_recorded(std::ranges::find(host.events, *line_, &HostEvent::place) - host.events.begin()));
    }
    if (std::exchange(event_, playback.chosen) != playback.chosen && event_) states_ = memory_after(host, *event_);
  }

  static void draw_run_button(const Snapshot& now, Ui& ui, std::string_view label, bool primary) {
    const Playback& playback = now.playback;
    if (playback.running) {
      if (button(ui, "Stop the program")) ui.send(cmd::stop_program());
    } else if (primary ? primary_button(ui, label) : button(ui, label)) {
      ui.send(cmd::run_program());
    }
    if (!now.document.own_file()) return;
    std::string flags = now.document.setup.flags;
    std::string arguments = now.document.setup.program_arguments;
    const float width = std::floor(std::clamp((ImGui::GetWindowWidth() - 17 * ui.em) / 2, 8 * ui.em, 18 * ui.em));
    same_line_if_fits(width);
    const bool is_script = now.document.is_script();
    if (text_field(ui, "program flags", flags, is_script ? "Options" : "Files and flags", width))
      ui.send(cmd::set_flags(flags));
    tooltip(ui, is_script
                    ? "As for `warpglass exec`: --check=sample --seed=3"
                    : "As for `warpglass exec`, from this file's folder: util.cu -DN=512 -Iinclude --device-count=2");
    same_line_if_fits(width);
    if (text_field(ui, "program arguments", arguments, "Its arguments", width))
      ui.send(cmd::set_program_arguments(arguments));
    tooltip(ui, "Put double quotes around one that has spaces.");
    draw_input(now, ui);
  }

  static void draw_offer(const Snapshot& now, Ui& ui) {
    const Playback& playback = now.playback;
    const bool running = playback.running;
    ImGui::Dummy({1, ui.em});
    {
      const WithFont font(ui, Font::Bold, 1.3F);
      paragraph(offer_title(now), ui.theme.text);
    }
    if (!running && playback.error.empty()) {
      paragraph("Run it to see its allocations, copies and launches, and to look inside each launch.", ui.theme.muted);
      paragraph(
          "Its host code has not run. It will have your rights, like any program that you start, so run only code "
          "that you trust.",
          ui.theme.muted);
    }
    ImGui::Spacing();
    draw_run_button(now, ui, now.document.is_script() ? "Run the script" : "Run the program", true);
    if (playback.error.empty()) return;
    const WithFont font(ui, Font::Mono, 0.9F);
    paragraph(std::string_view(playback.error).substr(0, kLongestError), ui.theme.error);
    ui.name("program error");
  }

  void draw_header(const Snapshot& now, Ui& ui, bool runnable) {
    if (runnable) {
      draw_run_button(now, ui, "Run again", false);
      same_line_if_fits(segmented_width(ui, kScales));
    }
    if (segmented(ui, "scale", kScales, scale_)) chart_.show(*now.playback.host(), scale_ == 1);
    tooltip(ui, "Spread out shortens the longest stretches, and keeps order and overlap. The wheel zooms.");
    same_line_if_fits(text_width(summary_));
    ImGui::AlignTextToFramePadding();
    paragraph(summary_, ui.theme.muted);
  }

  void draw_legend(Ui& ui) const {
    Legend legend(ui);
    legend.swatch(ui.theme.read, "copy to a device");
    legend.swatch(ui.theme.good, "kernel");
    if (has_libraries_) legend.swatch(library_color(ui.theme), "library call");
    if (has_graphs_) legend.swatch(ui.theme.accent, "graph", Legend::Mark::Outline);
    legend.swatch(ui.theme.write, "copy to the host");
    legend.swatch(ui.theme.hovered, "allocate, free");
    legend.swatch(ui.theme.muted, "the host waits", Legend::Mark::Hatched);
  }

  static void draw_call(const Snapshot& now, Ui& ui, const HostTimeline& host) {
    const Playback& playback = now.playback;
    ImGui::Separator();
    if (icon_button(ui, Icon::Left, "previous call", "The previous call"))
      ui.send(cmd::choose_recorded(*playback.chosen - 1));
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Right, "next call", "The next call")) ui.send(cmd::choose_recorded(*playback.chosen + 1));
    const HostEvent& event = host.events[*playback.chosen];
    ImGui::SameLine();
    if (event.capture) {
      if (button(ui, "Show this launch")) {
        ui.send(cmd::choose_recorded(*playback.chosen));
        ui.send(cmd::select_line(event.capture->kernel.declared_at));
        ui.send(cmd::show(ViewId::Threads));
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

  std::string source_;
  bool has_main_ = false;

  std::uint64_t ran_for_ = 0;  ///< The LaunchState::version at which a built-in program last started.

  std::weak_ptr<const Recording> recording_;
  std::size_t scale_ = 0;
  HostChart chart_;
  std::string summary_;
  bool has_libraries_ = false;
  bool has_graphs_ = false;
  std::optional<std::size_t> event_;
  std::optional<ptx::SourceLine> line_;
  std::vector<AllocationState> states_;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Host>() {
  return std::make_unique<HostView>();
}

}  // namespace wg::app
