#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "app/session/snapshot/launch_form.hpp"
#include "app/text/format.hpp"
#include "app/ui/keys.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/launch/argument_controls.hpp"
#include "app/views/view.hpp"

namespace wg::app {
namespace {

constexpr float kLabelWidth = 2.9F;
/// A launch quicker than this shows no progress bar, so that the button does not flicker.
constexpr double kPatienceSeconds = 0.15;

void label(const Ui& ui, std::string_view words, std::string_view help, float width = kLabelWidth) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(words, ui.theme.muted);
  tooltip(ui, help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + width * ui.em);
}

/// Three fields, named "NAME.x" and so on. They go past any device's limits, so that the user can meet them.
bool edit_dim3(Ui& ui, std::string_view name, Dim3& size) {
  constexpr std::array kAxes{&Dim3::x, &Dim3::y, &Dim3::z};
  constexpr std::array kShares{0.42F, 0.32F, 0.26F};
  const float gap = std::round(ui.em / 4);
  const float room = ImGui::GetContentRegionAvail().x - 2 * gap;
  bool changed = false;
  for (std::size_t i = 0; i < kAxes.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    std::uint64_t value = size.*kAxes[i];
    const std::string_view axis = std::string_view("xyz").substr(i, 1);
    changed |= number_field(ui, fmt::format("{}.{}", name, axis), value, 1, UINT32_MAX, std::floor(room * kShares[i]));
    size.*kAxes[i] = static_cast<std::uint32_t>(value);
    if (text_width(fmt::to_string(value)) + 1.7F * ui.em < ImGui::GetItemRectSize().x) {
      const WithFont font(ui, Font::Regular, 0.85F);
      paint_text(
          {ImGui::GetItemRectMin().x + 0.3F * ui.em, (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2}, axis,
          ui.theme.faint, {0, 0.5F});
    }
    tooltip(ui, "Drag, or click and type.");
  }
  return changed;
}

void draw_programs_launch(const Snapshot& now, Ui& ui, const LaunchForm& form) {
  if (now.playback.host() == nullptr || !now.capture() || now.shown_run() != nullptr) return;
  const std::string real = launch_text(now.capture()->kernel.name, now.capture()->shape);
  const bool is_same = real == launch_text(form.kernel_name, form.shape);
  paragraph(is_same ? "This is the program's own launch. Launch tries its kernel alone."
                    : fmt::format("The views show the program's {}. Launch tries a kernel alone, as set here.", real),
            ui.theme.muted);
  ui.name("program's launch");
}

void draw_kernel_choice(const Snapshot& now, Ui& ui, const LaunchForm& form) {
  const Document& document = now.document;
  const std::vector<LaunchPlan>& launches = document.variant().launches;
  const std::shared_ptr<const ptx::Program> program = now.launch.program;
  std::vector<std::string> names;
  if (launches.size() > 1) {
    for (const LaunchPlan& launch : launches) names.push_back(fmt::format("{}. {}", names.size() + 1, launch.kernel));
    std::size_t chosen = document.launch;
    label(ui, "Kernel", "This lesson launches several kernels in turn. The views show the one chosen here.");
    if (dropdown(ui, "kernel", names, chosen, ImGui::GetContentRegionAvail().x)) ui.send(cmd::choose_launch(chosen));
  } else if (program && !program->kernels.empty() &&
             (form.kernel == nullptr || (program->kernels.size() > 1 && document.project->variants.size() == 1))) {
    for (const ptx::Kernel& kernel : program->kernels) names.push_back(kernel.name);
    std::size_t chosen = std::ranges::find(names, form.kernel_name) - names.begin();
    label(ui, "Kernel", "A __global__ function of this file.");
    if (dropdown(ui, "kernel", names, chosen, ImGui::GetContentRegionAvail().x))
      ui.send(cmd::choose_kernel(names[chosen]));
  }
}

void draw_shape(Ui& ui, const LaunchForm& form) {
  Shape shape = form.shape;
  label(ui, "Grid", "How many blocks to launch, in x, y and z.");
  if (edit_dim3(ui, "grid", shape.grid)) ui.send(cmd::set_size(&LaunchEdits::grid, shape.grid));
  label(ui, "Block", "How many threads each block has, in x, y and z.");
  if (edit_dim3(ui, "block", shape.block)) ui.send(cmd::set_size(&LaunchEdits::block, shape.block));
  bool follows = form.cover.has_value();
  if (checkbox(ui, "Grid = ceil(n / block)", follows)) ui.send(cmd::let_grid_follow(follows));
  tooltip(ui, "Launches just enough blocks to give each of n elements a thread, whatever the block's size.");
  if (!form.cover) return;
  Dim3 cover = *form.cover;
  if (form.project_covers) {
    const std::string n = "n = " + (cover.y * cover.z > 1 ? position_text(cover, cover) : grouped(cover.x));
    same_line_if_fits(text_width(n));
    return text(n, ui.theme.muted);
  }
  label(ui, "n", "How many elements there are, in x, y and z.");
  if (edit_dim3(ui, "n", cover)) ui.send(cmd::set_size(&LaunchEdits::cover, cover));
}

void draw_call(Ui& ui, const LaunchForm& form) {
  const std::string call = launch_text(form.kernel_name.empty() ? "kernel" : form.kernel_name, form.shape);
  const float room = ImGui::GetContentRegionAvail().x;
  float natural = 0;
  {
    const WithFont font(ui, Font::Mono);
    natural = text_width(call);
  }
  // A long call breaks after the kernel's name, and then shrinks.
  std::vector<std::string_view> lines{call};
  const std::size_t open = call.rfind("<<<");
  if (natural * 0.9F > room) lines = {lines[0].substr(0, open), lines[0].substr(open)};
  const float longest = static_cast<float>(std::max(lines.front().size(), lines.back().size())) * natural / call.size();
  const WithFont font(ui, Font::Mono, std::clamp(std::floor(room / longest * 16) / 16, 0.7F, 1.1F));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = std::ceil(ImGui::GetFontSize());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    paint_code_within(ui, {corner + ImVec2(0, height * i), corner + ImVec2(room + 1, height * (i + 1))}, lines[i]);
  }
  ImGui::Dummy({room, height * lines.size()});
  ui.name(call);
}

void draw_totals(Ui& ui, const LaunchForm& form) {
  if (!form.problem.empty()) {
    paragraph(form.problem, ui.theme.error);
    return ui.name("launch problem");
  }
  const WithFont font(ui, Font::Regular, 0.92F);
  const Shape& shape = form.shape;
  const std::string totals = fmt::format("{} · {} · {}", counted(shape.threads(), "thread"),
                                         counted(shape.warps(), "warp"), counted(shape.idle_lanes(), "idle lane"));
  std::string shown = totals;
  if (text_width(totals) > ImGui::GetContentRegionAvail().x)
    shown.replace(totals.rfind(" · "), std::strlen(" · "), "\n");
  paragraph(shown, ui.theme.muted);
  ui.name(totals);
}

void draw_progress(const Snapshot& now, Ui& ui, const LaunchForm& form, float height) {
  const std::uint64_t done = now.launch.blocks_done;
  const double share =
      std::min(1.0, static_cast<double>(done) / std::max(1.0, static_cast<double>(form.shape.grid.count())));
  const float stop_width = 3.6F * ui.em;
  ImGui::Dummy(
      {ImGui::GetContentRegionAvail().x - stop_width - ImGui::GetStyle().ItemSpacing.x, std::round(height * ui.em)});
  ui.name("progress");
  const Rect bar{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, ui.theme.raised, rounding);
  list.AddRectFilled(bar.min, {bar.min.x + bar.width() * static_cast<float>(share), bar.max.y},
                     mix(ui.theme.raised, ui.theme.accent, 0.45F), rounding);
  const double seconds = now.launch.seconds;
  paint_text(bar.center(), fmt::format("{} · {:.0f} s", done == 0 ? "Working" : percent(share) + " of blocks", seconds),
             ui.theme.text, {0.5F, 0.5F});
  ImGui::SameLine();
  if (primary_button(ui, "Stop", stop_width, height)) ui.send(cmd::stop_launch());
}

/// The kernel, its grid, block and arguments, and the Launch button.
class LaunchPanel final : public View {
 public:
  bool available(const Snapshot& now) const override { return now.document.project && !now.document.is_script(); }

  void draw(const Snapshot& now, Ui& ui) override {
    // A scroll bar here would narrow the footer, which would change its height, and so on for ever.
    ImGui::BeginChild("fixed", {0, 0}, 0, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const LaunchForm form = read_form(now);
    const float spacing = ImGui::GetStyle().ItemSpacing.y;
    const float room = ImGui::GetContentRegionAvail().y;
    if (ImGui::BeginChild("settings", {0, std::max(std::floor(room - footer_height_ - spacing) - 1, ui.em)})) {
      draw_programs_launch(now, ui, form);
      draw_kernel_choice(now, ui, form);
      draw_shape(ui, form);
      draw_sliders(now, ui);
      draw_more(now, ui, form);
      wanted_height_ = ImGui::GetCursorPosY() + footer_height_ + 2 + 2 * ImGui::GetStyle().WindowPadding.y;
    }
    ImGui::EndChild();

    const float top = ImGui::GetCursorPosY();
    draw_footer(now, ui, form);
    const float used = ImGui::GetCursorPosY() - top - spacing;
    if (std::exchange(footer_height_, used) != used) ui.request_frame();
    ImGui::EndChild();
    arguments_.draw_chooser(ui);
  }

  float wanted_height() const override { return wanted_height_; }

 private:
  void draw_more(const Snapshot& now, Ui& ui, const LaunchForm& form) {
    const Document& document = now.document;
    if (std::exchange(project_, document.project) != document.project) unfolded_ = document.own_file();
    if (!disclosure(ui, "Arguments and options", unfolded_)) return;
    if (form.kernel != nullptr) arguments_.draw(now, ui, *form.kernel, form.shape);

    constexpr float kWideLabel = 6.4F;
    std::uint64_t shared = form.shape.shared_bytes;
    label(ui, "Shared bytes", "Dynamic shared memory for each block: the third number between <<< and >>>.",
          kWideLabel);
    if (number_field(ui, "shared bytes", shared, 0, 1 << 20, ImGui::GetContentRegionAvail().x)) {
      ui.send(cmd::set_shared_bytes(static_cast<std::uint32_t>(shared)));
    }
    label(ui, "Schedule",
          "Picks the order in which the simulator runs blocks and warps. A kernel with a race may give another answer "
          "for each.",
          kWideLabel);
    if (std::uint64_t seed = document.setup.seed;
        number_field(ui, "schedule", seed, 0, 9999, ImGui::GetContentRegionAvail().x)) {
      ui.send(cmd::set_seed(seed));
    }
    if (document.own_file()) {
      label(ui, "Flags", "For the compiler, such as -DN=512: -D, -U, -I and -std. Folders count from this file's.",
            kWideLabel);
      if (std::string flags = document.setup.flags;
          text_field(ui, "flags", flags, "none", ImGui::GetContentRegionAvail().x)) {
        ui.send(cmd::set_flags(flags));
      }
    }
    if (button(ui, "Reset to the start")) ui.send(cmd::reset_setup());
  }

  static void draw_footer(const Snapshot& now, Ui& ui, const LaunchForm& form) {
    constexpr float kButtonHeight = 2.2F;
    draw_call(ui, form);
    draw_totals(ui, form);
    if (now.launch.running && now.launch.seconds > kPatienceSeconds) {
      return draw_progress(now, ui, form, kButtonHeight);
    }
    const float live_width = text_width("Live") + 1.4F * ui.em;
    ImGui::BeginDisabled(!form.problem.empty());
    const float width = ImGui::GetContentRegionAvail().x - live_width - ImGui::GetStyle().ItemSpacing.x;
    if (primary_button(ui, "Launch", width, kButtonHeight)) ui.send(cmd::launch());
    ImGui::EndDisabled();
    tooltip(ui, label_of(Key::Launch));
    const float middle = (ImGui::GetItemRectSize().y - ImGui::GetFrameHeight()) / 2;
    ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + std::floor(middle));
    if (bool live = now.preferences.relaunch_on_change; checkbox(ui, "Live", live)) ui.send(cmd::set_live(live));
    tooltip(ui, "Launches again at every change.");
    ImGui::EndGroup();
  }

  std::shared_ptr<const Project> project_;
  bool unfolded_ = false;
  float footer_height_ = 0;
  float wanted_height_ = 0;
  ArgumentControls arguments_;
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Launch>() {
  return std::make_unique<LaunchPanel>();
}

}  // namespace wg::app
