#include <array>

#include "app/panels/memory/pages.hpp"
#include "app/panels/pages.hpp"

namespace wg::app {
namespace {

constexpr std::array<std::string_view, 4> kIds{"arrays", "access", "block", "hierarchy"};
constexpr std::array<std::string_view, 4> kTitles{"Arrays", "Warp access", "Block to warps", "Hierarchy"};

class MemoryView final : public View {
 public:
  void draw(Model& model, Ui& ui) override {
    choose_page(model, ui, "memory", kIds, kTitles, page_);
    pages_[page_]->draw(model, ui);
  }

 private:
  std::size_t page_ = 0;
  std::array<std::unique_ptr<View>, 4> pages_{make_arrays_page(), make_access_page(), make_block_page(),
                                              make_hierarchy_page()};
};

}  // namespace

std::unique_ptr<View> make_memory_view() { return std::make_unique<MemoryView>(); }

}  // namespace wg::app
