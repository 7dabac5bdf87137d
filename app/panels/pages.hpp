#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "app/model/model.hpp"
#include "app/panels/widgets/controls.hpp"

namespace wg::app {

/// The row of a view's pages. Model::page both asks for one, as a lesson or a scene does, and says which is shown.
inline void choose_page(Model& model, Ui& ui, std::string_view name, std::span<const std::string_view> ids,
                        std::span<const std::string_view> titles, std::size_t& page) {
  if (const auto wanted = std::ranges::find(ids, model.page); wanted != ids.end()) page = wanted - ids.begin();
  if (model.page.empty()) page = 0;
  segmented(ui, name, titles, page, std::min(segmented_width(ui, titles), ImGui::GetContentRegionAvail().x));
  // A page that is not ours may be meant for the view that comes forward next.
  if (model.wanted_panels.empty()) model.page = ids[page];
}

}  // namespace wg::app
