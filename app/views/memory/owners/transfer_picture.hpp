#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/ui/widgets/heatmap.hpp"
#include "app/views/common/arrays.hpp"
#include "app/views/memory/owners/block_transfers.hpp"
#include "app/views/view.hpp"

namespace wg::app {

/// The elements of one transfer, each in the colour of its warp and with the number of its lane.
class TransferPicture {
 public:
  /// `width` is that of the array's rows, or 0 if it has none.
  void show(BlockTransfer transfer, ArrayFacts facts, std::uint64_t width);
  void draw(const Shown& shown, Ui& ui, ImVec2 size);
  /// How the elements are shared out, in a sentence or two.
  const std::string& summary() const { return summary_; }

 private:
  using Holders = std::span<const BlockTransfer::Holder>;

  void lay_out(std::uint64_t width);
  Holders holders_at(CellIndex cell) const;
  /// The first, if there is one.
  std::optional<std::uint32_t> thread_at(CellIndex cell) const;
  Color color_of(const Ui& ui, Holders holders) const;
  void paint_lanes(const Ui& ui) const;
  void paint_row_names(const Ui& ui, float left);
  void describe(Ui& ui, Holders holders) const;

  BlockTransfer transfer_;
  ArrayFacts facts_;
  std::string summary_;
  /// A cell's element is the start of its row plus its column's offset. Rows and columns with no element are left out.
  std::vector<std::uint64_t> row_starts_;
  std::vector<std::uint64_t> offsets_;
  std::optional<std::uint32_t> lit_;  ///< The thread whose elements stand out.
  Heatmap map_;
};

}  // namespace wg::app
