#include "app/panels/view.hpp"

namespace wg::app {

// Declares the function `make`, which the view's own file defines, and gives its row.
#define WG_VIEW(dock, id, title, make) \
  extern std::unique_ptr<View> make(); \
  views.push_back({Dock::dock, id, title, make()})

std::vector<ViewEntry> make_views() {
  std::vector<ViewEntry> views;
  // The stage
  WG_VIEW(Stage, "threads", "Threads", make_threads_view);
  WG_VIEW(Stage, "warps", "Warps", make_warps_view);
  WG_VIEW(Stage, "memory", "Memory", make_memory_view);
  WG_VIEW(Stage, "image", "Image", make_image_view);
  WG_VIEW(Stage, "sms", "SMs", make_sms_view);
  WG_VIEW(Stage, "host", "Host", make_host_view);
  WG_VIEW(Stage, "ab", "A/B", make_ab_view);

  // Left
  WG_VIEW(Lesson, "lesson", "Lesson", make_lesson_panel);
  WG_VIEW(Launch, "launch", "Launch", make_launch_panel);

  // Right
  WG_VIEW(Code, "source", "Source", make_source_panel);
  WG_VIEW(Code, "editor", "Edit", make_editor_panel);
  WG_VIEW(Inspector, "inspector", "Inspector", make_inspector_panel);
  WG_VIEW(Inspector, "variables", "Variables", make_variables_panel);
  WG_VIEW(Inspector, "ptx", "PTX", make_ptx_panel);
  WG_VIEW(Inspector, "origin", "Who wrote this?", make_origin_view);

  // Under the stage
  WG_VIEW(Bottom, "timeline", "Timeline", make_timeline_panel);
  WG_VIEW(Bottom, "findings", "Findings", make_findings_panel);
  WG_VIEW(Bottom, "console", "Console", make_console_panel);
  WG_VIEW(Bottom, "scenes", "Scenes", make_scenes_panel);

  WG_VIEW(Bottom, "compare", "Compare", make_compare_view);

  // Along the top
  WG_VIEW(Toolbar, "lesson picker", "", make_lesson_picker);
  WG_VIEW(Toolbar, "open", "Open", make_open_button);
  WG_VIEW(Toolbar, "menu", "", make_menu);
  WG_VIEW(Toolbar, "capture", "", make_capture_bar);
  WG_VIEW(Toolbar, "target", "", make_target_bar);  // It keeps to the right, so it comes last.

  // Along the bottom
  WG_VIEW(Status, "launch status", "", make_launch_status);
  WG_VIEW(Status, "route", "Route", make_route_status);
  WG_VIEW(Status, "frame rate", "", make_frame_rate);  // Likewise.

  // Over everything
  WG_VIEW(Overlay, "notices", "", make_notice_overlay);
  WG_VIEW(Overlay, "shortcuts", "", make_shortcuts);
  WG_VIEW(Overlay, "presenter", "", make_presenter);
  WG_VIEW(Overlay, "shortcut list", "", make_shortcut_list);
  WG_VIEW(Overlay, "tour", "", make_tour);
  WG_VIEW(Overlay, "terms", "", make_term_tooltip);  // It speaks of what all the others have drawn.

  return views;
}

#undef WG_VIEW

}  // namespace wg::app
