#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// The views, pages and colourings that lessons, talks and the command line can name.

namespace wg::app {

/// Where in the window a view lives. Those in the first six share their dock as tabs.
enum class Dock : std::uint8_t {
  Lesson,
  Launch,
  Stage,
  Code,
  Inspector,
  Bottom,
  Toolbar,  ///< Side by side along the top.
  Status,   ///< Side by side along the bottom.
  Overlay,  ///< Drawn last in every frame, with no room of its own: shortcuts, dialogs.
};

// Every view, in the order of their tabs: its id, its name in files and options, its title and its dock.
// clang-format off
#define WG_VIEWS(ROW)                                  \
  ROW(Threads, "threads", "Threads", Stage)            \
  ROW(Warps, "warps", "Warps", Stage)                  \
  ROW(Memory, "memory", "Memory", Stage)               \
  ROW(Flow, "flow", "Flow", Stage)                     \
  ROW(Image, "image", "Image", Stage)                  \
  ROW(Sms, "sms", "SMs", Stage)                        \
  ROW(Host, "host", "Host", Stage)                     \
  ROW(Ab, "ab", "A/B", Stage)                          \
  ROW(Profile, "profile", "Profile", Stage)            \
  ROW(Lesson, "lesson", "Lesson", Lesson)              \
  ROW(Launch, "launch", "Launch", Launch)              \
  ROW(Source, "source", "Source", Code)                \
  ROW(Editor, "editor", "Edit", Code)                  \
  ROW(Inspector, "inspector", "Inspector", Inspector)  \
  ROW(Variables, "variables", "Variables", Inspector)  \
  ROW(Ptx, "ptx", "PTX", Inspector)                    \
  ROW(Origin, "origin", "Who wrote this?", Inspector)  \
  ROW(Timeline, "timeline", "Timeline", Bottom)        \
  ROW(Findings, "findings", "Findings", Bottom)        \
  ROW(Console, "console", "Console", Bottom)           \
  ROW(Scenes, "scenes", "Scenes", Bottom)              \
  ROW(Compare, "compare", "Compare", Bottom)           \
  ROW(LessonPicker, "lesson picker", "", Toolbar)      \
  ROW(OpenButton, "open", "", Toolbar)                 \
  ROW(Menu, "menu", "", Toolbar)                       \
  ROW(CaptureBar, "capture", "", Toolbar)              \
  ROW(TargetBar, "target", "", Toolbar)  /* It keeps to the right, so it is its bar's last. */ \
  ROW(LaunchStatus, "launch status", "", Status)       \
  ROW(RouteStatus, "route", "", Status)                \
  ROW(FrameRate, "frame rate", "", Status)  /* Likewise. */ \
  ROW(Notices, "notices", "", Overlay)                 \
  ROW(Shortcuts, "shortcuts", "", Overlay)             \
  ROW(Presenter, "presenter", "", Overlay)             \
  ROW(ShortcutList, "shortcut list", "", Overlay)      \
  ROW(Tour, "tour", "", Overlay)                       \
  ROW(Terms, "terms", "", Overlay)  /* It speaks of what all the others have drawn. */
// clang-format on

#define WG_VIEW_ID(id, ...) id,
enum class ViewId : std::uint8_t { WG_VIEWS(WG_VIEW_ID) };
#undef WG_VIEW_ID

struct ViewRow {
  ViewId id;
  std::string_view name;
  std::string_view title;
  Dock dock;

  bool has_tab() const { return dock < Dock::Toolbar; }
};
std::span<const ViewRow> view_rows();
const ViewRow& row_of(ViewId view);
/// Of the views that have a tab.
std::optional<ViewId> find_view(std::string_view name);

// clang-format off
enum class Page : std::uint8_t {
  Arrays, Access, Block, Hierarchy, Caches, Fragments, Swizzle, Pipeline, Owners,
  Waves, Occupancy, OneSm, Devices,
  Counters, Lines, Sweep, Roofline,
  Summary, Stalls, Traffic,
};
// clang-format on

struct PageRow {
  Page id;
  std::string_view name;
  std::string_view title;
  ViewId view;
};
std::span<const PageRow> page_rows();
const PageRow& row_of(Page page);
/// Empty for a view that has none.
std::span<const PageRow> pages_of(ViewId view);

/// What the Threads view is coloured by.
enum class ColorBy : std::uint8_t { Value, Index, Thread, Block, Warp, Lane };

struct ColorRow {
  ColorBy id;
  std::string_view name;
  std::string_view title;
};
std::span<const ColorRow> color_rows();
const ColorRow& row_of(ColorBy color);

}  // namespace wg::app
