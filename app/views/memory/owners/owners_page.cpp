#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "app/text/format.hpp"
#include "app/text/syntax.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/memory/array_card.hpp"
#include "app/views/memory/card_grid.hpp"
#include "app/views/memory/owners/block_transfers.hpp"
#include "app/views/memory/owners/owner_study.hpp"
#include "app/views/memory/owners/transfer_picture.hpp"
#include "app/views/memory/pages.hpp"

namespace wg::app {
namespace {

/// Triton's word for a block is a program instance, and its "block" is the values that an instance works on.
std::string_view block_noun(const Capture& capture) { return is_triton(capture.kernel) ? "program instance" : "block"; }

std::string block_text(const Capture& capture, std::uint64_t block) {
  const Dim3 grid = capture.shape.grid;
  return fmt::format("{} {}", block_noun(capture), position_text(grid.position_of(block), grid));
}

/// Unlike the warps' colours below it, and far from those of the next blocks.
Color color_of_block(const Theme& theme, std::uint64_t block) {
  const double place = std::fmod(static_cast<double>(block) * (std::numbers::phi - 1), 1);
  return mix(theme.panel, sequential(static_cast<float>(0.15 + 0.85 * place)), 0.5F);
}

/// Which block takes each element of the arrays, and how one block's load or store lies over its warps and lanes.
class OwnersPage final : public CaptureView {
 public:
  bool available(const Snapshot& now) const override { return now.capture() && is_triton(now.capture()->kernel); }
  bool update(const UpdateContext& context) override {
    study_.follow(context.on_stage ? context.now.capture() : nullptr);
    return study_.update(context.background);
  }
  bool busy() const override { return study_.busy(); }

  void draw_capture(const Shown& shown, Ui& ui) override {
    draw_block_choice(shown, ui);
    const std::shared_ptr<const Owners>& owners = study_.result();
    if (!owners || owners->capture != shown.selection.capture()) return placeholder(ui, "Running the launch again…");
    if (!owners->problem.empty()) {
      return placeholder(ui, "The owners cannot be shown",
                         "The launch has to run again for that, but " + owners->problem + ".");
    }
    refresh(shown, need_trace(shown, ui));
    if (arrays_.empty()) return placeholder(ui, "This launch touches no array in global memory");
    draw_arrays(shown, ui);
    ImGui::Separator();
    if (transfers_.empty()) return placeholder(ui, why_no_transfer(shown));
    draw_transfer_choice(shown, ui);
    if (std::exchange(pictured_, chosen_) != chosen_) {
      show_transfer(shown);
      ui.request_frame();
    }
    const ImVec2 room = ImGui::GetContentRegionAvail();
    picture_.draw(shown, ui, {room.x, std::max(room.y - foot_, 5 * ui.em)});
    const float top = ImGui::GetCursorPosY();
    explain_transfer(shown, ui);
    if (const float foot = ImGui::GetCursorPosY() - top; std::exchange(foot_, foot) != foot) ui.request_frame();
  }

 private:
  /// How much of an element the selected block takes.
  enum class Share : std::uint8_t { None, Sometimes, Now };

  static void draw_block_choice(const Shown& shown, Ui& ui) {
    const std::string_view noun = block_noun(shown.capture);
    const std::uint64_t last = shown.capture.shape.grid.count() - 1;
    same_line_if_fits(text_width(noun) + 4.5F * ui.em, ui.em);
    ImGui::AlignTextToFramePadding();
    text(noun, ui.theme.muted);
    ImGui::SameLine();
    if (std::uint64_t block = shown.selection.block(); number_field(ui, "owners/block", block, 0, last, 3.6F * ui.em))
      ui.send(cmd::select_warp(std::min(block, last), 0));
  }

  void refresh(const Shown& shown, const std::shared_ptr<const BlockTrace>& trace) {
    const bool is_new = std::exchange(owners_, study_.result()) != study_.result();
    if (is_new) {
      arrays_ = arrays_of(shown, nullptr);
      std::erase_if(arrays_, [&](const Array& array) { return owners_->blocks[*array.buffer()].empty(); });
      std::erase_if(cards_, [&](const auto& card) { return card.first >= owners_->blocks.size(); });
      chosen_ = 0;
      line_.reset();
    }
    if (std::exchange(trace_, trace) != trace || is_new) {
      transfers_ = trace ? transfers_of(shown.capture, *trace) : std::vector<BlockTransfer>{};
      if (trace && chosen_ >= transfers_.size()) chosen_ = 0;
      pictured_.reset();
      colour_arrays(shown);
    }
    if (transfers_.empty() || std::exchange(line_, shown.now.line) == shown.now.line) return;
    const auto is_on_line = [&](const BlockTransfer& transfer) { return line_ && place_of(shown, transfer) == line_; };
    const auto found = std::ranges::find_if(transfers_, is_on_line);
    if (found != transfers_.end() && !is_on_line(transfers_[chosen_])) chosen_ = found - transfers_.begin();
  }

  static std::optional<ptx::SourceLine> place_of(const Shown& shown, const BlockTransfer& transfer) {
    if (transfer.site.line == ptx::kNoLine) return std::nullopt;
    return shown.capture.program->module->lines[transfer.site.line];
  }

  void colour_arrays(const Shown& shown) {
    const std::uint64_t selected = shown.selection.block();
    for (const Array& array : arrays_) {
      const std::vector<std::uint32_t>& blocks = owners_->blocks[*array.buffer()];
      std::vector<Share> shares(blocks.size());
      for (std::size_t n = 0; n < transfers_.size(); ++n) {
        if (transfers_[n].buffer != array.buffer()) continue;
        for (const BlockTransfer::Holder& holder : transfers_[n].holders)
          shares[holder.element] = std::max(shares[holder.element], n == chosen_ ? Share::Now : Share::Sometimes);
      }
      const auto color = [&blocks, selected, shares = std::move(shares)](const Theme& theme, std::uint64_t element) {
        const std::uint32_t owner = blocks[element];
        if (shares[element] == Share::Now) return theme.text;
        if (shares[element] == Share::Sometimes || owner == selected) return theme.selection;
        if (owner == Owners::kNobody) return theme.raised;
        return owner == Owners::kSeveral ? theme.faint : color_of_block(theme, owner);
      };
      const auto label = [&blocks](std::uint64_t element) {
        return blocks[element] < Owners::kSeveral ? std::to_string(blocks[element]) : "";
      };
      cards_[*array.buffer()].show(array, {color, label});
    }
  }

  void draw_arrays(const Shown& shown, Ui& ui) {
    std::vector<std::string> names;
    for (const Array& array : arrays_) names.push_back(array.facts().name);
    const std::vector<std::size_t> visible = choose_cards(ui, std::move(names), alone_);
    std::vector<double> aspects;
    for (const std::size_t i : visible) aspects.push_back(cards_[*arrays_[i].buffer()].aspect(arrays_[i]));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Rect room{corner, corner + ImGui::GetContentRegionAvail() * ImVec2(1, 0.4F)};
    const std::vector<Rect> places = arrange_cards(room, aspects, ui.em);
    for (std::size_t n = 0; n < visible.size(); ++n) draw_card(shown, ui, places[n], arrays_[visible[n]]);
    ImGui::SetCursorScreenPos({room.min.x, std::floor(room.max.y + ui.em / 4)});

    const std::uint64_t block = shown.selection.block();
    Legend legend(ui);
    legend.swatch(ui.theme.selection, block_text(shown.capture, block));
    legend.swatch(ui.theme.text, "shown below");
    legend.swatch(color_of_block(ui.theme, block + 1), "another");
    legend.swatch(ui.theme.faint, "several others");
    legend.swatch(ui.theme.raised, "none");
  }

  void draw_card(const Shown& shown, Ui& ui, Rect place, const Array& array) {
    const ArrayCard::Events events = cards_[*array.buffer()].draw(ui, place, array);
    const ArrayFacts& facts = array.facts();
    if (events.title_clicked) alone_ = alone_.empty() ? facts.name : "";
    if (!events.hovered) return;
    const std::uint32_t owner = owners_->blocks[*array.buffer()][*events.hovered];
    if (events.clicked && owner < Owners::kSeveral) ui.send(cmd::select_warp(owner, 0));
    const std::string who = owner == Owners::kNobody    ? fmt::format("no {}", block_noun(shown.capture))
                            : owner == Owners::kSeveral ? fmt::format("several {}s", block_noun(shown.capture))
                                                        : block_text(shown.capture, owner);
    const std::string words =
        fmt::format("{} is taken by {}", facts.element_at(facts.base + *events.hovered * facts.type.size), who);
    ui.name("owners/" + words, place);
    if (!ImGui::BeginTooltip()) return;
    text(words);
    ImGui::EndTooltip();
  }

  std::string why_no_transfer(const Shown& shown) const {
    if (trace_) return fmt::format("This {} reads and writes no element", block_noun(shown.capture));
    return shown.selection.replay_error().empty() ? "Running it again…" : shown.selection.replay_error();
  }

  void draw_transfer_choice(const Shown& shown, Ui& ui) {
    constexpr std::array<std::string_view, 3> kVerbs{"load from", "store to", "atomic on"};
    const std::size_t before = chosen_;
    if (icon_button(ui, Icon::Left, "owners/previous", "The previous load or store"))
      chosen_ = (chosen_ + transfers_.size() - 1) % transfers_.size();
    ImGui::SameLine(0, 0);
    if (icon_button(ui, Icon::Right, "owners/next", "The next load or store"))
      chosen_ = (chosen_ + 1) % transfers_.size();
    const BlockTransfer& transfer = transfers_[chosen_];
    const std::string label =
        fmt::format("{} of {}{}: {} {}", chosen_ + 1, transfers_.size(), trace_->truncated ? " or more" : "",
                    kVerbs[static_cast<std::size_t>(transfer.kind)], shown.capture.buffers[transfer.buffer].name);
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text(label);
    ui.name("owners/" + label);
    if (transfer.site.line == ptx::kNoLine) return;
    if (chosen_ != before) ui.send(cmd::select_line(place_of(shown, transfer)));
    const WithFont mono(ui, Font::Mono, 0.95F);
    ImGui::SameLine(0, ui.em);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
    paint_code_within(ui, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                      quote_lines(*shown.capture.program)[transfer.site.line]);
  }

  void show_transfer(const Shown& shown) {
    const BlockTransfer& transfer = transfers_[chosen_];
    const Dim3 size = size_of_buffer(shown, transfer.buffer);
    picture_.show(transfer, facts_of(shown.capture, shown.capture.buffers[transfer.buffer].region),
                  size.y > 1 ? size.x : 0);
    colour_arrays(shown);
  }

  void explain_transfer(const Shown& shown, Ui& ui) const {
    {
      Legend legend(ui);
      legend.note("Numbers are lanes.");
      const std::uint64_t warps = shown.capture.shape.warps_per_block();
      if (warps > kCategories) legend.kinds("warps in turn");
      for (unsigned warp = 0; warps <= kCategories && warp < warps; ++warp)
        legend.swatch(categorical(warp), fmt::format("warp {}", warp));
    }
    paragraph(picture_.summary(), ui.theme.text);
    ui.name("owners/" + picture_.summary());
  }

  std::shared_ptr<const Owners> owners_;
  std::vector<Array> arrays_;
  std::map<std::size_t, ArrayCard> cards_;  ///< By buffer.
  std::string alone_;

  std::shared_ptr<const BlockTrace> trace_;
  std::vector<BlockTransfer> transfers_;
  std::size_t chosen_ = 0;
  std::optional<std::size_t> pictured_;
  std::optional<ptx::SourceLine> line_;  ///< What was selected when the page last followed it.
  TransferPicture picture_;
  float foot_ = 0;  ///< The height of the legend and the summary.
  OwnerStudy study_;
};

}  // namespace

std::unique_ptr<CaptureView> make_owners_page() { return std::make_unique<OwnersPage>(); }

}  // namespace wg::app
