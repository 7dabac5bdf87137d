#include "app/views/editor/source_editor.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "app/text/syntax.hpp"
#include "engine/base/files.hpp"
#include "engine/base/paths.hpp"

namespace wg::app {
namespace {

namespace fs = std::filesystem;

constexpr double kDraftSeconds = 0.5;
constexpr std::size_t kMostUndos = 500;

/// The files that the text names in #include "...".
void add_includes(std::vector<fs::path>& files, const ptx::SourceFile& source) {
  for (const std::string_view line : split_lines(source.text)) {
    const std::size_t open = line.find('"');
    const std::size_t close = line.find('"', open + 1);
    if (close == std::string_view::npos || line.find("#include") > open) continue;
    files.push_back(to_path(source.path).parent_path() / to_path(line.substr(open + 1, close - open - 1)));
  }
}

}  // namespace

bool SourceEditor::update(const Snapshot& now, Outbox& out) {
  const Document& document = now.document;
  if (!document.project) return false;
  if (document.project != project_.lock() || to_path(document.source().path) != path_) {
    open(now, out);
    return true;
  }
  bool changed = false;
  if (document.source().text != published_) {
    // The same file was opened again, or someone else has set the text. Neither may cost the user their edits.
    if (!document.setup.source || document.source_is_linked) {
      open(now, out);
    } else {
      replace(out, {current_.file.edited(escape_bytes(document.source().text))});
    }
    changed = true;
  }
  if (!drafted_ || drafted_->seconds() > kDraftSeconds) keep_draft();
  return watch(now, out) || changed;
}

void SourceEditor::open(const Snapshot& now, Outbox& out) {
  keep_draft();
  const Document& document = now.document;
  project_ = document.project;
  path_ = to_path(document.source().path);
  published_ = document.source().text;
  current_ = {FileText(published_)};
  past_.clear();
  future_.clear();
  stamps_.clear();
  draft_.reset();
  typing_ = in_conflict_ = false;
  read_saved();
  current_ = {saved_.edited(escape_bytes(published_))};
  watch(now, out);

  const bool linked = document.source_is_linked;
  if (!unsaved() || linked) draft_ = drafts_.find(path_, saved_);
  if (draft_ && draft_->shown() == saved_.shown()) draft_.reset();
  if (draft_ && draft_->shown() == current_.file.shown()) {
    draft_.reset();
    publish(out);  // The link has the user's own text, as it does when they load the page again.
  }
  if (!draft_) return;
  if (document.lesson && document.lesson->challenge && !linked) return restore(out);
  if (document.own_file()) out.send(cmd::show(ViewId::Editor));
}

Language SourceEditor::language() const { return language_of(to_utf8(path_)); }

void SourceEditor::read_saved() {
  compile::read_source(path_);  // It refuses what is not source code.
  saved_ = FileText(read_file(path_));
}

ptx::SourceFile SourceEditor::as_source(const FileText& file) const {
  return {to_utf8(path_), unescape_bytes(file.shown())};
}

bool SourceEditor::watch(const Snapshot& now, Outbox& out) {
  std::vector<fs::path> files{path_};
  if (const auto& program = now.launch.program) {
    for (const ptx::SourceFile& source : program->sources) {
      files.push_back(to_path(source.path));
      add_includes(files, source);
    }
  }
  if (now.document.own_file() && now.playback.host() != nullptr) {
    for (const ptx::SourceFile& source : now.playback.host()->sources) files.push_back(to_path(source.path));
  }
  for (const compile::Diagnostic& diagnostic : now.launch.diagnostics) files.push_back(to_path(diagnostic.file));
  bool own = false;
  bool included = false;
  for (const fs::path& file : files) {
    std::error_code missing;  // Some editors remove the file for a moment as they save.
    const fs::file_time_type stamp = fs::last_write_time(file, missing);
    if (missing || std::exchange(stamps_.try_emplace(file, stamp).first->second, stamp) == stamp) continue;
    (fs::equivalent(file, path_, missing) ? own : included) = true;
  }
  if (own) {
    const bool had_edits = unsaved();
    const std::string before = saved_.bytes();
    read_saved();
    if (saved_.bytes() == before && !included) return false;
    out.send(cmd::source_saved(as_source(saved_)));
    in_conflict_ = had_edits && saved_.bytes() != before;
    if (!had_edits) replace(out, {saved_, current_.cursor});
    if (in_conflict()) out.send(cmd::show(ViewId::Editor));
  }
  if (included || (own && !in_conflict())) out.send(cmd::relaunch());
  return own || included;
}

void SourceEditor::publish(Outbox& out) {
  current_.cursor = std::min(current_.cursor, current_.file.shown().size());
  ptx::SourceFile source = as_source(current_.file);
  published_ = source.text;
  out.send(cmd::edit_source(std::move(source)));
  draft_owed_ = true;
}

void SourceEditor::replace(Outbox& out, Version version) {
  if (past_.size() == kMostUndos) past_.erase(past_.begin());
  past_.push_back(std::exchange(current_, std::move(version)));
  future_.clear();
  typing_ = false;
  publish(out);
}

void SourceEditor::edit(Outbox& out, std::string_view shown, std::size_t cursor) {
  if (shown == current_.file.shown()) {
    typing_ &= std::exchange(current_.cursor, cursor) == cursor;
    return;
  }
  const bool letter = shown.size() == current_.file.shown().size() + 1 && cursor == current_.cursor + 1 &&
                      std::isspace(static_cast<unsigned char>(shown[current_.cursor])) == 0;
  Version version{current_.file.edited(shown), cursor};
  if (typing_ && letter) {
    current_ = std::move(version);
    return publish(out);
  }
  replace(out, std::move(version));
  typing_ = letter;
}

void SourceEditor::undo(Outbox& out) {
  if (past_.empty()) return;
  future_.push_back(std::exchange(current_, std::move(past_.back())));
  past_.pop_back();
  typing_ = false;
  publish(out);
}

void SourceEditor::redo(Outbox& out) {
  if (future_.empty()) return;
  past_.push_back(std::exchange(current_, std::move(future_.back())));
  future_.pop_back();
  publish(out);
}

void SourceEditor::revert(Outbox& out) {
  in_conflict_ = false;
  replace(out, {saved_, current_.cursor});
  keep_draft();
  out.send(cmd::relaunch());
}

void SourceEditor::save(const Document& document, Outbox& out) {
  if (saves_to_file(document) && (unsaved() || !fs::exists(path_))) {
    write_file(path_, current_.file.bytes());
    saved_ = current_.file;
    out.send(cmd::source_saved(as_source(saved_)));
    in_conflict_ = false;
    draft_owed_ = true;
  }
  out.send(cmd::relaunch());
  keep_draft();
}

void SourceEditor::save_as(Outbox& out, const fs::path& path) {
  write_file(path, current_.file.bytes());
  copies_.insert(to_path(compile::read_source(path).path));
  draft_owed_ = false;
  if (!draft_) discard();  // One that waits for an answer is not the text that was saved.
  out.send(cmd::all({cmd::move_source(path), cmd::relaunch()}));
}

void SourceEditor::restore(Outbox& out) {
  replace(out, {*std::exchange(draft_, std::nullopt)});
  out.send(cmd::relaunch());
}

void SourceEditor::discard() {
  draft_.reset();
  drafts_.discard(path_);
}

void SourceEditor::keep_draft() {
  if (!std::exchange(draft_owed_, false) || draft_) return;
  if (!unsaved()) return discard();
  drafted_.emplace();
  drafts_.keep(path_, current_.file);
}

void SourceEditor::keep_drafts() {
  keep_draft();
  drafts_.write_all();
}

}  // namespace wg::app
