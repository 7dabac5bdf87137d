#include "engine/ptx/program.hpp"

#include <fmt/ranges.h>

#include "engine/base/error.hpp"

namespace wg::ptx {
namespace {

std::string without_spaces(std::string_view name) {
  std::string text(name);
  std::erase(text, ' ');
  return text;
}

/// "f<128u,2ul>" becomes "f<128,2>".
std::string without_number_suffixes(std::string name) {
  for (std::size_t at = 0; (at = name.find_first_of("<,", at)) != std::string::npos;) {
    const std::size_t digits_end = name.find_first_not_of("-0123456789", ++at);
    if (digits_end == at || digits_end == std::string::npos) continue;
    name.erase(digits_end, name.find_first_not_of("ul", digits_end) - digits_end);
  }
  return name;
}

/// A name may leave out namespaces, template arguments, and the suffixes of their numbers.
bool is_short_for(const std::string& wanted, std::string name) {
  name = wanted.find('<') == std::string::npos ? name.substr(0, name.find('<')) : without_number_suffixes(name);
  return name == wanted || name.ends_with("::" + wanted);
}

}  // namespace

const Kernel& Program::kernel(std::string_view name) const {
  const std::string wanted = without_spaces(name);
  std::vector<const Kernel*> exact;
  std::vector<const Kernel*> loose;
  std::vector<std::string> all;
  for (const Kernel& each : kernels) {
    if (each.entry == name) return each;
    if (without_spaces(each.name) == wanted) exact.push_back(&each);
    if (is_short_for(without_number_suffixes(wanted), without_spaces(each.name))) loose.push_back(&each);
    all.push_back(each.name);
  }
  const auto& matches = exact.empty() ? loose : exact;
  if (matches.size() == 1) return *matches.front();

  const std::string file = sources.empty() ? "the program" : sources.front().path;
  if (!matches.empty()) {
    std::vector<std::string> choices;
    for (const Kernel* each : matches) choices.push_back(exact.empty() ? each->name : each->entry);
    fail("{} has several kernels named {}: choose one of {}", file, name, fmt::join(choices, ", "));
  }
  if (name.empty() && all.empty())
    fail("{} has no __global__ function. Name a template with its arguments, as in sum<float>", file);
  if (name.empty()) fail("{} has several kernels: choose one of {}", file, fmt::join(all, ", "));
  if (all.empty()) {
    fail("{} has no kernel named {}, and no other __global__ function. A template needs its arguments, as in {}<float>",
         file, name, name.substr(0, name.find('<')));
  }
  fail("{} has no kernel named {}. Its kernels are: {}", file, name, fmt::join(all, ", "));
}

}  // namespace wg::ptx
