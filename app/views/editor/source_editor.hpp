#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "app/session/outbox.hpp"
#include "app/session/snapshot/document.hpp"
#include "app/session/snapshot/snapshot.hpp"
#include "app/text/file_text.hpp"
#include "app/text/syntax.hpp"
#include "app/views/editor/drafts.hpp"
#include "engine/base/stopwatch.hpp"

namespace wg::app {

/// Edits the open document's source. What is typed goes to the session at once, so the next launch compiles
/// it, and a change that others make there shows here. It also watches the files on disk, and keeps a draft of what is
/// unsaved.
class SourceEditor {
 public:
  struct Version {
    FileText file;
    std::size_t cursor = 0;  ///< In the text that is shown.
  };

  /// Follows the document and the disk. Returns whether anything changed. Throws Error.
  bool update(const Snapshot& now, Outbox& out);
  const std::filesystem::path& path() const { return path_; }
  const Version& current() const { return current_; }
  bool unsaved() const { return current_.file.shown() != saved_.shown(); }

  /// Letters typed in a row are undone together.
  void edit(Outbox& out, std::string_view shown, std::size_t cursor);
  void undo(Outbox& out);
  void redo(Outbox& out);
  /// Back to the file as it is on disk. It can be undone.
  void revert(Outbox& out);

  /// False for a lesson's own file, which is never overwritten.
  Language language() const;
  bool saves_to_file(const Document& document) const { return document.own_file() || copies_.contains(path_); }
  /// Writes the file if it may, atomically, and launches. Throws Error.
  void save(const Document& document, Outbox& out);
  /// The document goes on with that file, and keeps its launch. Throws Error.
  void save_as(Outbox& out, const std::filesystem::path& path);

  /// Unsaved edits from an earlier time are waiting for restore() or discard().
  bool has_draft() const { return draft_.has_value(); }
  void restore(Outbox& out);
  void discard();
  /// Puts every draft on disk now. Throws Error.
  void keep_drafts();
  /// Another program changed the file while there were unsaved edits. revert() takes its version and save() ours.
  bool in_conflict() const { return in_conflict_ && unsaved(); }

 private:
  void open(const Snapshot& now, Outbox& out);
  void read_saved();
  bool watch(const Snapshot& now, Outbox& out);
  void replace(Outbox& out, Version version);
  void publish(Outbox& out);
  void keep_draft();
  ptx::SourceFile as_source(const FileText& file) const;

  std::weak_ptr<const Project> project_;
  std::filesystem::path path_;
  Version current_;
  std::string published_;  ///< The document's text as last seen or set.
  FileText saved_;
  bool in_conflict_ = false;
  std::set<std::filesystem::path> copies_;  ///< Of lessons, made by save_as.

  std::vector<Version> past_;
  std::vector<Version> future_;
  bool typing_ = false;

  Drafts drafts_;
  std::optional<FileText> draft_;
  bool draft_owed_ = false;
  std::optional<Stopwatch> drafted_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> stamps_;
};

}  // namespace wg::app
