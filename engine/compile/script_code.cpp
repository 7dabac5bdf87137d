#include "engine/compile/script_code.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/base/error.hpp"
#include "engine/compile/assemble.hpp"
#include "engine/compile/ptx_files/parameter_types.hpp"
#include "engine/compile/shared_types.hpp"
#include "engine/ptx/link.hpp"
#include "engine/ptx/parse.hpp"

namespace wg::compile {
namespace {

constexpr std::string_view kDescription = "\n// Described by a script, for Warpglass: ";

ptx::ValueType value_type_in(const nlohmann::json& type) {
  return {type.at("name"), type.at("size"),
          ptx::parse_type(type.at("scalar").get<std::string>()).value_or(ptx::Type::None), type.at("components")};
}

void describe_kernel(const nlohmann::json& description, ptx::Kernel& kernel) {
  const nlohmann::json& parameters = description.at("parameters");
  if (parameters.size() != kernel.parameters.size()) return;
  kernel.name = description.value("name", kernel.name);
  for (std::size_t nth = 0; nth < parameters.size(); ++nth) {
    const nlohmann::json& said = parameters[nth];
    ptx::Parameter& parameter = kernel.parameters[nth];
    parameter.name = said.value("name", parameter.name);
    parameter.is_pointer = said.value("is_pointer", parameter.is_pointer);
    parameter.is_const = said.value("is_const", parameter.is_const);
    if (said.contains("type")) parameter.type = value_type_in(said["type"]);
    for (const nlohmann::json& axis : said.value("axes", nlohmann::json::array()))
      parameter.axes.push_back({axis.at(0), axis.at(1)});
  }
}

void describe_variables(const nlohmann::json& descriptions, std::vector<ptx::Variable>& variables) {
  for (ptx::Variable& variable : variables) {
    const auto said = descriptions.find(variable.name);
    if (said == descriptions.end()) continue;
    variable.source = {.name = said->at("name"), .type = value_type_in(said->at("type")), .extents = said->at("shape")};
  }
}

/// `paths` has the user's files, from their names in the PTX to those that the user knows.
std::shared_ptr<ptx::Module> parse_with(std::string text,
                                        const std::map<std::string, std::string, std::less<>>& paths) {
  auto module =
      std::make_shared<ptx::Module>(ptx::parse(std::move(text), [&](auto name) { return paths.contains(name); }));
  for (ptx::SourceLine& line : module->lines) line.file = paths.at(line.file);
  for (ptx::Instruction& instruction : module->instructions) {
    for (ptx::Caller& caller : instruction.inlined_at) caller.place.file = paths.at(caller.place.file);
  }
  return module;
}

}  // namespace

bool is_script_code(std::string_view ptx) { return ptx.rfind(kDescription) != std::string_view::npos; }

std::shared_ptr<ptx::Program> read_script_code(std::string_view ptx) {
  const std::size_t end = ptx.rfind(kDescription);
  const auto description = nlohmann::json::parse(ptx.substr(end + kDescription.size()));
  auto program = std::make_shared<ptx::Program>();
  std::map<std::string, std::string, std::less<>> paths;
  for (const nlohmann::json& source : description.at("sources")) {
    paths[source.at("name")] = program->sources.emplace_back(source.at("path"), source.at("text")).path;
  }
  std::vector<std::string> texts = description.at("linked");
  texts.emplace(texts.begin(), ptx.substr(0, end));
  const auto module = parse_with(texts.size() == 1 ? texts.front() : ptx::link(texts), paths);

  if (const std::string debug = description.at("debug_ptx"); !debug.empty()) {
    program->as_written = parse_with(debug, paths);
    borrow_names(*program->as_written, *module);
    borrow_shared_types(description.at("shared_as_locals"), *module);
  }
  describe_variables(description.at("variables"), module->variables);
  for (ptx::Function& function : module->functions) {
    describe_variables(description.at("variables"), function.variables);
    if (function.is_kernel && function.defined) infer_parameter_types(*module, function);
  }
  program->kernels = kernels_of(*module, program->sources.at(0).path);
  const nlohmann::json& kernels = description.at("kernels");
  for (ptx::Kernel& kernel : program->kernels) {
    kernel.dialect = description.at("dialect");
    kernel.is_python = description.at("is_python");
    if (kernels.contains(kernel.entry)) describe_kernel(kernels[kernel.entry], kernel);
  }
  program->module = module;
  return program;
}

ptx::Kernel described(ptx::Kernel kernel, std::string_view json) {
  describe_kernel(nlohmann::json::parse(json), kernel);
  return kernel;
}

std::string compile_for_script(std::string_view json) {
  const auto job = nlohmann::json::parse(json);
  nlohmann::json answer;
  try {
    const Unit unit = compile_unit({job.at("path"), job.at("source")}, {.flags = job.at("flags")}, compiler_in_use());
    answer = {{"ptx", unit.ptx}, {"debug_ptx", unit.debug_ptx}, {"shared_as_locals", unit.shared_as_locals}};
  } catch (const Error& error) {
    answer = {{"log", error.what()}};
  }
  return answer.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace wg::compile
