#include <algorithm>
#include <map>
#include <vector>

#include "app/views/common/page_choice.hpp"
#include "app/views/memory/pages.hpp"

namespace wg::app {
namespace {

class MemoryView final : public CaptureView {
 public:
  bool owns_graphics() const override { return true; }

  void draw_capture(const Shown& shown, Ui& ui) override {
    const Page current = shown.now.layout.page_of(ViewId::Memory);
    std::vector<PageRow> offered;
    for (const auto& [id, page] : pages_) {
      if (id == current || page->available(shown.now)) offered.push_back(row_of(id));
    }
    pages_.at(choose_page(shown.now, ui, ViewId::Memory, offered))->draw_capture(shown, ui);
  }

  bool update(const UpdateContext& context) override {
    bool changed = false;
    for (const auto& [id, page] : pages_) {
      const bool is_shown = context.on_stage && context.now.layout.page_of(ViewId::Memory) == id;
      changed |= page->update({context.now, context.out, context.background, is_shown});
    }
    return changed;
  }

  bool busy() const override {
    return std::ranges::any_of(pages_, [](const auto& page) { return page.second->busy(); });
  }

 private:
  std::map<Page, std::shared_ptr<CaptureView>> pages_{
      {Page::Arrays, make_arrays_page()},   {Page::Access, make_access_page()},
      {Page::Block, make_block_page()},     {Page::Hierarchy, make_hierarchy_page()},
      {Page::Caches, make_caches_page()},   {Page::Fragments, make_fragments_page()},
      {Page::Swizzle, make_swizzle_page()}, {Page::Pipeline, make_pipeline_page()},
      {Page::Owners, make_owners_page()}};
};

}  // namespace

template <>
std::unique_ptr<View> make_view<ViewId::Memory>() {
  return std::make_unique<MemoryView>();
}

}  // namespace wg::app
