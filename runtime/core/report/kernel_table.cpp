#include "runtime/core/report/kernel_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/base/number_text.hpp"
#include "engine/run/profile_text.hpp"

namespace wg::runtime {
namespace {

using Cells = std::vector<std::string>;

std::string per_request(std::uint64_t units, std::uint64_t requests) {
  return requests == 0 ? "-" : fmt::format("{:.1f}", static_cast<double>(units) / static_cast<double>(requests));
}

std::string aligned(const std::vector<Cells>& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const Cells& cells : table) {
    for (std::size_t n = 0; n < widths.size(); ++n) widths[n] = std::max(widths[n], cells[n].size());
  }
  std::string text;
  for (const Cells& cells : table) {
    text += fmt::format("  {:<{}}", cells[0], widths[0]);
    for (std::size_t n = 1; n < widths.size(); ++n) text += fmt::format("  {:>{}}", cells[n], widths[n]);
    text += '\n';
  }
  return text;
}

}  // namespace

void KernelTable::add(const Capture& capture, double microseconds, const timing::Prediction* prediction) {
  if (std::ranges::count(capture.findings, FindingKind::InvalidLaunch, &Finding::kind) != 0) return;
  Row& row = rows_[capture.kernel.name];
  ++row.launches;
  row.threads += capture.shape.threads();
  row.microseconds += microseconds;
  if (capture.totals) row.counters += capture.totals->counters;
  if (prediction != nullptr && microseconds > row.longest) {
    row.longest = microseconds;
    row.profile = run::profile_text(capture, *prediction);
  }
  counted_ |= capture.totals.has_value();
  modelled_ = capture.device.simulated;
}

std::string KernelTable::profiles() const {
  std::string text;
  for (const auto& [name, row] : rows_) {
    if (row.profile.empty()) continue;
    text += fmt::format("warpglass: {}{}\n{}\n", name, row.launches > 1 ? ", at its longest launch" : "", row.profile);
  }
  return text;
}

double KernelTable::microseconds() const {
  double sum = 0;
  for (const auto& [name, row] : rows_) sum += row.microseconds;
  return sum;
}

std::string KernelTable::text() const {
  constexpr std::size_t kLongestName = 48;
  if (rows_.empty()) return "";
  std::vector<std::pair<std::string, Row>> rows(rows_.begin(), rows_.end());
  std::ranges::stable_sort(rows, {}, [](const auto& each) { return -each.second.microseconds; });
  double total = 0;
  for (const auto& [name, row] : rows) total += row.microseconds;

  std::vector<Cells> table{{"kernel", "launches", "threads", "time (us)", "share"}};
  if (counted_) table[0].insert(table[0].end(), {"active lanes", "sectors/request", "passes/request"});
  for (const auto& [name, row] : rows) {
    Cells& cells = table.emplace_back(
        Cells{name.size() > kLongestName ? name.substr(0, kLongestName - 3) + "..." : name, grouped(row.launches),
              grouped(row.threads), with_commas(fmt::format("{:.1f}", row.microseconds)),
              fmt::format("{:.0f}%", total > 0 ? 100 * row.microseconds / total : 0)});
    if (!counted_) continue;
    const Counters& c = row.counters;
    cells.insert(cells.end(), {fmt::format("{:.0f}%", 100 * c.simd_efficiency()),
                               per_request(c.global_load_sectors + c.global_store_sectors,
                                           c.global_load_requests + c.global_store_requests),
                               per_request(c.shared_load_wavefronts + c.shared_store_wavefronts,
                                           c.shared_load_requests + c.shared_store_requests)});
  }
  return fmt::format("warpglass: the program's kernels, with {}\n{}",
                     modelled_ ? "modelled times" : "their times on the GPU, probes included", aligned(table));
}

}  // namespace wg::runtime
