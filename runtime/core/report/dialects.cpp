#include "runtime/core/report/dialects.hpp"

#include <algorithm>
#include <functional>

namespace wg::runtime {

void Dialects::add(const std::string& name, std::vector<Phrase> phrases) {
  std::erase_if(phrases, [](const Phrase& phrase) { return phrase.ours.empty(); });
  std::ranges::stable_sort(phrases, std::greater(), [](const Phrase& phrase) { return phrase.ours.size(); });
  all_[name] = std::move(phrases);
}

void Dialects::choose(std::string_view name) {
  const auto found = all_.find(name);
  chosen_ = found != all_.end() ? &found->second : nullptr;
}

Finding Dialects::reword(Finding finding) const {
  if (chosen_ == nullptr) return finding;
  finding.message = reword(finding.message);
  finding.advice = reword(finding.advice);
  return finding;
}

std::string Dialects::reword(std::string_view text) const {
  std::string words;
  while (!text.empty()) {
    const auto phrase = std::ranges::find_if(*chosen_, [&](const Phrase& each) { return text.starts_with(each.ours); });
    const bool is_replaced = phrase != chosen_->end();
    words += is_replaced ? std::string_view(phrase->theirs) : text.substr(0, 1);
    text.remove_prefix(is_replaced ? phrase->ours.size() : 1);
  }
  return words;
}

}  // namespace wg::runtime
