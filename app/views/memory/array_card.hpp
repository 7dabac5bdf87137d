#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/project/answer/result_difference.hpp"
#include "app/ui/keys.hpp"
#include "app/ui/widgets/heatmap.hpp"
#include "app/views/common/arrays.hpp"
#include "app/views/common/buffer_layout.hpp"
#include "app/views/common/value_colors.hpp"
#include "engine/timing/memory/cache_map.hpp"

namespace wg::app {

enum class ArrayColoring : std::uint8_t { Contents, Before, Reads, Writes };

/// The elements of one array that belong to the selection.
struct ArrayMarks {
  std::vector<std::uint64_t> read;  ///< These two are sorted.
  std::vector<std::uint64_t> written;
  std::optional<std::uint64_t> selected;
  std::shared_ptr<const BufferDifference> wrong;  ///< These do not depend on the selection.
  bool fade_others = false;
  bool operator==(const ArrayMarks&) const = default;
};

/// What a page shows of each element, in place of its value or its count.
struct ElementLooks {
  std::function<Color(const Theme&, std::uint64_t element)> color;
  std::function<std::string(std::uint64_t element)> label;
};

/// One array: its name, a choice of layout, and its cells to zoom and pan.
class ArrayCard {
 public:
  static constexpr float kBarHeight = 1.5F;  ///< In font heights: what the shares of the caches add to the header.

  struct Events {
    std::optional<std::uint64_t> hovered;
    bool clicked = false;
    bool title_clicked = false;
  };

  /// To be called when the array's contents, its marks or the colouring have changed.
  void show(const Array& array, ArrayColoring coloring, ArrayMarks marks);
  /// Likewise, to colour it by where its reads were served.
  void show(const Array& array, std::shared_ptr<const timing::CacheMap> caches, ArrayMarks marks);
  /// Likewise, in the caller's own colours.
  void show(const Array& array, ElementLooks looks);
  Events draw(Ui& ui, Rect area, const Array& array);

  const BufferLayout& layout() const { return layout_; }
  /// Width over height.
  double aspect(const Array& array) const;
  /// Where an element is, if it is in sight.
  std::optional<Rect> rect_of(const Array& array, std::uint64_t element);
  Color color_of(const Ui& ui, const Array& array, std::uint64_t element) const;
  /// Its value or its count, as short as a cell needs it.
  std::string label_of(const Array& array, std::uint64_t element) const;

 private:
  CellGrid grid_of(const Array& array) const { return {layout_, array.facts().type, array.elements()}; }
  bool counts() const { return coloring_ == ArrayColoring::Reads || coloring_ == ArrayColoring::Writes; }
  Array::Use use() const { return coloring_ == ArrayColoring::Reads ? Array::Use::Reads : Array::Use::Writes; }
  /// The level that served most reads of the element, if it was read.
  std::optional<timing::Level> level_of(const Array& array, std::uint64_t element) const;
  bool draw_header(Ui& ui, Rect row, const Array& array);
  bool draw_layout_choice(Ui& ui, const Array& array);
  void paint_range(const Ui& ui, Rect room) const;
  void paint_labels(const Ui& ui, const Array& array) const;
  void paint_marks(const Ui& ui, const Array& array) const;

  BufferLayout layout_;
  Dim3 laid_out_size_{0};
  ptx::ValueType laid_out_type_;
  ArrayColoring coloring_ = ArrayColoring::Contents;
  ArrayMarks marks_;
  std::vector<std::uint64_t> some_wrong_;  ///< Spread evenly over the wrong elements.
  std::optional<ValueColors> colors_;
  double highest_count_ = 0;
  std::shared_ptr<const timing::CacheMap> caches_;
  std::optional<ElementLooks> looks_;
  Heatmap map_;
};

}  // namespace wg::app
