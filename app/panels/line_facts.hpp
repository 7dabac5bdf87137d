#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/model/model.hpp"
#include "app/panels/ui.hpp"

// What the source panel and the inspector say of a line.
namespace wg::app {

/// Whether the inspector's tabs have anything to speak of.
bool has_selection(const Model& model);

/// Who ran it and at what cost, as lines of text in the current window.
void describe_line(Ui& ui, const Capture& capture, ptx::LineId line);

/// A chip beside a source line, for the warps that are there at the selected step or for a finding's thread.
struct LineMark {
  std::string label;
  Color color = 0;
};
/// By LineId.
std::map<ptx::LineId, std::vector<LineMark>> line_marks(Model& model, const Theme& theme);

/// Plays on to the selected line and opens the timeline, or says that this block never runs it.
void run_to_selected_line(Model& model);

}  // namespace wg::app
