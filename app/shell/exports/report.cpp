#include <algorithm>
#include <map>
#include <utility>

#include "app/images/data_url.hpp"
#include "app/shell/exports/exports.hpp"
#include "app/text/format.hpp"
#include "app/text/syntax.hpp"
#include "engine/analysis/findings/finding_text.hpp"

namespace wg::app {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64em; margin: 2em auto; padding: 0 1em; color: #161c27 }
img { max-width: 100%; border-radius: 6px }
table { border-collapse: collapse }
td, th { padding: 0 .7em; text-align: right; vertical-align: top }
td:last-child, th:last-child { text-align: left }
.source td { font: 14px/1.4 monospace; color: #525e72 }
.source td:last-child, pre { white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; color: #161c27 }
.finding, .hint { border-left: 4px solid #c42b1c; padding-left: .7em }
code { background: #eef1f5; padding: 0 .2em }
.hint { border-color: #c26200 }
.wrong { background: #fde3e0 }
</style>
)";

/// What stands between backticks is code.
std::string prose_html(std::string_view text) {
  std::string html;
  bool is_code = false;
  for (const std::string_view part : analysis::split_at_code(text)) {
    html += std::exchange(is_code, !is_code) ? "<code>" + escaped(part) + "</code>" : escaped(part);
  }
  return html;
}

std::string findings_html(const std::vector<Finding>& findings, std::string_view style) {
  std::string html;
  for (const Finding& it : findings) {
    const std::string place =
        it.place.line != 0 ? fmt::format(" at {}:{}", file_name(it.place.file), it.place.line) : "";
    html += fmt::format("<p class=\"{}\"><b>{}</b>{}<br>{}<br>{}</p>\n", style, name_of(it.kind), escaped(place),
                        prose_html(it.message), prose_html(it.advice));
  }
  return html;
}

/// Of a launch or of a program. To find nothing means little without what was looked for.
template <class Run>
std::string verdict_html(const Run& run) {
  std::string html = "<h2>Findings</h2>\n" + findings_html(run.findings, "finding");
  std::string checks;
  for (const FindingKind check : run.checks) checks.append(checks.empty() ? "" : ", ").append(name_of(check));
  html += fmt::format("<p>{}Looked for: {}.</p>\n", run.findings.empty() ? "None. " : "",
                      checks.empty() ? "nothing" : escaped(checks));
  return run.hints.empty() ? html : html + "<h2>Hints</h2>\n" + findings_html(run.hints, "hint");
}

std::string source_html(const ptx::SourceFile& file, const Capture* capture, const std::vector<Finding>& findings) {
  std::map<std::uint32_t, std::uint64_t> instructions;
  for (std::size_t id = 0; capture != nullptr && capture->totals && id < capture->totals->lines.size(); ++id) {
    const ptx::SourceLine& line = capture->program->module->lines[id];
    if (line.file == file.path) instructions[line.line] = capture->totals->lines[id].instructions;
  }
  std::string html = fmt::format("<h2>{}</h2>\n<table class=\"source\"><tr><th>Instructions<th>Line<th>\n",
                                 escaped(file_name(file.path)));
  ptx::SourceLine place{file.path};
  for (const std::string_view line : split_lines(file.text)) {
    const std::uint64_t count = instructions[++place.line];
    const bool wrong = std::ranges::count(findings, place, &Finding::place) != 0;
    html += fmt::format("<tr{}><td>{}<td>{}<td>{}</tr>\n", wrong ? " class=\"wrong\"" : "",
                        count != 0 ? grouped(count) : "", place.line, escaped(line));
  }
  return html + "</table>\n";
}

std::string launch_html(const Capture& capture) {
  std::string html = fmt::format(
      "<p>{} in {}, {}.</p>\n", counted(capture.shape.threads(), "thread"), counted(capture.shape.warps(), "warp"),
      escaped(capture.device.simulated
                  ? "on the simulator as " + capture.device.name
                  : fmt::format("on {} in {}, measured", capture.device.name, duration_text(capture.time_ms))));
  if (capture.stopped) html += "<p>It was stopped early, so the results are partial.</p>\n";
  if (!capture.totals) return html;
  html += "<details><summary>Counters, from the PTX</summary><table>\n";
  for (const CounterField& field : kCounterFields) {
    const std::uint64_t value = capture.totals->counters.*field.member;
    if (value != 0) html += fmt::format("<tr><td>{}<td>{}</tr>\n", grouped(value), field.name);
  }
  return html + "</table></details>\n";
}

}  // namespace

std::string report_html(OffscreenRenderer& renderer) {
  const std::shared_ptr<const Snapshot> now = renderer.session().snapshot();
  const std::shared_ptr<const Capture> capture = now->capture();
  const HostTimeline* host = now->playback.host();
  if (!capture && host == nullptr) fail("there is nothing to report: nothing ran");
  const std::string title = escaped(capture ? launch_text(capture->kernel, capture->shape) : "A program's run");
  std::string html = fmt::format("{}<title>{}</title>\n<h1>{}</h1>\n", kPageHead, title, title);
  if (capture) html += launch_html(*capture);
  const std::vector<Finding>& findings = host != nullptr ? host->findings : capture->findings;
  html += host != nullptr ? verdict_html(*host) : verdict_html(*capture);

  std::vector views{ViewId::Threads, ViewId::Warps, ViewId::Memory};
  if (!capture) views.clear();
  if (host != nullptr) views.insert(views.begin(), ViewId::Host);
  const ViewId shown = now->layout.stage();
  std::erase(views, shown);
  views.insert(views.begin(), shown);
  for (const ViewId view : views) {
    const std::string name = escaped(row_of(view).title);
    renderer.gui().workspace.show_only(view);
    renderer.settle();
    html += fmt::format("<h2>{0}</h2>\n<img alt=\"The {0} view\" src=\"{1}\">\n", name, data_url(renderer.picture()));
  }
  const std::string printed = host != nullptr ? now->playback.recording->output : capture->printed;
  if (!printed.empty()) html += fmt::format("<h2>Output</h2>\n<pre>{}</pre>\n", escaped(printed));
  for (const ptx::SourceFile& file : host != nullptr ? host->sources : capture->program->sources) {
    html += source_html(file, capture.get(), findings);
  }
  return html + "</html>\n";
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

}  // namespace wg::app
