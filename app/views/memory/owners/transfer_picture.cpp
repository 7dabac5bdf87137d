#include "app/views/memory/owners/transfer_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "app/text/format.hpp"
#include "app/ui/widgets/text.hpp"

namespace wg::app {
namespace {

using Holder = BlockTransfer::Holder;

std::string summary_of(const BlockTransfer& transfer) {
  std::map<std::uint32_t, std::uint64_t> held;
  std::set<std::uint32_t> warps;
  std::uint64_t elements = 0;
  std::uint64_t most = 0;
  for (std::size_t n = 0; n < transfer.holders.size(); ++n) {
    const Holder& holder = transfer.holders[n];
    elements += n == 0 || transfer.holders[n - 1].element != holder.element ? 1 : 0;
    most = std::max(most, ++held[holder.thread]);
    warps.insert(holder.thread / kWarpSize);
  }
  std::string words = fmt::format("{} over {} of {}. A thread has {}{}", counted(elements, "element"),
                                  counted(held.size(), "thread"), counted(warps.size(), "warp"),
                                  most * held.size() == transfer.holders.size() ? "" : "up to ", grouped(most));
  if (transfer.widest > 1) words += fmt::format(", and moves {} with one instruction", transfer.widest);
  return words + (elements < transfer.holders.size() ? ". Several threads have the same element." : ".");
}

}  // namespace

void TransferPicture::show(BlockTransfer transfer, ArrayFacts facts, std::uint64_t width) {
  transfer_ = std::move(transfer);
  facts_ = std::move(facts);
  summary_ = summary_of(transfer_);
  lay_out(width);
  map_.invalidate();
}

void TransferPicture::lay_out(std::uint64_t width) {
  const std::vector<Holder>& holders = transfer_.holders;
  std::uint64_t origin = 0;
  const bool is_one_row = width == 0 || holders.front().element / width == holders.back().element / width;
  if (is_one_row) {  // It wraps like text.
    origin = holders.front().element;
    const std::uint64_t length = holders.back().element - origin + 1;
    const auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(length)));
    width = std::clamp<std::uint64_t>(std::bit_ceil(2 * root), kWarpSize, 8 * kWarpSize);
  }
  std::set<std::uint64_t> starts;
  std::set<std::uint64_t> offsets;
  for (const Holder& holder : holders) {
    const std::uint64_t offset = (holder.element - origin) % width;
    starts.insert(holder.element - offset);
    offsets.insert(offset);
  }
  row_starts_.assign(starts.begin(), starts.end());
  offsets_.assign(offsets.begin(), offsets.end());
}

TransferPicture::Holders TransferPicture::holders_at(CellIndex cell) const {
  if (cell.x >= offsets_.size() || cell.y >= row_starts_.size()) return {};
  return std::ranges::equal_range(transfer_.holders, row_starts_[cell.y] + offsets_[cell.x], {}, &Holder::element);
}

std::optional<std::uint32_t> TransferPicture::thread_at(CellIndex cell) const {
  const Holders holders = holders_at(cell);
  return holders.empty() ? std::nullopt : std::optional(holders[0].thread);
}

Color TransferPicture::color_of(const Ui& ui, Holders holders) const {
  const bool is_lit = lit_ && std::ranges::count(holders, *lit_, &Holder::thread) != 0;
  const Color color = categorical((is_lit ? *lit_ : holders[0].thread) / kWarpSize);
  return is_lit || !lit_ ? color : mix(ui.theme.panel, color, 0.4F);
}

void TransferPicture::draw(const Shown& shown, Ui& ui, ImVec2 size) {
  const float left = ImGui::GetCursorScreenPos().x;
  float names = 0;
  {
    const WithFont font(ui, Font::Mono, 0.8F);
    names = std::min(text_width(facts_.element_at(facts_.base + row_starts_.back() * facts_.type.size)) + 2 * ui.em,
                     size.x / 3);
  }
  const auto columns = static_cast<double>(offsets_.size());
  const auto rows = static_cast<double>(row_starts_.size());
  const double stretch =
      std::clamp((size.x - names) / columns / (size.y / rows), 1.0 / std::max(transfer_.widest, 2U), 3.0);
  const Tiling tiling{{.cells = offsets_.size(), .cell_size = stretch}, {.cells = row_starts_.size()}};
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + names);
  map_.begin(
      ui, "owners/values", size - ImVec2(names, 0), tiling,
      [&](CellIndex cell, bool) -> Cell {
        const Holders holders = holders_at(cell);
        return holders.empty() ? Cell{0, Cell::kAbsent} : Cell{color_of(ui, holders)};
      },
      2);
  ui.name("owners/values/cells", map_.rect_of({}).joined(map_.rect_of({offsets_.size() - 1, row_starts_.size() - 1})));
  paint_lanes(ui);
  const Holders pointed = map_.hovered() ? holders_at(*map_.hovered()) : Holders{};
  const bool clicked = !pointed.empty() && map_.canvas().clicked();
  map_.end(ui);
  paint_row_names(ui, left);

  const std::optional<ThreadId> selected = shown.selection.thread();
  std::optional<std::uint32_t> lit = selected ? std::optional(selected->thread) : std::nullopt;
  if (!pointed.empty()) {
    lit = pointed[0].thread;
    describe(ui, pointed);
    const ThreadId thread{shown.selection.block(), *lit};
    if (clicked) ui.send(cmd::select_thread(selected == thread ? std::nullopt : std::optional(thread)));
  }
  if (std::exchange(lit_, lit) == lit) return;
  map_.invalidate();
  ui.request_frame();
}

/// A lane's neighbouring elements make one box, with one number.
void TransferPicture::paint_lanes(const Ui& ui) const {
  const Rect first = map_.rect_of({});
  const float room = first.width() * static_cast<float>(transfer_.widest) / 1.4F;
  const float size = std::min({first.height() * 1.05F, room, ui.em}) / ui.em;
  const WithFont font(ui, Font::Bold, std::max(std::floor(size * 20) / 20, 0.5F));
  map_.for_each_cell(ui.em / 6, [&](CellIndex cell, Rect box) {
    const std::optional<std::uint32_t> thread = thread_at(cell);
    if (!thread || thread_at({cell.x - 1, cell.y}) == thread) return;
    CellIndex last = cell;
    while (thread_at({last.x + 1, last.y}) == thread) ++last.x;
    box = box.joined(map_.rect_of(last));
    const Color color = color_of(ui, holders_at(cell));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.min, box.max, ui.theme.panel);
    list.AddRectFilled(box.min, box.max - ImVec2(1, 1), color);
    const std::string lane = std::to_string(*thread % kWarpSize);
    if (size >= 0.5F && text_width(lane) <= box.width()) paint_text(box.center(), lane, ink_on(color), {0.5F, 0.5F});
  });
}

void TransferPicture::paint_row_names(const Ui& ui, float left) {
  const WithFont font(ui, Font::Mono, 0.8F);
  const Rect sight = map_.canvas().rect();
  const float right = std::max(map_.rect_of({}).min.x, sight.min.x) - ui.em / 3;
  const auto every = std::bit_ceil(static_cast<std::size_t>(std::ceil(ui.em / map_.rect_of({}).height())));
  for (std::size_t row = 0; row < row_starts_.size(); row += every) {
    const float y = map_.rect_of({0, row}).center().y;
    const std::string name = facts_.element_at(facts_.base + (row_starts_[row] + offsets_[0]) * facts_.type.size);
    if (y >= sight.min.y && y <= sight.max.y && right - text_width(name) >= left)
      paint_text({right, y}, name, ui.theme.muted, {1, 0.5F});
  }
}

void TransferPicture::describe(Ui& ui, Holders holders) const {
  std::string words =
      fmt::format("{} is in lane {} of warp {}", facts_.element_at(facts_.base + holders[0].element * facts_.type.size),
                  holders[0].thread % kWarpSize, holders[0].thread / kWarpSize);
  if (holders.size() > 1) words += fmt::format(", and in {}", counted(holders.size() - 1, "other thread"));
  ui.name("owners/" + words);
  if (!ImGui::BeginTooltip()) return;
  text(words);
  ImGui::EndTooltip();
}

}  // namespace wg::app
