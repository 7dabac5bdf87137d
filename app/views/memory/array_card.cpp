#include "app/views/memory/array_card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/text/format.hpp"
#include "app/ui/widgets/controls.hpp"
#include "app/ui/widgets/legend.hpp"
#include "app/ui/widgets/text.hpp"
#include "app/views/memory/level_bar.hpp"

namespace wg::app {
namespace {

using Form = BufferLayout::Form;

constexpr std::size_t kMostMarks = 20'000;
constexpr std::array<std::string_view, 4> kForms{"Vector", "Matrix", "Volume", "Image"};

std::string shape_text(const BufferLayout& layout, const CellGrid& grid, std::uint64_t elements) {
  if (layout.form == Form::Vector) return grouped(elements);
  // "A × B" is always x × y, as for a grid. A matrix is spoken of the other way round, so its rows are named.
  if (layout.form == Form::Image) return fmt::format("{}×{}", grid.width(), grid.height());
  const std::string plane = fmt::format("{} of {}", counted(grid.height(), "row"), grouped(grid.width()));
  return layout.form == Form::Volume ? fmt::format("{} of {}", counted(grid.slices(), "slice"), plane) : plane;
}

std::vector<std::uint64_t> sample_of(const BufferDifference& difference) {
  const std::uint64_t stride = divide_up(difference.different, kMostMarks);
  std::vector<std::uint64_t> sample;
  for (std::uint64_t element = 0, seen = 0; element < difference.wrong.size(); ++element) {
    if (difference.wrong[element] && seen++ % stride == 0) sample.push_back(element);
  }
  return sample;
}

bool labelled_field(Ui& ui, std::string_view label, std::uint64_t& value, std::uint64_t most) {
  ImGui::AlignTextToFramePadding();
  text(label, ui.theme.muted);
  ImGui::SameLine(5.5F * ui.em);
  return number_field(ui, fmt::format("layout/{}", label), value, 1, most, 5 * ui.em);
}

}  // namespace

void ArrayCard::show(const Array& array, ArrayColoring coloring, ArrayMarks marks) {
  const ptx::ValueType& type = array.facts().type;
  if (laid_out_size_ != array.size() || laid_out_type_ != type) {
    layout_ = natural_layout(type, array.elements(), array.size());
    laid_out_size_ = array.size();
    laid_out_type_ = type;
  }
  coloring_ = coloring;
  if (marks.wrong != marks_.wrong) some_wrong_ = marks.wrong ? sample_of(*marks.wrong) : std::vector<std::uint64_t>{};
  marks_ = std::move(marks);
  colors_.emplace(array.bytes(), type, layout_, [&](std::uint64_t element) { return array.defined(element); });
  if (counts()) highest_count_ = array.highest_count(use());
  map_.invalidate();
}

void ArrayCard::show(const Array& array, std::shared_ptr<const timing::CacheMap> caches, ArrayMarks marks) {
  caches_ = std::move(caches);
  show(array, ArrayColoring::Reads, std::move(marks));
}

void ArrayCard::show(const Array& array, ElementLooks looks) {
  looks_ = std::move(looks);
  show(array, ArrayColoring::Reads, {});
}

std::optional<timing::Level> ArrayCard::level_of(const Array& array, std::uint64_t element) const {
  const timing::Served& served = caches_->at(element * array.facts().type.size);
  if (served.total() == 0 || array.count(Array::Use::Reads, element) == 0) return std::nullopt;
  return served.most();
}

double ArrayCard::aspect(const Array& array) const {
  const Tiling tiling = grid_of(array).tiling();
  return tiling.x.length() / tiling.y.length();
}

Color ArrayCard::color_of(const Ui& ui, const Array& array, std::uint64_t element) const {
  if (looks_) return looks_->color(ui.theme, element);
  Color color = ui.theme.raised;
  if (caches_) {
    if (const auto level = level_of(array, element)) color = color_for(*level);
  } else if (counts()) {
    const double count = array.count(use(), element);
    if (count > 0) color = sequential(static_cast<float>(count / highest_count_));
  } else if (array.defined(element)) {
    color = colors_->at(element);
    color = mix(ui.theme.panel, color | rgb(0), static_cast<float>(color >> 24) / 255);
  }
  const bool is_wrong = marks_.wrong && marks_.wrong->is_wrong(element);
  if (is_wrong) color = ui.theme.error;
  if (element == marks_.selected) return color;
  if (std::ranges::binary_search(marks_.written, element)) return mix(color, ui.theme.write, 0.8F);
  if (std::ranges::binary_search(marks_.read, element)) return mix(color, ui.theme.read, 0.8F);
  if (is_wrong) return marks_.fade_others ? mix(ui.theme.panel, color, 0.6F) : color;
  return marks_.fade_others || marks_.wrong ? mix(ui.theme.panel, color, 0.3F) : color;
}

std::string ArrayCard::label_of(const Array& array, std::uint64_t element) const {
  if (looks_) return looks_->label(element);
  const ptx::ValueType& type = array.facts().type;
  if (caches_) {
    const auto level = level_of(array, element);
    return level ? std::string(name_of(*level)) : "";
  }
  if (counts()) return number_text(array.count(use(), element), 3);
  if (!array.defined(element) || type.scalar == ptx::Type::None || colors_->channels() > 1) return "";
  return number_text(scalar_at(&array.bytes()[element * type.size], type.scalar), 3);
}

std::optional<Rect> ArrayCard::rect_of(const Array& array, std::uint64_t element) {
  const Rect rect = map_.rect_of(grid_of(array).cell_of(element));
  return map_.canvas().rect().contains(rect.center()) ? std::optional(rect) : std::nullopt;
}

ArrayCard::Events ArrayCard::draw(Ui& ui, Rect area, const Array& array) {
  const std::string name = "array/" + array.facts().name;
  const WithId scope(name);
  Events events;
  float header = ImGui::GetFrameHeight();
  events.title_clicked = draw_header(ui, {area.min, {area.max.x, area.min.y + header}}, array);
  if (caches_) {
    const Rect bar{area.min + ImVec2(ui.em / 4, header),
                   {area.max.x - ui.em / 4, area.min.y + header + kBarHeight * ui.em}};
    draw_level_bar(ui, name, bar, caches_->whole());
    header += bar.height();
  }

  const CellGrid grid = grid_of(array);
  ImGui::SetCursorScreenPos(area.min + ImVec2(0, header));
  map_.begin(
      ui, name, area.size() - ImVec2(0, header), grid.tiling(),
      [&](CellIndex cell, bool) -> Cell {
        const std::optional<std::uint64_t> element = grid.element_at(cell);
        if (!element) return {0, Cell::kAbsent};
        const bool blank = !counts() && !array.defined(*element);
        return {color_of(ui, array, *element), Cell::kPresent | (blank ? unsigned{Cell::kDotted} : 0U)};
      },
      4);
  const Tiling tiling = grid.tiling();
  ui.name(name + "/cells", {map_.rect_of({}).min, map_.rect_of({tiling.x.count() - 1, tiling.y.count() - 1}).max});
  paint_labels(ui, array);
  paint_marks(ui, array);
  if (const std::optional<CellIndex> cell = map_.hovered()) events.hovered = grid.element_at(*cell);
  events.clicked = events.hovered && map_.canvas().clicked();
  map_.end(ui);
  return events;
}

bool ArrayCard::draw_header(Ui& ui, Rect row, const Array& array) {
  const ArrayFacts& facts = array.facts();
  ImGui::SetCursorScreenPos(row.min);
  bool clicked = false;
  {
    const WithFont font(ui, Font::Bold);
    const float width = std::min(text_width(facts.name) + ui.em / 2, row.width() / 2);
    clicked = ImGui::InvisibleButton("##title", {width, row.height()});
    ui.name(fmt::format("array/{}/title", facts.name));
    paint_text_within({row.min + ImVec2(ui.em / 4, 0), {row.min.x + width, row.max.y}}, facts.name,
                      ImGui::IsItemHovered() ? ui.theme.accent : ui.theme.text);
  }
  tooltip(ui, fmt::format("{} of {} in {} memory. Click to see it alone, or all arrays again.",
                          counted(array.elements(), "element"), facts.type.name,
                          array.region().space == ptx::Space::Const ? "constant" : ptx::name_of(array.region().space)));

  const WithFont font(ui, Font::Regular, 0.85F);
  ImGui::SameLine(0, ui.em / 4);
  ImGui::SetCursorScreenPos({ImGui::GetCursorScreenPos().x, std::floor(row.center().y - ImGui::GetFrameHeight() / 2)});
  const std::string shape = shape_text(layout_, grid_of(array), array.elements());
  float left = ImGui::GetCursorScreenPos().x + text_width(shape) + 2.6F * ui.em;
  ui.name(fmt::format("array/{}/{}", facts.name, shape), row);
  if (begin_dropdown(ui, fmt::format("array/{}/layout", facts.name), shape)) {
    if (draw_layout_choice(ui, array)) show(array, coloring_, marks_);
    ImGui::EndCombo();
  }
  if (!array.buffer() && left + text_width("shared") < row.max.x) {
    paint_text({left, row.center().y}, "shared", ui.theme.keyword, {0, 0.5F});
    left += text_width("shared") + ui.em / 2;
  }
  paint_range(ui, {{left, row.min.y}, row.max - ImVec2(ui.em / 4, 0)});
  return clicked;
}

bool ArrayCard::draw_layout_choice(Ui& ui, const Array& array) {
  const BufferLayout before = layout_;
  const ptx::ValueType& type = array.facts().type;
  if (auto form = static_cast<std::size_t>(layout_.form); segmented(ui, "layout", kForms, form)) {
    layout_ = layout_as(static_cast<Form>(form), type, array.elements(), array.size());
  }
  labelled_field(ui, layout_.form == Form::Vector ? "Wrap after" : "Width", layout_.width, array.elements());
  if (layout_.form == Form::Volume) labelled_field(ui, "Height", layout_.height, array.elements());
  if (layout_.form == Form::Image) {
    constexpr std::array<std::string_view, 3> kNames{"Gray", "RGB", "RGBA"};
    constexpr std::array<std::uint32_t, 3> kChannels{1, 3, 4};
    auto chosen = static_cast<std::size_t>(std::ranges::find(kChannels, layout_.channels) - kChannels.begin());
    if (segmented(ui, "layout", kNames, chosen)) layout_.channels = kChannels[chosen];
  }
  return layout_ != before;
}

/// The key to the colours, if there is room for it.
void ArrayCard::paint_range(const Ui& ui, Rect room) const {
  constexpr int kPieces = 12;
  if (caches_ || looks_ || (!counts() && colors_->is_picture())) return;
  if (counts() && highest_count_ == 0) {
    return paint_text_within(room, coloring_ == ArrayColoring::Reads ? "never read" : "never written", ui.theme.muted);
  }
  const std::string low = number_text(counts() ? 0 : colors_->low(), 3);
  const std::string high = number_text(counts() ? highest_count_ : colors_->high(), 3);
  const float gap = ui.em / 4;
  const float piece = std::floor(std::min(room.width() - text_width(low + high) - 2 * gap, 4 * ui.em) / kPieces);
  if (piece < 1) return;
  ImVec2 at{std::round(room.max.x - text_width(high) - gap - kPieces * piece), room.center().y};
  paint_text(at - ImVec2(gap, 0), low, ui.theme.muted, {1, 0.5F});
  for (int i = 0; i < kPieces; ++i, at.x += piece) {
    ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(0, gap), at + ImVec2(piece, gap),
                                              sequential(static_cast<float>(i) / (kPieces - 1)));
  }
  paint_text(at + ImVec2(gap, 0), high, ui.theme.muted, {0, 0.5F});
}

void ArrayCard::paint_labels(const Ui& ui, const Array& array) const {
  const CellGrid grid = grid_of(array);
  const float side = map_.rect_of({}).height();
  {
    const WithFont font(ui, Font::Regular, std::clamp(std::floor(side / ui.em * 4) / 10, 0.6F, 1.0F));
    map_.for_each_cell(1.1F * ui.em, [&](CellIndex cell, Rect box) {
      const std::optional<std::uint64_t> element = grid.element_at(cell);
      const std::string label = element ? label_of(array, *element) : "";
      if (label.empty() || text_width(label) > box.width() - 2) return;
      paint_text(box.center(), label, with_alpha(ink_on(color_of(ui, array, *element)), 0.85F), {0.5F, 0.5F});
    });
  }
  if (grid.slices() == 1) return;
  const WithFont font(ui, Font::Regular, 0.75F);
  map_.for_each_tile(3 * ui.em, [&](CellIndex cell, Rect box) {
    if (const auto first = grid.element_at(cell)) {
      paint_text(box.min, fmt::format("z = {}", grid.position_of(*first).z), ui.theme.muted, {0, 1});
    }
  });
}

void ArrayCard::paint_marks(const Ui& ui, const Array& array) const {
  const CellGrid grid = grid_of(array);
  // The map only samples cells that are smaller than this, and could miss the marked ones.
  const float least = ui.em / 6;
  const auto paint = [&](std::span<const std::uint64_t> elements, Color color) {
    for (const std::uint64_t element : elements.first(std::min(elements.size(), kMostMarks))) {
      const ImVec2 center = map_.rect_of(grid.cell_of(element)).center();
      const ImVec2 half{least / 2, least / 2};
      ImGui::GetWindowDrawList()->AddRectFilled(center - half, center + half, color);
    }
  };
  if (map_.rect_of({}).height() < least) {
    paint(some_wrong_, ui.theme.error);
    paint(marks_.read, ui.theme.read);
    paint(marks_.written, ui.theme.write);
  }
  if (marks_.selected) paint_selection(ui, map_.rect_of(grid.cell_of(*marks_.selected)));
}

}  // namespace wg::app
