#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/panels/view.hpp"

namespace wg::app {

/// Lays the views out in the window: docks with tabs, and the splitters between them.
class Workspace {
 public:
  Workspace();

  void draw(Model& model, Ui& ui);
  /// Gives the whole window to one view; with an empty id, to all of them again. Throws Error that lists the views.
  /// Returns its title.
  std::string_view show_only(std::string_view id);
  /// Lets the model and the views take in background work. Returns whether the window must be drawn again.
  bool update(Model& model);
  bool busy(const Model& model) const;
  /// Hands the file to the view that takes its kind, or opens it as CUDA source. Throws Error.
  void open_file(Model& model, const std::filesystem::path& path);

 private:
  void bring_wanted_forward(Model& model);
  void draw_panes(Model& model, Ui& ui, Rect room);
  void draw_column(Model& model, Ui& ui, Rect room, Dock upper, Dock lower, Pane& lower_pane, Pane& column);
  void draw_dock(Model& model, Ui& ui, Dock dock, Rect card, Pane* pane);
  void draw_bar(Model& model, Ui& ui, Dock dock, Rect bar);
  std::vector<ViewEntry*> tabs_of(const Model& model, Dock dock);

  std::vector<ViewEntry> views_;
  std::map<Dock, std::string_view> front_;
  ViewEntry* only_ = nullptr;
};

}  // namespace wg::app
