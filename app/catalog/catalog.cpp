#include "app/catalog/catalog.hpp"

#include <algorithm>
#include <array>

namespace wg::app {
namespace {

// Each table is in the order of its enum.

#define WG_VIEW_ROW(id, name, title, dock) ViewRow{ViewId::id, name, title, Dock::dock},
constexpr std::array kViews{WG_VIEWS(WG_VIEW_ROW)};
#undef WG_VIEW_ROW

constexpr auto kPages = std::to_array<PageRow>({
    {Page::Arrays, "arrays", "Arrays", ViewId::Memory},
    {Page::Access, "access", "Warp access", ViewId::Memory},
    {Page::Block, "block", "Block to warps", ViewId::Memory},
    {Page::Hierarchy, "hierarchy", "Hierarchy", ViewId::Memory},
    {Page::Caches, "caches", "Caches", ViewId::Memory},
    {Page::Fragments, "fragments", "Fragments", ViewId::Memory},
    {Page::Swizzle, "swizzle", "Swizzle", ViewId::Memory},
    {Page::Pipeline, "pipeline", "Pipeline", ViewId::Memory},
    {Page::Owners, "owners", "Owners", ViewId::Memory},
    {Page::Waves, "waves", "Waves", ViewId::Sms},
    {Page::Occupancy, "occupancy", "Occupancy", ViewId::Sms},
    {Page::OneSm, "one-sm", "One SM", ViewId::Sms},
    {Page::Devices, "devices", "Devices", ViewId::Sms},
    {Page::Counters, "counters", "Counters", ViewId::Ab},
    {Page::Lines, "lines", "Lines", ViewId::Ab},
    {Page::Sweep, "sweep", "Sweep", ViewId::Ab},
    {Page::Roofline, "roofline", "Roofline", ViewId::Ab},
    {Page::Summary, "summary", "Summary", ViewId::Profile},
    {Page::Stalls, "stalls", "Stalls", ViewId::Profile},
    {Page::Traffic, "traffic", "Traffic", ViewId::Profile},
});

constexpr auto kColors = std::to_array<ColorRow>({
    {ColorBy::Value, "value", "Output"},
    {ColorBy::Index, "index", "Index"},
    {ColorBy::Thread, "thread", "threadIdx"},
    {ColorBy::Block, "block", "blockIdx"},
    {ColorBy::Warp, "warp", "Warp"},
    {ColorBy::Lane, "lane", "Lane"},
});

constexpr bool in_order(const auto& rows) {
  return std::ranges::all_of(rows, [&](const auto& row) { return &rows[static_cast<std::size_t>(row.id)] == &row; });
}
static_assert(in_order(kPages) && in_order(kColors) && std::ranges::is_sorted(kPages, {}, &PageRow::view));

}  // namespace

std::span<const ViewRow> view_rows() { return kViews; }
std::span<const PageRow> page_rows() { return kPages; }
std::span<const ColorRow> color_rows() { return kColors; }

const ViewRow& row_of(ViewId view) { return kViews[static_cast<std::size_t>(view)]; }
const PageRow& row_of(Page page) { return kPages[static_cast<std::size_t>(page)]; }
const ColorRow& row_of(ColorBy color) { return kColors[static_cast<std::size_t>(color)]; }

std::optional<ViewId> find_view(std::string_view name) {
  const auto found = std::ranges::find(kViews, name, &ViewRow::name);
  return found != kViews.end() && found->has_tab() ? std::optional(found->id) : std::nullopt;
}

std::span<const PageRow> pages_of(ViewId view) { return std::ranges::equal_range(kPages, view, {}, &PageRow::view); }

}  // namespace wg::app
