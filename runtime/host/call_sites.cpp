#include "runtime/host/call_sites.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "engine/base/paths.hpp"
#include "engine/compile/compile.hpp"
#include "engine/compile/toolkit.hpp"
#include "runtime/host/backtrace.hpp"
#include "runtime/host/script_lines.hpp"

namespace wg::runtime {
namespace {

namespace fs = std::filesystem;

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t end_of_name(std::string_view text, std::size_t at) {
  return std::find_if_not(text.begin() + at, text.end(), is_in_name) - text.begin();
}

/// The first name that is no part of a cast, with its members and indices.
std::string variable_in(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (!is_in_name(text[at])) {
      ++at;
      continue;
    }
    std::size_t end = at;
    while (end < text.size() && (is_in_name(text[end]) || text[end] == '.' || text[end] == '[' || text[end] == ']' ||
                                 text.substr(end, 2) == "->")) {
      end += text[end] == '-' ? 2 : 1;
    }
    const std::size_t next = text.find_first_not_of(" \t\n", end);
    const bool is_type =
        next != std::string_view::npos && (text[next] == '*' || text[next] == '<' || is_in_name(text[next]));
    const std::string_view name = text.substr(at, end - at);
    if (!is_type && text.substr(end).starts_with("()")) return std::string(name) + "()";
    if (!is_type)
      return std::string(
          std::ranges::count(name, '[') == std::ranges::count(name, ']') ? name : name.substr(0, name.find('[')));
    at = end;
  }
  return "";
}

/// The nth argument of the call with which `text` starts.
std::string_view argument_of(std::string_view text, unsigned nth) {
  int depth = 0;
  for (std::size_t start = text.find('('), at = start; at < text.size(); ++at) {
    depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
    if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
    if (nth-- == 0) return text.substr(start + 1, at - start - 1);
    if (depth == 0) break;
    start = at;
  }
  return "";
}

/// "d_a" for the Python line `d_a = cuda.to_device(a)`. Empty unless the line assigns to one name.
std::string_view target_of(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view target = line.substr(0, line.find_first_of(" =,([:"));
  return line.substr(target.size()).starts_with(" = ") || line.substr(target.size()).starts_with('=') ? target : "";
}

}  // namespace

void CallSites::add_source(const compile::Unit& unit) {
  units_.push_back({{unit.source.path}, unit.path});
  sources_.push_back(unit.source);
}

std::uint32_t CallSites::add_script_source(ptx::SourceFile source, const std::vector<std::uint32_t>& partial_reads) {
  for (const std::uint32_t line : partial_reads) partial_reads_.push_back({source.path, line});
  sources_.push_back(std::move(source));
  return sources_.size() - 1;
}

bool CallSites::reads_only_part(CallSite site) {
  return !partial_reads_.empty() && std::ranges::count(partial_reads_, line(site)) != 0;
}

CallSite CallSites::here(std::string_view function) { return at(program_frames(), function); }

CallSite CallSites::at(const std::vector<Address>& frames, std::string_view function) {
  const auto [site, added] = sites_.try_emplace(frames, sites_.size());
  if (added) calls_.push_back({std::string(function)});
  return site->second;
}

ptx::SourceLine CallSites::in_users_terms(const ptx::SourceLine& line) {
  const fs::path path = to_path(line.file).lexically_normal();
  for (const compile::Unit& unit : units_) {
    if (unit.path.lexically_normal() == path) return {unit.source.path, line.line};
  }
  std::error_code missing;
  if (!fs::is_regular_file(path, missing) || !compile::toolkit().is_user_file(line.file)) return {};
  const std::string shown = units_.empty() ? to_utf8(fs::proximate(path)) : units_.front().shown_path(path);
  if (std::ranges::count(sources_, shown, &ptx::SourceFile::path) == 0) {
    sources_.push_back({shown, compile::read_source(path).text});
  }
  return {shown, line.line};
}

void CallSites::find_lines(const std::vector<Address>& frames) {
  if (is_script()) {
    for (const Address frame : frames) {
      const auto [line, source] = script_frame_at(frame);
      if (source < sources_.size()) frames_[frame] = {sources_[source].path, line};
    }
    return;
  }
  const auto found = lines_of_frames(frames);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    ptx::SourceLine& innermost = frames_[frames[i]];
    for (const ptx::SourceLine& line : found[i]) {
      if (innermost.line == 0 && line.line != 0) innermost = in_users_terms(line);
    }
  }
}

void CallSites::resolve() {
  std::vector<Address> unknown;
  for (const auto& [stack, site] : sites_) {
    for (const Address frame : stack) {
      if (site >= lines_.size() && frames_.try_emplace(frame).second) unknown.push_back(frame);
    }
  }
  find_lines(unknown);
  lines_.resize(sites_.size(), {sources_.empty() ? "" : sources_.front().path});
  for (const auto& [stack, site] : sites_) {
    const auto frame = std::ranges::find_if(stack, [&](Address each) { return frames_[each].line != 0; });
    if (frame == stack.end()) continue;
    lines_[site] = frames_[*frame];
    calls_[site].frame = *frame;
  }
}

ptx::SourceLine CallSites::line(CallSite site) {
  if (site >= lines_.size()) resolve();
  return lines_[site];
}

/// Debug data gives no column, so the calls of one function on a line are taken to run first from left to right.
std::size_t CallSites::place_on_line(CallSite site, std::string_view function) const {
  std::set<Address> earlier;
  for (CallSite other = 0; other < site; ++other) {
    if (calls_[other].frame == calls_[site].frame) break;
    if (lines_[other] == lines_[site] && calls_[other].function.starts_with(function))
      earlier.insert(calls_[other].frame);
  }
  return earlier.size();
}

bool CallSites::may_be_reference(std::string_view name) const {
  return std::ranges::any_of(sources_, [&](const ptx::SourceFile& source) {
    const std::string_view text = source.text;
    for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&', at + 1)) {
      const std::size_t before = text.find_last_not_of("& \t", at);
      const std::size_t after = text.find_first_not_of("& \t", at);
      if (before == std::string_view::npos || after == std::string_view::npos) continue;
      const bool follows_type = is_in_name(text[before]) || text[before] == '>' || text[before] == '*';
      if (follows_type && text.substr(after, end_of_name(text, after) - after) == name) return true;
    }
    return false;
  });
}

std::string CallSites::argument(CallSite site, std::string_view function, unsigned nth) {
  return variable_in(argument_text(site, function, nth));
}

std::string CallSites::argument_text(CallSite site, std::string_view function, unsigned nth) {
  const ptx::SourceLine place = line(site);
  const auto source = std::ranges::find(sources_, place.file, &ptx::SourceFile::path);
  if (source == sources_.end() || place.line == 0) return "";
  std::string_view text = source->text;
  for (std::uint32_t skipped = 1; skipped < place.line; ++skipped) text.remove_prefix(text.find('\n') + 1);
  const std::string_view own_line = text.substr(0, text.find('\n'));
  if (is_script()) return std::string(function.find("lloc") != std::string_view::npos ? target_of(own_line) : "");
  std::vector<std::size_t> calls;
  for (std::size_t at = own_line.find(function); at < own_line.size(); at = own_line.find(function, at + 1)) {
    if (own_line.find_first_not_of(' ', end_of_name(own_line, at)) == own_line.find_first_of("(<", at))
      calls.push_back(at);
  }
  if (calls.empty()) return "";
  const std::size_t chosen = calls.size() == 1 ? 0 : std::min(place_on_line(site, function), calls.size() - 1);
  return std::string(argument_of(text.substr(calls[chosen]), nth));
}

}  // namespace wg::runtime
