#include "engine/compile/assemble.hpp"

#include <algorithm>
#include <map>

#include "engine/base/paths.hpp"
#include "engine/compile/compiler.hpp"
#include "engine/compile/shared_types.hpp"
#include "engine/ptx/link.hpp"
#include "engine/ptx/names.hpp"
#include "engine/ptx/parse.hpp"

namespace wg::compile {
namespace {

namespace fs = std::filesystem;

/// Visits the variables that have a name in the source, each with a key that is the same in both modes.
template <class Module, class Visit>
void visit_named(Module& module, const Visit& visit) {
  for (auto& variable : module.variables) visit(ptx::demangle(variable.name), variable);
  for (auto& function : module.functions) {
    for (auto& variable : function.variables) {
      if (variable.space == ptx::Space::Shared) visit(ptx::demangle(variable.name), variable);
    }
    for (std::size_t i = 0; function.is_kernel && i < function.parameters.size(); ++i) {
      visit(fmt::format("{} {}", ptx::demangle(function.name), i), function.variables[function.parameters[i]]);
    }
  }
}

ptx::Kernel kernel_of(const ptx::Module& module, const ptx::Function& function) {
  ptx::Kernel kernel{ptx::function_name(function.name), function.name};
  if (function.declared_at != ptx::kNoLine) kernel.declared_at = module.lines[function.declared_at];
  for (const std::uint32_t index : function.parameters) {
    const ptx::Variable& variable = function.variables[index];
    ptx::Parameter parameter{variable.source.name, variable.source.type, variable.source.is_pointer,
                             variable.source.is_const};
    if (parameter.name.empty() || parameter.name == variable.name) {
      parameter.name = fmt::format("arg{}", kernel.parameters.size());
    }
    if (parameter.type.size == 0) {  // It has no debug data, or points to a struct that is only declared.
      const auto size = static_cast<std::uint32_t>(parameter.is_pointer ? 1 : variable.size);
      parameter.type = {"bytes", size, ptx::Type::U8, size};
    }
    kernel.parameters.push_back(std::move(parameter));
  }
  return kernel;
}

/// Spells each file as the user would, and reads it.
void gather_sources(const std::vector<Unit>& units, ptx::Module& module, ptx::Program& program) {
  std::map<std::string, std::string> shown;
  for (const Unit& unit : units) {
    program.sources.push_back(unit.source);
    shown[to_utf8(unit.path)] = unit.source.path;
  }
  for (ptx::SourceLine& line : module.lines) {
    const auto [name, added] = shown.try_emplace(line.file);
    if (added) name->second = units.front().shown_path(to_path(line.file));
    if (added && fs::is_regular_file(to_path(line.file)) &&
        std::ranges::count(program.sources, name->second, &ptx::SourceFile::path) == 0) {
      program.sources.push_back({name->second, read_source(to_path(line.file)).text});
    }
    line.file = name->second;
  }
  for (ptx::Instruction& instruction : module.instructions) {
    for (ptx::Caller& caller : instruction.inlined_at) {
      if (const auto name = shown.find(caller.place.file); name != shown.end()) caller.place.file = name->second;
    }
  }
}

}  // namespace

void borrow_names(const ptx::Module& debug, ptx::Module& module) {
  std::map<std::string, const ptx::SourceVariable*> known;
  visit_named(debug, [&](const std::string& key, const ptx::Variable& variable) { known[key] = &variable.source; });
  visit_named(module, [&](const std::string& key, ptx::Variable& variable) {
    if (const auto found = known.find(key); found != known.end()) variable.source = *found->second;
  });
}

std::string Unit::shown_path(const fs::path& file) const {
  const fs::path own = path.lexically_normal();
  if (file.lexically_normal() == own) return source.path;
  const fs::path relative = file.lexically_normal().lexically_relative(own.parent_path());
  return to_utf8(relative.empty() ? file : (to_path(source.path).parent_path() / relative).lexically_normal());
}

std::vector<ptx::Kernel> kernels_of(const ptx::Module& module, const std::string& main_file) {
  std::vector<ptx::Kernel> kernels;
  for (const ptx::Function& function : module.functions) {
    if (function.is_kernel && function.defined) kernels.push_back(kernel_of(module, function));
  }
  std::ranges::stable_sort(kernels, {}, [&](const ptx::Kernel& kernel) {
    return std::pair(kernel.declared_at.file != main_file, kernel.declared_at.line);
  });
  return kernels;
}

std::shared_ptr<ptx::Program> assemble(const std::vector<Unit>& units, const Compiler& compiler) {
  const auto is_user_file = [&](std::string_view path) { return compiler.is_user_file(path); };
  std::vector<std::string> texts;
  for (const Unit& unit : units) {
    if (!unit.ptx.empty() || texts.empty()) texts.push_back(unit.ptx);
  }
  const bool linked = texts.size() > 1;
  auto module = std::make_shared<ptx::Module>(ptx::parse(linked ? ptx::link(texts) : texts.front(), is_user_file));
  auto as_written = std::make_shared<ptx::Module>();
  for (const Unit& unit : units) {
    const std::string& debug = unit.debug_ptx.empty() && linked ? unit.ptx : unit.debug_ptx;
    if (!debug.empty()) borrow_names(*as_written = ptx::parse(debug, is_user_file), *module);
    borrow_shared_types(unit.shared_as_locals, *module);
  }

  auto program = std::make_shared<ptx::Program>();
  program->mode = units.front().debug_ptx.empty() ? ptx::Mode::AsWritten : ptx::Mode::Optimized;
  gather_sources(units, *module, *program);
  constexpr std::size_t kMostKept = 200'000;  // Instructions. A debug build of Thrust can fill hundreds of megabytes.
  if (!linked && program->mode == ptx::Mode::Optimized && as_written->instructions.size() <= kMostKept) {
    ptx::Program unused;
    gather_sources(units, *as_written, unused);
    program->as_written = std::move(as_written);
  }
  program->kernels = kernels_of(*module, units.front().source.path);
  program->module = std::move(module);
  return program;
}

}  // namespace wg::compile
