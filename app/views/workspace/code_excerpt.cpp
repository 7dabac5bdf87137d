#include "app/views/workspace/code_excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/text/listing.hpp"
#include "app/ui/widgets/code.hpp"
#include "app/ui/widgets/text.hpp"

namespace wg::app {
namespace {

constexpr float kRowPitch = 1.15F;
constexpr float kSmallestCode = 0.8F;

bool diverges(const Capture* capture, const ptx::SourceLine& place) {
  if (capture == nullptr || !capture->totals) return false;
  const std::vector<ptx::SourceLine>& lines = capture->program->module->lines;
  const std::size_t id = std::ranges::find(lines, place) - lines.begin();
  return id < capture->totals->lines.size() && capture->totals->lines[id].divergent_branches != 0;
}

/// The line after a Python function whose decorators or `def` begin at `first`.
std::size_t end_of_suite(const std::vector<std::string_view>& lines, std::size_t first) {
  while (first + 1 < lines.size() && lines[first].starts_with('@')) ++first;
  std::size_t end = first + 1;
  for (std::size_t index = end; index < lines.size(); ++index) {
    if (lines[index].empty()) continue;
    if (std::string_view(" \t)").find(lines[index][0]) == std::string_view::npos) break;
    end = index + 1;
  }
  return end;
}

}  // namespace

Excerpt relevant_code(const Snapshot& now) {
  const Capture* capture = now.capture().get();
  const std::optional<ptx::SourceLine>& selected = now.line;
  const ptx::SourceFile* file = now.playback.source_of(selected);
  const ptx::SourceLine place = selected             ? *selected
                                : capture != nullptr ? capture->kernel.declared_at
                                                     : ptx::SourceLine{};
  if (file == nullptr && capture != nullptr) {
    const auto found = std::ranges::find(capture->program->sources, place.file, &ptx::SourceFile::path);
    if (found != capture->program->sources.end()) file = &*found;
  }
  const std::vector<std::string_view> lines = split_lines(file != nullptr ? std::string_view(file->text) : "");
  if (place.line - 1 >= lines.size()) return {};
  // A function starts and ends at the left margin.
  std::size_t first = place.line - 1;
  while (first > 0 &&
         (lines[first].empty() || std::string_view(" \t{}#").find(lines[first][0]) != std::string_view::npos))
    --first;
  Excerpt excerpt{file->path, static_cast<std::uint32_t>(first + 1)};
  const std::size_t end = language_of(file->path) == Language::Python ? end_of_suite(lines, first) : lines.size();
  for (std::size_t index = first; index < end; ++index) {
    excerpt.text.append(lines[index]).push_back('\n');
    excerpt.columns = std::max(excerpt.columns, lines[index].size() + 1);
    ++excerpt.lines;
    if (lines[index].starts_with('}')) break;
  }
  return excerpt;
}

float height_of(const Ui& ui, const Excerpt& excerpt, float size) {
  return (static_cast<float>(excerpt.lines) + 0.5F) * kRowPitch * size * ui.em;
}

void draw_code(const Snapshot& now, Ui& ui, const Excerpt& excerpt, Rect box, float largest) {
  ui.name("code", box);
  box = box.inset(ui.em / 3);
  const auto advance_at = [&](float size) {
    const WithFont font(ui, Font::Mono, size);
    return text_width("0000000000") / 10;
  };
  const std::size_t gutter = fmt::formatted_size("{} ", excerpt.first_line + excerpt.lines - 1);
  const float widest = box.width() / (advance_at(1) * static_cast<float>(gutter + excerpt.columns + 1));
  const float tallest = box.height() / height_of(ui, excerpt, 1);
  const std::size_t columns = tallest < kSmallestCode && widest / 2 >= kSmallestCode ? 2 : 1;
  const float width = box.width() / static_cast<float>(columns);
  const float fits = columns == 1 ? std::min(widest, tallest) : std::min(widest / 2, 1.9F * tallest);
  const float size = std::clamp(fits, kSmallestCode, largest);
  const float advance = advance_at(size);
  const float pitch = std::floor(kRowPitch * size * ui.em);
  const float indent = advance * static_cast<float>(gutter);
  const Listing listing =
      make_listing(excerpt.text, {}, static_cast<std::size_t>(std::max((width - indent) / advance, 1.0F)),
                   language_of(excerpt.file));
  const auto rows = static_cast<std::size_t>(std::max(box.height() / pitch, 0.0F));
  const std::size_t shown = std::min(listing.rows.size(), rows * columns);
  const std::size_t wanted = now.line ? listing.row_of(now.line->line - excerpt.first_line + 1) : 0;
  const std::size_t first = std::min(wanted - std::min(wanted, shown / 2), listing.rows.size() - shown);

  if (shown > rows) {
    const float between = box.min.x + width - ui.em / 4;
    ImGui::GetWindowDrawList()->AddLine({between, box.min.y}, {between, box.max.y}, ui.theme.border);
  }
  const WithFont font(ui, Font::Mono, size);
  for (std::size_t index = 0; index < shown; ++index) {
    const Listing::Row& row = listing.rows[first + index];
    const ptx::SourceLine place{excerpt.file, excerpt.first_line + row.line - 1};
    const float top = box.min.y + pitch * static_cast<float>(index % rows);
    const float left = box.min.x + (index < rows ? 0 : width);
    const Rect line{{left - ui.em / 6, top}, {left + width - ui.em / 3, top + pitch}};
    const bool selected = place == now.line;
    if (!now.talk.covered && (selected || (!now.document.lesson && diverges(now.capture().get(), place)))) {
      ImGui::GetWindowDrawList()->AddRectFilled(line.min, line.max,
                                                with_alpha(selected ? ui.theme.selection : ui.theme.warning, 0.18F));
    }
    const ImVec2 code{left + indent, line.center().y - ImGui::GetFontSize() / 2};
    paint_code(ui, code + ImVec2(advance * static_cast<float>(row.indent), 0), row.text, row.kinds);
    if (!row.continues) {
      paint_text(code - ImVec2(advance, 0), fmt::to_string(place.line), ui.theme.muted, {1, 0});
      ui.name(fmt::format("number {}", place.line), {line.min, {code.x, line.max.y}});
    }
    ui.name(fmt::format("line {}", place.line), line);
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
        line.contains(ImGui::GetMousePos())) {
      ui.send(cmd::select_line(place));
    }
  }
}

}  // namespace wg::app
